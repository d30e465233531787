"""Tunes a bot: a search, and then a comparison of its choice with the defaults on fresh deals."""

import contextlib
import secrets
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from windcity_arena.base import ArenaError, Entrant, FolderBusy, InputError, Warn, locked, quote, suggest
from windcity_arena.entries import Offer
from windcity_arena.execution import Executor
from windcity_arena.game import digest
from windcity_arena.lab.compare import Comparer, Listener, Method
from windcity_arena.lab.comparison import Comparison
from windcity_arena.lab.table import play_deals, refuse_bots_that_never_start, with_distinct_names
from windcity_arena.lab.tuning.journal import TuningJournal
from windcity_arena.lab.tuning.plot import PLOT, plot_svg
from windcity_arena.lab.tuning.ranges import Range
from windcity_arena.lab.tuning.search import TrialPlayer, with_options
from windcity_arena.lab.tuning.spsa import Options, Spsa

DEFAULT_GAMES = 4000
_MEASURED = 5  # a fifth of the games go to the final comparison
_FEWEST_TRIALS = 4


@dataclass(frozen=True)
class Tuning:
    """`difference` is the tuned bot's points a game less those of the bot as it was given."""

    bot: str
    options: Options
    difference: float
    interval: tuple[float, float]
    games: int
    seed: str
    path: dict[str, list[float]]
    """Each option's value before the first step of the search, and after each."""
    comparison: Comparison
    folder: Path | None

    def as_dict(self) -> dict[str, Any]:
        """As `tune --json` prints it."""
        compared = self.comparison.as_dict()
        return {
            **{
                name: getattr(self, name)
                for name in ("bot", "options", "difference", "interval", "games", "seed")
            },
            **{name: compared[name] for name in ("ruleset", "table_size", "corrected", "raw", "elo")},
            "folder": self.folder and str(self.folder),
        }


def check_option_names(offer: Offer, ranges: Sequence[Range], warn: Warn) -> None:
    """Refuses an option that the bot does not have, and warns if its options are not known."""
    is_command = bool(offer.entrant.command)
    if is_command and offer.options is None:
        names = ", ".join(option.name for option in ranges)
        warn(
            f"{offer.entrant.name} does not declare its options, so a misspelt one would go unnoticed. "
            f"If it reads these, write `options: [{names}]` in its bot.yaml."
        )
    for option in ranges:
        if offer.options is not None and option.name not in offer.options:
            cure = "It takes none. " + (
                "List them under `options` in its bot.yaml."
                if is_command
                else "Add keyword arguments to its `__init__`."
            )
            raise InputError(
                f"--option: {offer.entrant.name} has no option {quote(option.name)}. "
                f"{suggest(option.name, offer.options) if offer.options else cure}"
            )


class Tuner:
    """One tuning, with `games` for the search and the final comparison together."""

    def __init__(
        self,
        player: TrialPlayer,
        ranges: Sequence[Range],
        games: int,
        corrected: bool,
        every_draw: bool = False,
    ) -> None:
        self._player, self._ranges, self._games = player, ranges, games
        size = 2 + len(player.others)
        self._method = Method(
            max(2, games // _MEASURED // size), sequential=False, corrected=corrected, every_draw=every_draw
        )
        self._trials = (games - self._method.deals * size) // player.games_a_trial
        if self._trials < _FEWEST_TRIALS:
            raise InputError(f"--games: {games} are too few to tune with. A few thousand are usual.")

    def settings(self) -> dict[str, Any]:
        """All that decides the search, but for its seed."""
        player = self._player
        return {
            "bot": _identity(player.bot),
            "rivals": [bot and _identity(bot) for bot in (player.rival, *player.others)],
            "options": {option.name: [repr(option.low), repr(option.high)] for option in self._ranges},
            "games": self._games,
            "ruleset": digest(player.terms.ruleset.json).hex(),
            "limits": {
                name: limit for name, limit in asdict(player.terms.limits).items() if limit is not None
            },
        }

    def run(
        self,
        seed: str | None,
        folder: Path | None,
        executor: Executor,
        workers: int,
        listener: Listener,
    ) -> Tuning:
        """With a `folder`, it goes on from where an earlier run stopped."""
        player, fresh = self._player, secrets.token_hex(16)
        given = with_distinct_names([player.bot, player.rival or player.bot, *player.others])
        refuse_bots_that_never_start(next(play_deals([(1, given)], fresh, player.terms, executor)))
        with _claimed(folder):
            journal = TuningJournal(folder, self.settings(), seed, fresh) if folder else None
            seed = journal.seed if journal else seed or fresh
            search = self._search(seed, journal, executor, listener)
            comparison = self._measure(search.choice(), f"{seed}/fresh", executor, workers, listener)
        path = {
            option.name: [option.low + (option.high - option.low) * point[index] for point in search.path]
            for index, option in enumerate(self._ranges)
        }
        games = search.done * player.games_a_trial + comparison.games
        found = comparison.difference, comparison.interval
        return Tuning(player.bot.name, search.choice(), *found, games, seed, path, comparison, folder)

    def _search(
        self, seed: str, journal: TuningJournal | None, executor: Executor, listener: Listener
    ) -> Spsa:
        player = self._player
        start = [option.position(player.bot.options.get(option.name)) for option in self._ranges]
        search = Spsa(self._ranges, start, self._trials, seed)
        if journal and journal.steps:
            for leads in journal.steps:
                if len(leads) != len(search.trials()):
                    raise journal.damaged("a step has the wrong number of results")
                search.advance(leads)
            listener.resumed(journal.path.parent, search.done * player.games_a_trial)
        while True:
            listener.searched(search.done / search.total, search.done * player.games_a_trial, search.choice())
            if journal:
                journal.path.with_name(PLOT).write_bytes(plot_svg(search, player.games_a_trial).encode())
            if search.finished:
                player.warn_of_forfeits(listener.warn)
                return search
            leads = player.leads(search.trials(), seed, executor)
            if journal:
                journal.add(leads)
            search.advance(leads)

    def _measure(
        self, choice: Options, seed: str, executor: Executor, workers: int, listener: Listener
    ) -> Comparison:
        player = self._player
        table = with_distinct_names([with_options(player.bot, choice, "tuned"), player.bot, *player.others])
        comparer = Comparer(table, self._method, player.terms, executor, workers, listener)
        return comparer.result(comparer.play(seed), seed)


def _identity(bot: Entrant) -> list[Any]:
    return [bot.sha256 or bot.source, bot.bot, bot.command, bot.options]


@contextlib.contextmanager
def _claimed(folder: Path | None) -> Iterator[None]:
    if folder is None:
        yield
        return
    if folder.exists() and not folder.is_dir():
        raise InputError(f"--out: {folder} is a file. Name a folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with locked(folder, wait=False):
            yield
    except FolderBusy:
        raise InputError(
            f"{folder}: another command is using it. Wait for that, or name another --out."
        ) from None
    except OSError as error:
        raise ArenaError(
            f"{error.filename or folder}: {error.strerror}. Put that right, and run the same command again."
        ) from error
