"""Looks for copies among the stored entries: first in their files, and then in their answers."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from typing import TypeVar

from windcity_arena.audit.screening.fingerprints import fingerprint
from windcity_arena.audit.screening.likeness import Alike, PlaysAs, alike_pairs, plays_as
from windcity_arena.audit.screening.probes import Answer, Probe, answers
from windcity_arena.audit.screening.starters import untouched_starter
from windcity_arena.audit.stored_bots import StoredBots, safe_limits
from windcity_arena.audit.verify import check_copy, has_entrants
from windcity_arena.base import ArenaError, Entrant, InputError, Limits, Warn, scratch_folder
from windcity_arena.builtin import windcity_bots
from windcity_arena.entries import BUILTIN, Catalogue, bot_from_argument, inspection_runner
from windcity_arena.execution import local_executor
from windcity_arena.referee import Isolation
from windcity_arena.results import Manifest
from windcity_arena.starters import python_starter
from windcity_arena.tournament import Progress

_STARTER = "starter"
_Key = TypeVar("_Key")


@dataclass(frozen=True)
class StoredEntry:
    folder: Path
    manifest: Manifest
    entrant: Entrant

    @property
    def home(self) -> Path:
        """The folder that the entrant's `source` is relative to."""
        return self.manifest.entrants_home(self.folder)


@dataclass(frozen=True)
class Identical:
    bots: list[str]
    same_bytes: bool
    same_options: bool
    public: str | None
    """The name of a public bot, such as the starter, if these are copies of it."""
    files: list[str]
    """Each bot's stored copy."""


@dataclass(frozen=True)
class Untouched:
    """The teams that handed in one of the starters as it was."""

    bots: list[str]
    language: str
    search: bool


@dataclass
class Copies:
    identical: list[Identical] = field(default_factory=list)
    starters: list[Untouched] = field(default_factory=list)
    plays_as: list[PlaysAs] = field(default_factory=list)
    alike: list[Alike] = field(default_factory=list)
    decisions: int = 0
    """How many each bot was asked."""
    unchecked: list[str] = field(default_factory=list)


@contextmanager
def public_bots(named: Sequence[str], isolation: Isolation, warn: Warn) -> Iterator[list[Entrant]]:
    """The bots whose code everyone has: the built-in ones, the Python starter, and those `named`."""
    with scratch_folder() as scratch:
        starter = Path(scratch, f"{_STARTER}.py")
        starter.write_text(python_starter(_STARTER), encoding="utf-8")
        with inspection_runner(isolation) as runner:
            catalogue = Catalogue(runner, Path(), Limits(), warn)
            specs = map(bot_from_argument, [str(starter), *named])
            others = [offer.entrant for spec in specs for offer in catalogue.resolve(spec)]
        yield [*(replace(BUILTIN, name=name, bot=name) for name in windcity_bots()), *others]


