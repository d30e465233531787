"""A bot inside this process: for debuggers, and for bots that one trusts."""

import bdb
import io
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from copy import deepcopy
from typing import Any

from windcity_arena.base import Entrant, Fault, Limits, printable
from windcity_arena.game import Decision, Game, bot_seed
from windcity_arena.referee.seat import NoteKeeper, Seat
from windcity_arena.sandbox import Capture
from windcity_arena.sdk import (
    BUILTIN_MODULE,
    Bot,
    OwnGenerators,
    OwnModules,
    as_data,
    as_offered,
    create,
    describe_failure,
    has_note,
    load_bot,
    preload_plugin,
    take_note,
)


def is_plain_builtin(entrant: Entrant) -> bool:
    """Whether it is one of our bots, with no options. Only those can play in several threads at once."""
    return entrant.kind == "builtin" and entrant.source == BUILTIN_MODULE and not entrant.options


def inline_seat(entrant: Entrant, seat: int, seed: str, limits: Limits, echo: bool) -> Seat:
    if is_plain_builtin(entrant):
        return BuiltinSeat(entrant, seat, seed, limits)
    return InlineSeat(entrant, seat, seed, limits, None if echo else Capture())


class BuiltinSeat(Seat):
    """A built-in bot uses no global generator and prints nothing, so it can do without `InlineSeat`."""

    def __init__(self, entrant: Entrant, seat: int, seed: str, limits: Limits) -> None:
        super().__init__()
        self._time_left = limits.move + limits.bank
        self._keeper = NoteKeeper()
        self.notes = self._keeper.notes
        preload_plugin(BUILTIN_MODULE)
        started = time.process_time()
        self._bot = create(load_bot(entrant.kind, BUILTIN_MODULE, entrant.bot), bot_seed(seed, seat), {})
        self.usage.startup = time.process_time() - started

    def ask(self, game: Game, decision: Decision) -> Any:
        kind, seat, options = decision
        usage, started = self.usage, time.process_time()
        try:
            answer = getattr(self._bot, kind)(game.view(seat, self._time_left), list(options))
        except Exception as error:
            raise Fault(*describe_failure(error)) from error
        spent = time.process_time() - started
        usage.decisions += 1
        usage.cpu += spent
        if spent > usage.slowest:
            usage.slowest = spent
        if has_note(self._bot):
            self._keeper.add(take_note(self._bot), game, decision)
        chosen = as_offered(answer, options)
        return as_data(kind, answer) if chosen is None else chosen


class InlineSeat(Seat):
    """Each bot keeps its own modules, folder and global generators, so it plays as it would in a process.

    With `printed` None it prints to standard error, where a debugger can be seen. A `Fault`'s `__cause__`
    is the bot's exception.
    """

    def __init__(
        self, entrant: Entrant, seat: int, seed: str, limits: Limits, printed: Capture | None
    ) -> None:
        super().__init__()
        self.bot: Bot | None = None
        self.fault: Fault | None = None
        self._time_left = limits.move + limits.bank
        self._printed = printed
        self._stream = sys.stderr if printed is None else _stream_into(printed)
        self._keeper = NoteKeeper()
        self.notes = self._keeper.notes
        own_seed = bot_seed(seed, seat)
        self._modules = OwnModules(entrant.kind, entrant.source)
        self._generators = OwnGenerators(own_seed)
        options = deepcopy(entrant.options)  # a change to them must not reach the bot's next game
        try:
            self.bot, self.usage.startup = self._call(
                lambda: create(
                    load_bot(entrant.kind, entrant.source, entrant.bot, edition=entrant.edition),
                    own_seed,
                    options,
                )
            )
        except Fault as fault:
            self.fault = fault.during_start_up()

    def ask(self, game: Game, decision: Decision) -> Any:
        return self.ask_through(lambda method, view, options: method(view, options), game, decision)

    def ask_through(self, caller: Callable[..., Any], game: Game, decision: Decision) -> Any:
        """Asks by `caller(method, view, options)`, as `pdb.runcall` does."""
        if self.fault is not None:
            raise self.fault
        view, kind = game.view(decision.seat, self._time_left), decision.kind
        try:
            answer, spent = self._call(
                lambda: as_data(kind, caller(getattr(self.bot, kind), view, list(decision.options)))
            )
        finally:
            if note := take_note(self.bot):
                self._keeper.add(note, game, decision)
        self.usage.decisions += 1
        self.usage.cpu += spent
        self.usage.slowest = max(self.usage.slowest, spent)
        return answer

    def close(self) -> str:
        return self._printed.text() if self._printed else ""

    def _call(self, work: Callable[[], Any]) -> tuple[Any, float]:
        with self.surroundings():
            started = time.process_time()
            try:
                return work(), time.process_time() - started
            except (KeyboardInterrupt, bdb.BdbQuit):
                raise KeyboardInterrupt from None
            except BaseException as error:
                reason, detail = describe_failure(error)
                raise Fault(reason, printable(detail, keep="\n\t")) from error

    @contextmanager
    def surroundings(self) -> Iterator[None]:
        """Puts the bot's own global state in place of the process's for a while."""
        with (
            self._generators.active(),
            self._modules.active(),
            redirect_stdout(self._stream),
            redirect_stderr(self._stream),
        ):
            yield


class _Sink(io.RawIOBase):
    def __init__(self, printed: Capture) -> None:
        self._printed = printed

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._printed.add(bytes(data))
        return len(data)


def _stream_into(printed: Capture) -> Any:
    sink: Any = _Sink(printed)
    return io.TextIOWrapper(sink, "utf-8", "backslashreplace", write_through=True)
