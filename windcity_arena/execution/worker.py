"""A worker process: it does the tasks that the pool, which is the same program, pickles for it."""

import contextlib
import os
import pickle
import signal
import sys

from windcity_arena.entries.runner import EntryRunner
from windcity_arena.inputs.errors import ArenaError, CheckFailed, InputError
from windcity_arena.referee.isolation import Isolation


def main(isolation: Isolation, parent: int, core: int | None) -> None:
    if sys.platform == "linux":
        from windcity_arena.referee.sandbox.kernel import die_with_parent

        die_with_parent(parent)
        if core is not None:
            os.sched_setaffinity(0, {core})
    signal.signal(signal.SIGTERM, _wind_up)
    with contextlib.suppress(KeyboardInterrupt):
        _work(isolation)
    os._exit(0)


def _wind_up(*_: object) -> None:
    """Unwinds, so that the bots' processes are gone by the time that this one is."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise KeyboardInterrupt


def _work(isolation: Isolation) -> None:
    with open(os.dup(0), "rb") as tasks, open(os.dup(1), "wb") as results, EntryRunner(isolation) as runner:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        while tasks.peek(1):
            task, item = pickle.load(tasks)
            reply: tuple[object, Exception | None]
            try:
                reply = task(runner, item), None
            except (ArenaError, CheckFailed, InputError) as error:
                reply = None, error
            pickle.dump(reply, results)
            results.flush()
