"""`Season`: all that can be done with a season, for Python, the command line and the contest server."""

import os
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import closing, suppress
from datetime import UTC, datetime
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from windcity_arena.base import (
    ArenaError,
    CheckFailed,
    Entrant,
    FolderBusy,
    InputError,
    Node,
    Warn,
    printable,
    quote,
    suggest,
)
from windcity_arena.execution import MAX_WORKERS, default_workers
from windcity_arena.game import unzipped
from windcity_arena.referee import Isolation, Terms
from windcity_arena.results import MAX_REASON, Results
from windcity_arena.season import events, teams, upload_rules
from windcity_arena.season.about import apply_about, write_about
from windcity_arena.season.checks import check_terms, needs_program
from windcity_arena.season.deadline import read_deadline
from windcity_arena.season.entering import enter_version
from windcity_arena.season.events import Settings
from windcity_arena.season.file_names import in_own_names
from windcity_arena.season.games import (
    GameFilter,
    SeasonGame,
    finished_folder,
    newest_games,
    open_game,
    version_in,
)
from windcity_arena.season.journal import Journal, machine_trouble, now
from windcity_arena.season.layout import ABOUT, JOURNAL, SETTINGS, is_season
from windcity_arena.season.leaderboard import LadderRow, VersionRow, leaderboard, standings, version_rows
from windcity_arena.season.news import News, latest_news
from windcity_arena.season.opening import create_season
from windcity_arena.season.rechecks import Rechecks, put_out_by
from windcity_arena.season.settings import WHOLE_FILE, Edit, isolation_of
from windcity_arena.season.settings_file import SettingsFile
from windcity_arena.season.state import State
from windcity_arena.season.upload_rules import Refusal
from windcity_arena.season.values import Team
from windcity_arena.season.voiding import void_batch

if TYPE_CHECKING:
    from windcity_arena.audit import File
    from windcity_arena.entries import Verdict
    from windcity_arena.report import SeatOutput
    from windcity_arena.season.dry_run import FinalForecast
    from windcity_arena.season.runner import Runner
    from windcity_arena.tournament import Spectator

StrPath = str | os.PathLike[str]


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=2)