class CopyScreen:
    """Adds what it finds among `entries`, which are keyed by team, to `found`."""

    def __init__(self, entries: Mapping[str, StoredEntry], public: Sequence[Entrant], found: Copies) -> None:
        self._entries = {team: entry for team, entry in entries.items() if has_entrants(entry.home)}
        self._public = public
        self._files: dict[str, Path] = {}
        self._found = found
        if missing := len(entries) - len(self._entries):
            found.unchecked.append(f"copies among {missing} entries: the folder came without their files")

    def compare_files(self) -> None:
        files = self._files = {
            team: check_copy(entry.home, team, entry.entrant.source, entry.entrant.sha256)
            for team, entry in self._entries.items()
        }
        starters = {team: starter for team, path in files.items() if (starter := untouched_starter(path))}
        self._found.starters = [Untouched(teams, *starter) for starter, teams in _grouped(starters).items()]
        known = {fingerprint(Path(bot.source)): bot.name for bot in self._public if bot.has_files}
        prints = {team: fingerprint(path) or f"no code but that of {team}" for team, path in files.items()}
        for shared, teams in _grouped(prints).items():
            bots = [self._entries[team].entrant for team in teams]
            # Different bots that one file offers share its source, and are not copies of each other.
            if len({bot.source for bot in bots}) > 1 or len({bot.bot for bot in bots}) < len(bots):
                same = len({bot.sha256 for bot in bots}) == 1, len(set(map(_options, bots))) == 1
                public = _STARTER if teams[0] in starters else known.get(shared)
                self._found.identical.append(Identical(teams, *same, public, [str(files[t]) for t in teams]))

    def compare_answers(
        self,
        probes: Sequence[Probe],
        isolation: Isolation,
        workers: int | None,
        warn: Warn,
        progress: Progress,
    ) -> None:
        """Runs the bots. Call `compare_files` first."""
        if not self._entries:
            return
        found, kinds = self._found, [kind for probe in probes for kind in probe.kinds]
        found.decisions = len(kinds)
        # One team answers for all its identical twins, or their number would make its answers look usual.
        twin = {team: team for team in self._entries}
        twin |= {team: group.bots[0] for group in found.identical for team in group.bots}
        same_bot = {team: (twin[team], _options(entry.entrant)) for team, entry in self._entries.items()}
        teams_of = {teams[0]: teams for teams in _grouped(same_bot).values()}
        given, by_public = self._ask(list(teams_of), probes, isolation, workers, warn, progress)
        # An untouched starter is listed already, and its answers are as public as its code.
        untouched = {team for group in found.starters for team in group.bots}
        by_starters = [given.pop(team) for team in untouched & given.keys()]
        for team, row in given.items():
            if likeness := plays_as(teams_of[team], row, by_public, kinds):
                found.plays_as.append(likeness)
        pairs = alike_pairs(given, [*by_public.values(), *by_starters], kinds)
        for pair in sorted(pairs, key=lambda pair: -pair.overlap):
            one, other = pair.bots
            if twin[one] != twin[other]:
                found.alike += [
                    replace(pair, bots=list(two), files=[str(self._files[team]) for team in two])
                    for two in product(teams_of[one], teams_of[other])
                ]

    def _ask(
        self,
        teams: Sequence[str],
        probes: Sequence[Probe],
        isolation: Isolation,
        workers: int | None,
        warn: Warn,
        progress: Progress,
    ) -> tuple[dict[str, list[Answer]], dict[str, list[Answer]]]:
        """The answers of each team, and of each public bot."""
        limits = safe_limits(self._entries[teams[0]].manifest, warn)
        bots: dict[str | int, Entrant] = dict(enumerate(self._public))
        with ExitStack() as stack:
            stores: dict[Path, StoredBots] = {}
            for team in teams:
                entry = self._entries[team]
                if entry.folder not in stores:
                    store = StoredBots(entry.folder, entry.manifest, warn)
                    stores[entry.folder] = stack.enter_context(store.ready())
                try:
                    bots[team] = stores[entry.folder].entrant(team)
                except (InputError, ArenaError) as error:
                    self._found.unchecked.append(f"how {team} answers: {error}")
            executor = stack.enter_context(closing(local_executor(isolation, workers)))
            rows = {}
            for key, row in executor.map(
                answers, ((key, (bot, probes, limits)) for key, bot in bots.items())
            ):
                rows[key] = row
                progress(len(rows), len(bots))
        given = {team: rows[team] for team in teams if team in rows}
        for team, row in given.items():
            if row.count(None) * 2 > len(row):
                self._found.unchecked.append(f"how {team} answers: it failed in most of the decisions")
        by_public: dict[str, list[Answer]] = {}
        for number, bot in enumerate(self._public):
            by_public[bot.name if bot.name not in by_public else bot.source] = rows[number]
        return given, by_public


def _grouped(keys: Mapping[str, _Key]) -> dict[_Key, list[str]]:
    """The teams that have each key."""
    groups: dict[_Key, list[str]] = {}
    for team, key in keys.items():
        groups.setdefault(key, []).append(team)
    return groups


def _options(bot: Entrant) -> str:
    return json.dumps(bot.options, sort_keys=True)
