"""A `GameRunner` plays games under one kind of isolation, and keeps its launchers between them."""

import contextlib
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from types import TracebackType
from typing import TYPE_CHECKING, Any, Self

from windcity_arena.base import ArenaError, Entrant, Fault, Limits, Program
from windcity_arena.game import Game
from windcity_arena.referee.entry_files import require_readable, require_source
from windcity_arena.referee.isolation import Isolation, forks
from windcity_arena.referee.job import Job, Outcome
from windcity_arena.referee.play import new_game, referee
from windcity_arena.referee.processes.capture import Capture
from windcity_arena.referee.processes.child import Child, ChildSpec, NoChild
from windcity_arena.referee.processes.seats import CommandSeat, ProcessSeat, PythonSeat
from windcity_arena.referee.processes.specs import command_spec, python_spec
from windcity_arena.referee.processes.watch import Watch
from windcity_arena.referee.seat import Seat
from windcity_arena.sdk import Greeting, encode_message

if TYPE_CHECKING:
    from windcity_arena.referee.processes.launchers import Launchers

ATTEMPTS = 3
_KEPT_BYTECODE = 512  # files, of at most 128 KB each


class GameRunner:
    """Use it from one thread, and close it. `echo(seat, text)` gets what bots print, as they print it."""

    def __init__(self, isolation: Isolation, echo: Callable[[int, str], None] | None = None) -> None:
        self.isolation = isolation
        self._echo = echo
        self._launchers: Launchers | None = None
        self._bytecode: dict[tuple[str, str | None], bytes] = {}

    def play(self, job: Job) -> Outcome:
        """Plays a game. If the arena fails, that is nobody's fault, and the game starts again."""
        for _ in range(ATTEMPTS - 1):
            with contextlib.suppress(ArenaError):
                return self._play(job)
        return self._play(job)

    def program(self, entrant: Entrant) -> Program:
        """What runs for a command bot. It is asked before each game, so an override that builds must cache.

        A `Fault` from here, such as a failed build, forfeits the game as a fault in start-up.
        """
        return Program(entrant.source, entrant.command)

    def _play(self, job: Job) -> Outcome:
        game = new_game(job)
        with self.seats(job, game) as seats:
            return referee(job, seats, game, lambda seat: self._require_readable(job.entrants[seat]))

    def _require_readable(self, entrant: Entrant) -> None:
        require_readable(entrant, confined=self.isolation == "sandbox")

    @contextlib.contextmanager
    def seats(
        self, job: Job, game: Game, taken: Mapping[int, Seat] | None = None, patient: Collection[int] = ()
    ) -> Iterator[list[Seat]]:
        """The job's bots, started and by seat, but for the seats already `taken`. See `Watch.patient`."""
        seats = dict(taken or {})
        bots = {seat: entrant for seat, entrant in enumerate(job.entrants) if seat not in seats}
        for entrant in bots.values():
            require_source(entrant)
        apart = {seat: bot for seat, bot in bots.items() if self.isolation != "none" or bot.command}
        specs: dict[int, ChildSpec] = {}
        unbuilt: dict[int, Fault] = {}
        for seat, entrant in apart.items():
            try:
                specs[seat] = self._spec(entrant)
            except Fault as fault:
                unbuilt[seat] = fault
        code = {seat: self._precompiled(entrant, job.limits) for seat, entrant in apart.items()}
        with self._children(specs, game) as children:
            started = dict(zip(specs, children, strict=True))
            table: list[Watch] = []
            starting: list[ProcessSeat] = []
            for seat, entrant in apart.items():
                child = started.get(seat) or NoChild()
                watch = Watch(child, job.limits, table, seat in patient, flushes=not entrant.command)
                if seat in unbuilt:
                    watch.fail(unbuilt[seat])
                if entrant.command:
                    starting.append(CommandSeat(watch, entrant, game, seat))
                else:
                    starting.append(PythonSeat(watch, entrant, game, seat, code[seat]))
            for seat, process in zip(apart, starting, strict=True):
                process.await_start()
                seats[seat] = process
                if process.watch.fault:
                    self._require_readable(apart[seat])
            for seat in sorted(bots.keys() - apart.keys()):
                from windcity_arena.referee.inline import inline_seat

                seats[seat] = inline_seat(bots[seat], seat, job.seed, job.limits, echo=self._echo is not None)
            yield [seats[seat] for seat in sorted(seats)]

    def _spec(self, entrant: Entrant) -> ChildSpec:
        return command_spec(entrant.name, self.program(entrant)) if entrant.command else python_spec(entrant)

    def describe(self, plugin: Entrant, limits: Limits) -> Any:
        """The bots that a child finds in a plugin, and the libraries that they load. May raise a `Fault`."""
        require_source(plugin)
        with self._helper("describe", plugin, limits) as watch:
            listing = watch.reply().answer
            if isinstance(listing, dict) and listing.get("may_load_more"):
                watch.child.send(encode_message(()))
                with contextlib.suppress(Fault):  # a bot that cannot be made is still listed
                    if isinstance(libraries := watch.reply().answer, list):
                        listing["preload"] = libraries
            return listing

    def _precompiled(self, entrant: Entrant, limits: Limits) -> bytes:
        """The bytecode of a Python bot's main file, so that no seat has to compile it; or nothing.

        A confined child compiles it and runs none of it. The referee only passes the bytes on.
        """
        if (
            entrant.command
            or not entrant.has_files
            or entrant.source.lower().endswith(".ipynb")
            or not forks()
        ):
            return b""
        key = entrant.source, entrant.sha256
        if key not in self._bytecode:
            if len(self._bytecode) == _KEPT_BYTECODE:
                del self._bytecode[next(iter(self._bytecode))]
            try:
                with self._helper("compile", entrant, limits) as watch:
                    self._bytecode[key] = bytes.fromhex(watch.reply().answer)
            except Fault:  # it is too large, or has an error that each seat will report
                self._bytecode[key] = b""
        return self._bytecode[key]

    @contextlib.contextmanager
    def _helper(self, task: str, plugin: Entrant, limits: Limits) -> Iterator[Watch]:
        """A child that has been given a task of `sdk.host` outside any game."""
        with self._children({-1: self._spec(plugin)}, None) as [child]:
            watch = Watch(child, limits, [])
            child.send(encode_message((task, *Greeting(plugin.kind, plugin.source))))
            yield watch

    @contextlib.contextmanager
    def _children(self, specs: Mapping[int, ChildSpec], game: Game | None) -> Iterator[list[Child]]:
        children: list[Child] = []
        try:
            try:
                wanted = list(specs.values())
                printed = [
                    Capture(partial(self._echo, seat) if self._echo and game else None) for seat in specs
                ]
                if forks():
                    from windcity_arena.referee.processes.launchers import Launchers

                    self._launchers = self._launchers or Launchers(confined=self.isolation == "sandbox")
                    self._launchers.start(wanted, printed, game, children)
                else:
                    from windcity_arena.referee.processes.fresh import FreshChild

                    for spec, capture in zip(wanted, printed, strict=True):
                        children.append(FreshChild(spec, capture))
            except OSError as error:
                raise ArenaError(f"A bot's process could not be started: {error}.") from error
            yield children
        except ArenaError:
            self.close()  # so that the next attempt has new launchers
            raise
        finally:
            for child in children:
                child.close()

    def close(self) -> None:
        if self._launchers:
            self._launchers.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()
