"""Opens pdb in a bot that runs in this process."""

import inspect
import pdb
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from itertools import islice
from pathlib import Path
from types import FrameType, TracebackType
from typing import Any

from windcity_arena.base import Entrant
from windcity_arena.game import MAX_ANSWER


class Quit(BaseException):
    """The author left the debugger. Not an `Exception`, which the bot might catch."""


class Stuck(BaseException):
    """Raised inside a bot that has had far more time than its limits allow."""


class _Pdb(pdb.Pdb):
    def do_quit(self, arg: str) -> bool:
        self.set_quit()
        raise Quit

    do_q = do_exit = do_EOF = do_quit


@contextmanager
def watchdog(seconds: float) -> Iterator[None]:
    """Raises `Stuck` after this much CPU time. Waiting at a prompt uses none."""
    if sys.platform == "win32":
        yield
        return

    def interrupt(number: int, frame: FrameType | None) -> None:
        raise Stuck(f"it was still running after {seconds:g} s of CPU time")

    seconds = min(seconds, 86_400)  # a manifest's limit could be too long for the timer
    before = signal.signal(signal.SIGPROF, interrupt)
    signal.setitimer(signal.ITIMER_PROF, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)


class Debugger:
    """Make it outside the bot's surroundings: those hide standard output, and may hold a `.pdbrc`."""

    def __init__(self) -> None:
        self._pdb = _Pdb(nosigint=True)
        self._screen = sys.stdout

    def call(self, method: Callable[..., Any], *arguments: Any) -> Any:
        """Stops at the method's first line."""
        with redirect_stdout(self._screen):
            if inspect.isgeneratorfunction(method):
                return self._pdb.runcall(list, islice(method(*arguments), MAX_ANSWER + 1))
            return self._pdb.runcall(method, *arguments)

    def post_mortem(self, trace: TracebackType) -> None:
        with redirect_stdout(self._screen):
            self._pdb.reset()
            self._pdb.interaction(None, trace)


def own_frames(error: BaseException, entrant: Entrant) -> TracebackType | None:
    """The traceback from the author's first frame to the last, so that pdb opens in the author's code."""
    frames = []
    trace = error.__traceback__
    while trace:
        frames.append(trace)
        trace = trace.tb_next
    own = [trace for trace in frames if _is_own(trace.tb_frame, entrant)]
    if not own:
        return None
    own[-1].tb_next = None
    return own[0]


def _is_own(frame: FrameType, entrant: Entrant) -> bool:
    if entrant.has_files:
        return Path(frame.f_code.co_filename).is_relative_to(entrant.source)
    package = entrant.source.partition(":")[0]
    return f"{frame.f_globals.get('__name__')}.".startswith(f"{package}.")