class Season:
    """A season's folder. Any number of threads and processes may use one at once.

    Bad input raises `InputError`, a damaged journal `CheckFailed`, and a full disk `ArenaError`.
    """

    def __init__(self, folder: StrPath, warn: Warn | None = None) -> None:
        self.folder = Path(folder)
        if not is_season(folder):
            problem = f"there is no {JOURNAL} in it" if self.folder.is_dir() else "there is no such folder"
            raise InputError(
                f"{folder}: {problem}. Give a season's folder; `windcity season init` makes one."
            )
        self.journal = Journal(self.folder)
        self.warn = warn or _warn
        self._warn_once = cache(self.warn)
        self._settings_file = SettingsFile(self.journal, self.warn)
        self._mistakes: dict[str, str] = {}

    @classmethod
    def create(cls, folder: StrPath, config: StrPath | None = None, warn: Warn | None = None) -> Self:
        """Its settings are a copy of `config`, or the `season.yaml` that is there, or the defaults."""
        create_season(Path(folder), None if config is None else Path(config), warn or _warn)
        season = cls(folder, warn)
        season.update_site()
        return season

    def __repr__(self) -> str:
        return f"<Season in {str(self.folder)!r}>"

    # Reading

    def state(self) -> State:
        """A snapshot, which never changes. It costs little when the journal has nothing new."""
        return self.journal.state()

    def standings(self) -> list[LadderRow]:
        return standings(self.state())

    def leaderboard(self) -> dict[str, Any]:
        """As `leaderboard.json`."""
        return leaderboard(self.state())

    def versions(self, team: str) -> list[VersionRow]:
        state = self.state()
        return version_rows(state, _team(state, team))

    def games(
        self,
        team: str | None = None,
        version: int | None = None,
        offset: int = 0,
        limit: int = 20,
        *,
        lost: bool = False,
        forfeited: bool = False,
        rival: str | None = None,
        final: bool = False,
    ) -> list[SeasonGame]:
        """The games of finished batches, newest first. A damaged batch is left out, with a warning.

        `lost`, `forfeited` and `rival` choose among the games of `team`. With `final`, the games of a final
        that is public come first.
        """
        state, wanted = self.state(), None
        if team is not None:
            own, other = _team(state, team), None if rival is None else _team(state, rival)
            wanted = GameFilter(own, version, other, lost, forfeited)
        found = newest_games(self.folder, state, wanted, max(offset, 0), final, self._warn_once)
        return list(islice(found, max(limit, 0)))

    def news(self) -> list[News]:
        """The season's news, the latest first."""
        from windcity_arena.season.site.views import final_standings

        state, winners = self.state(), []
        with suppress(CheckFailed, InputError):  # if the final's file is damaged, the rest is still of use
            winners = [place.team for place in final_standings(self.folder, state) if place.rank == 1]
        return latest_news(state, winners)

    def read_log(self, batch: int | str, game: str) -> list[dict[str, Any]]:
        """The lines of a game's log, its header first. `batch` is a finished batch's number, or "final"."""
        store, slot = open_game(finished_folder(self.folder, self.state(), batch), game)
        return store.events(slot)

    def log_data(self, batch: int | str, game: str) -> bytes:
        """The same log, as the bytes of a file."""
        store, slot = open_game(finished_folder(self.folder, self.state(), batch), game)
        return unzipped(store.data(slot), game)

    def read_output(self, batch: int | str, game: str, team: str) -> "dict[int, SeatOutput]":
        """What is private to `team` in a game, by its seat."""
        from windcity_arena.report import read_private

        state = self.state()
        folder, found = finished_folder(self.folder, state, batch), state.find(team)
        store, slot = open_game(folder, game)
        bots = store.read(slot).header.bots
        seats = [seat for seat, bot in enumerate(bots) if found and state.find(bot) is found]
        outputs = read_private(folder, slot, seats)
        if not found or not outputs:
            return {}
        return in_own_names(outputs, self.folder, version_in(state, found, batch))

    # Entries

    def isolation(self, settings: Settings | None = None, house: list[Entrant] | None = None) -> Isolation:
        """What entries run under, or else just the `house` bots. By default, with the latest settings."""
        if settings is None:
            self.apply_settings_or_warn()
        return isolation_of(settings or self.state().settings, self.folder / SETTINGS, self._warn_once, house)

    def check_terms(self) -> Terms:
        """What an entry is checked under."""
        return check_terms(self.folder, self.state(), self.isolation())

    def team_name(self, typed: str, invited: Collection[str] = ()) -> str:
        """The name as the season spells it. Raises `InputError` if no team can have it.

        Here and below, `invited` names the teams that exist although they may not have entered.
        """
        return teams.proper_name(self.state(), typed, invited)

    def uploads_a_day(self, team: str, now: datetime) -> int | None:
        """The settings' `entries_a_day`, and those that the team was given in the last 24 hours."""
        return upload_rules.uploads_a_day(self.state(), team, now)

    def upload_refusal(self, team: str, now: datetime, earlier: Iterable[datetime]) -> Refusal | None:
        """`earlier` are the times of the team's uploads that count towards its daily limit."""
        self.apply_settings_or_warn()
        return upload_rules.refusal(self.state(), team, now, earlier)

    def enter(
        self,
        entry: StrPath,
        team: str,
        received: datetime | None = None,
        receipt: str | None = None,
        order: events.Order | None = None,
    ) -> "Verdict":
        """Checks a file, folder or archive, and if it passes makes it the team's current version.

        It counts from when it was `received`, by default now. A `receipt` is entered only once. An `order`
        places it among the team's other choices, in place of the clock.
        """
        self.apply_settings_or_warn()
        return enter_version(self, Path(entry), team, received and received.astimezone(UTC), receipt, order)

    def has_needed(self, program: str) -> bool:
        """Whether any version that the season accepted is built or run by the program of this name."""
        return any(needs_program(self.folder, version, program) for version in self.state().version_of)

    def recheck(self, workers: int | None = None) -> None:
        """Checks again each version whose terms or machine have changed. It warns of those that sit out."""
        Rechecks(self, workers or default_workers(), self.warn).poll()

    def put_out_by(self, settings: Settings, workers: int | None = None) -> dict[str, str]:
        """The teams that could no longer play under these settings, with why. Nothing is changed.

        If the settings are stricter than the present ones, this checks every current version.
        """
        return put_out_by(self, settings, workers or default_workers())

    def go_back(self, team: str, version: int) -> None:
        """Makes one of the team's versions current again, with its games and rating."""
        self.apply_settings_or_warn()
        with self.journal.writing() as state:
            self.journal.record(events.WentBack(time=now(), team=_team(state, team).name, version=version))

    def withdraw(self, team: str, undo: bool = False) -> None:
        """Takes the team off the ladder until it enters again, or that is undone. Its games still count."""
        with self.journal.writing() as state:
            found = _team(state, team)
            if undo:
                self.journal.record(events.WithdrawalUndone(time=now(), team=found.name))
            elif found.current:
                self.journal.record(events.Withdrawn(time=now(), team=found.name))

    # The organiser

    def announce(self, text: str) -> None:
        """Adds plain text to the news."""
        text = printable("\n".join(text.strip().expandtabs(1).splitlines()), keep="\n")
        most = events.MAX_ANNOUNCEMENT
        if not 0 < len(text) <= most:
            raise InputError(f"An announcement has 1 to {most:,} characters, and this has {len(text):,}.")
        with self.journal.writing():
            self.journal.record(events.Announced(time=now(), text=text))

    def set_about(self, text: str) -> None:
        """Writes `about.md`, the front page's text in Markdown."""
        write_about(self.journal, text)

    def rename(self, team: str, new: str, invited: Collection[str] = ()) -> str:
        """Returns the new name as it is kept. The team keeps all it has, and no other gets its old name."""
        return teams.rename(self.journal, team, new, invited)

    def extend(self, team: str, until: str | datetime | None, invited: Collection[str] = ()) -> str:
        """Gives a team a later deadline, or with None ends that. Returns the team's name as it is kept."""
        moment = None if until is None else read_deadline(Node(until, "the extension"))
        self.apply_settings_or_warn()
        return teams.extend(self.journal, team, moment, invited)

    def grant_uploads(self, team: str, uploads: int | str, invited: Collection[str] = ()) -> None:
        """Raises the team's limit on uploads for the next 24 hours."""
        number = Node(uploads, "the number of uploads").integer(1, events.MAX_GRANT)
        teams.grant_uploads(self.journal, team, number, invited)

    def strike(self, team: str, why: str, undo: bool = False) -> None:
        """Disqualifies a team, from the final too. Its games no longer count for anyone."""
        from windcity_arena.season.final import follow_rulings
        from windcity_arena.season.rating import struck_teams

        why = _reason(why)
        with self.journal.writing() as state:
            found = _team(state, team)
            if is_new := (found.struck is not None) == undo:
                figures = self.journal.rater().new_figures(state, struck_teams(state) ^ {found.name})
                ruling = events.Ruled(time=now(), team=found.name, struck=not undo, why=why, figures=figures)
                self.journal.record(ruling)
        with machine_trouble(self.folder):  # even for an old ruling, in case its call was cut short
            follow_rulings(self.journal, self.warn)
        if self.state().final != "none":  # no batch will come to bring the site up to date
            self.update_site()
        if not is_new:
            raise InputError(f"{found.name} is {'not struck' if undo else 'struck already'}.")

    def drop_upload(self, team: str, received: datetime, receipt: str) -> None:
        """Records that the organiser refuses an upload unchecked. Its `receipt` can then not be entered."""
        with self.journal.writing() as state:
            if receipt not in state.dropped:
                self.journal.record(
                    events.Dropped(time=now(), team=team, received=received.astimezone(UTC), receipt=receipt)
                )

    def void_batch(self, why: str) -> int:
        """Gives up the unfinished batch, on the record, and returns its number. None of its games count."""
        try:
            with machine_trouble(self.folder), self.journal.lock("playing", wait=False):
                return void_batch(self.journal, _reason(why))
        except FolderBusy:
            raise InputError(
                "Games are being played. To void the batch, first stop what is playing it."
            ) from None

    def pause(self) -> None:
        """No batch starts until `resume`. Entries are still taken."""
        self._set_paused(True)

    def resume(self) -> None:
        self._set_paused(False)

    def _set_paused(self, paused: bool) -> None:
        with self.journal.writing() as state:
            if state.paused != paused:
                self.journal.record(events.Paused(time=now(), paused=paused))

    def move_deadline(self, closes: str | datetime | None) -> None:
        """`closes` is as in `season.yaml`. A time to come, or None for none, reopens a closed season."""
        moment = None if closes is None else read_deadline(Node(closes, "the deadline"))
        self.apply_settings_or_warn()
        self._settings_file.move_deadline(moment)

    def settings_fields(self) -> dict[str, str]:
        """Each setting as text for a form, such as `"limits.memory": "1GB"`. Empty text is the default."""
        return self._settings_file.fields()

    def change_settings(self, fields: Mapping[str, str], save: bool = True) -> Edit:
        """Gives the settings with these of `settings_fields` changed, and each mistake by its key.

        If there is no mistake, they are saved in the journal and in `season.yaml`, which keeps its comments.
        """
        return self._settings_file.change(fields, save)

    def apply_settings(self) -> None:
        """Puts each sound edit of `season.yaml` into the journal, and raises `InputError` for the others."""
        self.journal.secret()
        if mistakes := self._settings_file.apply(retry=True) | self._apply_about():
            raise InputError("\n".join(mistakes.values()))

    def apply_settings_or_warn(self) -> dict[str, str]:
        """As `apply_settings`, but it warns of each new mistake, and gives all of them by key."""
        try:
            mistakes = self._settings_file.apply()
        except ArenaError as error:  # such as a full disk
            mistakes = {WHOLE_FILE: str(error)}
        mistakes = mistakes | self._apply_about()
        known, self._mistakes = self._mistakes, mistakes
        for key, mistake in mistakes.items():
            if known.get(key) != mistake:
                kept = "That setting stays as it was" if key else "The settings stay as they were"
                self.warn(f"{mistake} {kept}.")
        return mistakes

    def apply_about(self) -> None:
        """Puts an edit of `about.md` into the journal, or warns of what is wrong with it."""
        for mistake in self._apply_about().values():
            self._warn_once(mistake)

    def _apply_about(self) -> dict[str, str]:
        try:
            apply_about(self.journal)
        except (InputError, ArenaError) as error:
            return {ABOUT: str(error)}
        return {}

    def close(self) -> None:
        """Takes no more entries, and starts no more batches."""
        with self.journal.writing() as state:
            if state.closed is None:
                self.journal.record(events.Closed(time=now()))

    # Playing

    def runner(
        self, workers: int | None = None, cluster: str | None = None, spectator: "Spectator | None" = None
    ) -> "Runner":
        """A context in which `step()` plays a batch if one is due."""
        from windcity_arena.season.runner import Runner

        workers = None if workers is None else Node(workers, "workers").integer(1, MAX_WORKERS)
        return Runner(self, workers, cluster, spectator)

    def play(
        self,
        batches: int | None = None,
        *,
        workers: int | None = None,
        cluster: str | None = None,
        spectator: "Spectator | None" = None,
    ) -> int:
        """Plays this many more batches, or else until the close. Gives how many it played."""
        batches = None if batches is None else Node(batches, "batches").integer(0, 10**9)
        with self.runner(workers, cluster, spectator) as runner:
            return runner.play(batches)

    def final(
        self,
        *,
        workers: int | None = None,
        cluster: str | None = None,
        beacon: str | None = None,
        wait: bool = True,
        hold: bool = False,
        spectator: "Spectator | None" = None,
    ) -> Results:
        """After the close, waits for the entries that came in time, and plays the current versions afresh.

        With `hold`, nothing public shows the result until `reveal`.
        """
        beacon = None if beacon is None else Node(beacon, "the beacon").text()
        with closing(self.runner(workers, cluster, spectator)) as runner:
            return runner.final(beacon, wait, hold)

    def forecast_final(self, workers: int | None = None, beacon: str | None = None) -> "FinalForecast":
        """Who cannot play the final, and what it will cost. It changes nothing, and needs no close."""
        from windcity_arena.season.dry_run import forecast_final

        with machine_trouble(self.folder):
            return forecast_final(self, self._settings_file.preview(), workers or default_workers(), beacon)

    def reveal(self) -> None:
        """Makes a held final public. It does nothing if the final is public already."""
        from windcity_arena.season.final import follow_rulings
        from windcity_arena.season.holding import reveal

        with machine_trouble(self.folder):
            follow_rulings(self.journal, self.warn)
            reveal(self.journal)
        self.update_site()

    # Publishing

    def update_site(self, afresh: bool = False) -> None:
        """Brings `report/` up to date, as `play` does after each batch."""
        from windcity_arena.season.site.build import rebuild_site, update_site

        self.apply_about()
        with machine_trouble(self.folder), self.journal.lock("site"):
            (rebuild_site if afresh else update_site)(self.folder, self.journal.state())

    def write_leaderboard(self) -> None:
        with machine_trouble(self.folder), self.journal.lock("journal"):
            self.journal.write_leaderboard(self.state())

    def public_files(self) -> "Iterator[File]":
        """Each public file's name in the folder, with its path or its contents, as of one moment."""
        from windcity_arena.season.export import public_files

        return public_files(self.folder, self.state())

    def all_files(self) -> "Iterator[File]":
        """The public files, plus the secret, the entries and their output: all that a backup needs."""
        from windcity_arena.season.export import private_files, public_files

        state = self.state()
        return chain(public_files(self.folder, state), private_files(self.folder, state))

    def export(self, target: StrPath) -> None:
        """Copies the public files to a new folder or `.zip` file."""
        from windcity_arena.season.folder import SeasonFolder

        SeasonFolder(self).export(Path(target))


def _reason(why: str) -> str:
    if why := " ".join(Node(why, "the reason").text(MAX_REASON).split()):
        return why
    raise InputError("A ruling needs a reason, since it is published. Give one.")


def _team(state: State, name: str) -> Team:
    team = state.find(name)
    if team is None:
        names = [team.name for team in state.teams.values() if not team.house]
        raise InputError(
            f"There is no team {quote(name)}. {suggest(name, names) if names else 'None has entered.'}"
        )
    return team
