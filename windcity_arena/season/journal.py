"""`Journal`: reads a season's journal into a `State`, and appends to it."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from windcity_arena.base import ArenaError, CheckFailed, InputError, locked, printable, quote
from windcity_arena.results import inside
from windcity_arena.season import events, matchmaking
from windcity_arena.season.chain import LineEnd, append, chained, end_last_line, read_events
from windcity_arena.season.layout import JOURNAL, LEADERBOARD, LOCKS, SECRET, write_if_changed
from windcity_arena.season.leaderboard import leaderboard_json
from windcity_arena.season.methods import FORMATS, NEWEST, RATINGS
from windcity_arena.season.permissions import mend_permissions
from windcity_arena.season.seeds import final_secret, preceding
from windcity_arena.season.state import AgainstTheRules, State
from windcity_arena.tournament import read_secret

if TYPE_CHECKING:
    from windcity_arena.season.rating import Rater


def now() -> datetime:
    return datetime.now(UTC)


@contextmanager
def machine_trouble(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ArenaError(
            f"{error.filename or folder}: {error.strerror or error}. Nothing that was acknowledged is lost: "
            "put that right, and run the same command again."
        ) from error


def advance(state: State | None, event: events.AnyEvent, position: LineEnd, path: Path) -> State:
    """Applies a stored event to `state`, or makes the state of a first line."""
    try:
        if isinstance(event, events.Opened | events.Upgraded):
            _refuse_unknown_methods(event, path)
        if state is not None:
            state.apply(event, position)
            return state
        if not isinstance(event, events.Opened):
            raise AgainstTheRules("It does not open the season.")
        return State(event, position)
    except AgainstTheRules as error:
        raise CheckFailed(f"{path}, line {position.line}: this cannot be. {printable(str(error))}") from None


def _refuse_unknown_methods(event: events.Opened | events.Upgraded, path: Path) -> None:
    if (
        event.format not in FORMATS
        or event.matchmaking not in matchmaking.VERSIONS
        or event.rating not in RATINGS
    ):
        raise InputError(
            f"{path}: the season has format {event.format}, matchmaking {event.matchmaking} and ratings "
            f"{quote(event.rating)}. This release lacks one of them, so upgrade windcity-arena."
        )


class Journal:
    """Any number of threads and processes may read and write one journal."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.path = folder / JOURNAL
        self._state: State | None = None
        self._rater: Rater | None = None
        self._has_mended = False
        self._reading = threading.Lock()

    def state(self) -> State:
        """Up to date when it is returned, and never changed afterwards."""
        with self._reading, machine_trouble(self.folder):
            known = state = self._state
            for event, position in read_events(self.path, known.position if known else None):
                state = advance(
                    known.copy() if known and state is known else state, event, position, self.path
                )
            if state is None:
                raise CheckFailed(f"{self.path}: it has no whole line. Restore it from a copy.")
            self._state = state
            return state

    def secret(self) -> str:
        path = self.folder / SECRET
        if not path.exists():
            raise InputError(
                f"{self.folder}: it has no {SECRET}, so it is a published copy, which can be read and "
                "verified but not changed. If it is yours, put that file back."
            )
        secret = read_secret(path)
        if preceding(final_secret(secret)) != self.state().opened.final_secret:
            raise InputError(f"{path}: this is not the secret that the season opened with. Put that back.")
        return secret

    def lock(self, name: str, wait: bool = True) -> AbstractContextManager[object]:
        folder = inside(self.folder, f"{LOCKS}/{name}")
        folder.mkdir(parents=True, exist_ok=True)
        return locked(folder, wait)

    @contextmanager
    def writing(self) -> Iterator[State]:
        """Locks out other writers, upgrades an old season, and gives the state that `record` adds to."""
        self.secret()
        with machine_trouble(self.folder), self.lock("journal"):
            end_last_line(self.path, self.state().position)
            state = self.state()
            if not self._has_mended:
                mend_permissions(self.folder, state)
                self._has_mended = True
            # A crash may have left it one line behind the journal. `verify` allows one line, but not two.
            self.write_leaderboard(state)
            if state.methods != NEWEST:
                state = self.record(events.Upgraded(time=now(), **NEWEST._asdict()))
                self.write_leaderboard(state)
            yield state

    def record(self, event: events.AnyEvent) -> State:
        """Call it inside `writing`. An event that the rules forbid is bad input."""
        before = self.state()
        line, _ = chained(event, before.position)
        self.try_out(event)
        append(self.path, line, before.position)
        state = self.state()
        with suppress(OSError):  # the event is recorded all the same, and the next writer reports the error
            self.write_leaderboard(state)
        return state

    def try_out(self, event: events.AnyEvent) -> State:
        """The state that the event would lead to. It records nothing."""
        state = self.state().copy()
        try:
            state.apply(event, chained(event, state.position)[1])
        except AgainstTheRules as error:
            raise InputError(str(error)) from None
        return state

    def rater(self) -> "Rater":
        """The ratings' fit, with all the journal's batches in it. Use it inside `writing`."""
        from windcity_arena.season.rating import Rater

        self._rater = self._rater or Rater([NEWEST.rating])
        self._rater.catch_up(self.path)
        return self._rater

    def forget_ratings(self) -> None:
        self._rater = None

    def write_leaderboard(self, state: State) -> None:
        write_if_changed(self.folder / LEADERBOARD, leaderboard_json(state))
