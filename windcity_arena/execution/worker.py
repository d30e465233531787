"""A worker of the process pool. It reads pickled tasks, and writes `(result, exception)` for each."""

import contextlib
import os
import pickle
import signal
import sys
import traceback

from windcity_arena.base import ArenaError, CheckFailed, InputError


def main(parent: int, core: int | None) -> None:
    if sys.platform == "linux":
        from windcity_arena.sandbox import die_with_parent

        die_with_parent(parent)
        if core is not None:
            os.sched_setaffinity(0, {core})
    signal.signal(signal.SIGTERM, _unwind)
    with contextlib.suppress(KeyboardInterrupt, EOFError, BrokenPipeError):
        _work()
    os._exit(0)


def _unwind(*_: object) -> None:
    """Leaves every `with` block, so that the bots' processes are gone by the time that this one is."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise KeyboardInterrupt


def _work() -> None:
    nothing = os.open(os.devnull, os.O_RDWR)  # it becomes descriptor 2 if the caller had closed that
    with open(os.dup(0), "rb") as tasks, open(os.dup(1), "wb") as results, contextlib.ExitStack() as stack:
        os.dup2(nothing, 0)
        os.dup2(2, 1)  # so that `print` cannot disturb the results
        resource = pickle.load(tasks)
        leading = () if resource is None else (stack.enter_context(resource()),)
        while tasks.peek(1):
            function, item = pickle.load(tasks)
            try:
                message = pickle.dumps((function(*leading, item), None))
            except Exception as error:
                message = _pickled_failure(error)
            results.write(message)
            results.flush()


def _pickled_failure(error: Exception) -> bytes:
    if not isinstance(error, ArenaError | CheckFailed | InputError | OSError):
        error.add_note("In a worker process:\n" + "".join(traceback.format_tb(error.__traceback__)).rstrip())
    try:
        message = pickle.dumps((None, error))
        pickle.loads(message)
    except Exception:  # it does not survive pickling, so send its message in one of our own classes
        kinds = (kind for kind in (CheckFailed, InputError) if isinstance(error, kind))
        return pickle.dumps((None, next(kinds, ArenaError)(str(error))))
    return message
