"""What the commands ask of a folder, whether it holds a tournament or a season, and a tournament's answers.

A season's answers are in `season/folder.py`. `api.open_folder` chooses between the two.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from windcity_arena.audit.export import LargeFile, rebuilt_files, write_export
from windcity_arena.audit.verify import Audit, audit_folder, ruling_commitments
from windcity_arena.base import ArenaError, InputError, Warn, count
from windcity_arena.execution import default_workers
from windcity_arena.report import (
    Feedback,
    ReportOptions,
    find_reporters,
    publish,
    shows_bot_output,
    tournament_feedback,
    write_feedback,
    write_tables,
)
from windcity_arena.results import (
    ENTRANTS,
    GAMES,
    OUTPUT,
    REPORT,
    Results,
    leaderboard_json,
    publishing,
    read_manifest,
    read_rulings,
    write_rulings,
)
from windcity_arena.tournament import (
    Progress,
    competitors_of,
    new_ruling,
    note_shown,
    read_results,
    results_of,
    walk_logs,
)

Standings = TypeVar("Standings")
"""A tournament's `Results`, or a season's `State`."""


class Struck(NamedTuple):
    """A ruling as it went on the record."""

    bot: str
    why: str
    commitment: str
    """Given this, `verify` fails if the ruling has been removed or changed."""


class Folder(ABC, Generic[Standings]):
    """`progress` hears how many of how many logs have been read."""

    subfolders: tuple[str, ...]
    """Those in which the arena alone may put files."""

    def __init__(self, path: Path, warn: Warn, workers: int | None = None) -> None:
        self.path = path
        self.warn = warn
        self.workers = workers or default_workers()

    @abstractmethod
    def parts(self) -> list[Path]:
        """The results folders that it is made of, oldest first."""

    def present_name(self, name: str) -> str:
        """What a bot of one of the parts is called now."""
        return name

    @abstractmethod
    def verify(self, commitments: Sequence[str] = (), progress: Progress | None = None) -> Audit:
        """Recomputes all that follows from the logs, and checks the `commitments` that were published."""

    @abstractmethod
    def leaderboard(self, progress: Progress | None = None) -> tuple[Standings, bytes]:
        """Writes the leaderboard files again, if it can. Returns the standings, and the same as JSON."""

    @abstractmethod
    def publish(self, bot_output: bool = False, progress: Progress | None = None) -> None:
        """Builds the site again."""

    @abstractmethod
    def strike(self, bot: str, why: str, undo: bool = False) -> tuple[Standings, Struck]:
        """Disqualifies a bot or takes that back, and brings the leaderboard and the site up to date."""

    @abstractmethod
    def feedback(self, progress: Progress | None = None) -> list[Feedback]:
        """What each team is to be told."""

    @abstractmethod
    def public_files(self, progress: Progress | None = None) -> Iterator[LargeFile]:
        """All that `verify` needs, as of one moment, and nothing private."""

    def write_feedback(self, out: Path, progress: Progress | None = None) -> dict[str, Path]:
        """Returns each team's folder, by the team's name."""
        self.refuse_own_place(out, "Give another --out.")
        return write_feedback(out, self.feedback(progress), progress)

    def export(self, target: Path, progress: Progress | None = None) -> None:
        """Copies the public files to a new folder or `.zip` file."""
        self.refuse_own_place(target, "Give another target.")
        try:
            write_export(self.public_files(progress), target)
        except OSError as error:
            raise ArenaError(
                f"{target} was not written: {error.filename or target}: {error.strerror or error}. "
                "Put that right, and run the same command again."
            ) from error

    def refuse_own_place(self, place: Path, cure: str) -> None:
        home, wanted = self.path.resolve(), place.resolve()
        if wanted.is_relative_to(home) and (
            wanted == home or wanted.relative_to(home).parts[0].lower() in self.subfolders
        ):
            raise InputError(f"{place}: this is part of the results, which get published. {cure}")


class TournamentFolder(Folder[Results]):
    subfolders = (REPORT, GAMES, ENTRANTS, OUTPUT)

    def __init__(
        self, path: Path, warn: Warn, workers: int | None = None, season: Path | None = None
    ) -> None:
        """`season` is the one whose batch or final this is."""
        super().__init__(path, warn, workers)
        self._season = season

    def parts(self) -> list[Path]:
        return [self.path]

    def verify(self, commitments: Sequence[str] = (), progress: Progress | None = None) -> Audit:
        return audit_folder(self.path, commitments, progress, self.workers)

    def leaderboard(self, progress: Progress | None = None) -> tuple[Results, bytes]:
        with ExitStack() as lock:
            if self._is_finished():
                with suppress(OSError):  # a folder that cannot be locked cannot be written either
                    lock.enter_context(publishing(self.path))
            results = self._read(progress)
            if not results.finished:
                games = count(len(results.games), "game")
                self.warn(f"The run is unfinished. The standings count the {games} so far.")
            else:
                try:
                    write_tables(results)
                except OSError as error:
                    self.warn(f"{error.filename} was not written: {error.strerror}.")
        return results, leaderboard_json(results)

    def publish(self, bot_output: bool = False, progress: Progress | None = None) -> None:
        if bot_output and self._season:
            raise InputError(
                f"{self.path} is part of a season, which publishes this site. Leave out --bot-output: "
                "`windcity feedback` gives each team its own."
            )
        reporters = find_reporters(ReportOptions(True, bot_output, self.workers))
        read_manifest(self.path)  # refuses any other folder, before the lock writes into it
        with publishing(self.path):
            publish(self._read(progress), reporters, self.warn)

    def strike(self, bot: str, why: str, undo: bool = False) -> tuple[Results, Struck]:
        home, manifest = self.path, read_manifest(self.path)
        if self._season:
            raise InputError(
                f"{home} is part of a season, whose journal keeps the rulings. Give {self._season}."
            )
        if manifest.seed is None:
            raise InputError(f"{home}: the run is unfinished. Let it finish, and then strike the bot.")
        with publishing(home):
            options = ReportOptions((home / REPORT).is_dir(), shows_bot_output(home), self.workers)
            reporters = find_reporters(options)
            rulings = read_rulings(home, competitors_of(manifest))
            rulings.append(ruling := new_ruling(manifest, rulings, bot, why, undo))
            results = results_of(walk_logs(home), home, manifest, rulings)
            write_rulings(home, rulings)
            publish(results, reporters, self.warn)
        return results, Struck(ruling.bot, ruling.why, ruling_commitments(manifest, rulings)[-1])

    def feedback(self, progress: Progress | None = None) -> list[Feedback]:
        results = self._read(progress)
        if not (self.path / OUTPUT).is_dir():
            self.warn(f"{self.path} has no {OUTPUT}/, so the feedback has no times, tracebacks or output.")
        return tournament_feedback(results)

    def write_feedback(self, out: Path, progress: Progress | None = None) -> dict[str, Path]:
        folders = super().write_feedback(out, progress)
        note_shown(self.path)
        return folders

    def export(self, target: Path, progress: Progress | None = None) -> None:
        super().export(target, progress)
        note_shown(self.path)

    def public_files(self, progress: Progress | None = None) -> Iterator[LargeFile]:
        if not self._is_finished():
            raise InputError(
                f"{self.path}: the run is unfinished, and its logs would give away the deals still to be "
                "played. Let it finish, and then export it."
            )
        if self._season:
            raise InputError(
                f"{self.path} is part of a season, whose journal says what is public. Give {self._season}."
            )
        return rebuilt_files(self._read(progress), self.workers)

    def _is_finished(self) -> bool:
        return read_manifest(self.path).seed is not None

    def _read(self, progress: Progress | None) -> Results:
        return read_results(self.path, progress, self.workers)
