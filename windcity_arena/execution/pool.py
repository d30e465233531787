"""The one pool of worker processes, for games, audits and the site alike.

Workers are fresh interpreters on pipes. `multiprocessing` would either run the caller's script again in each
worker, or fork the caller's secrets and threads. In the caller, each worker has a thread that feeds it from
one shared queue, so a slow task holds up no other.
"""

import contextlib
import itertools
import json
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Generator, Iterable
from contextlib import AbstractContextManager
from typing import Any, Self, TypeVar

from windcity_arena.base import ArenaError
from windcity_arena.execution.cores import allowed_cores, default_workers
from windcity_arena.sandbox import pass_on_niceness

Key = TypeVar("Key")
Item = TypeVar("Item")
Value = TypeVar("Value")

MAX_WORKERS = 256
_ATTEMPTS = 3
_TASKS_PER_WORKER = 3
_SECONDS_TO_EXIT = 5
_CLOSED = "The pool is closed."
_START_WORKER = (
    "import json, sys; sys.path[:], arguments = json.loads(sys.argv[1]); "
    "from windcity_arena.execution.worker import main; main(*arguments)"
)


def parallel_map(
    function: Callable[[Item], Value], items: Iterable[Item], workers: int | None = None
) -> Generator[Value, None, None]:
    """`ProcessPool.map` on a pool of its own, or in this process for one worker. Close it to stop early."""
    workers = workers or default_workers()
    if workers == 1:
        yield from map(function, items)
    else:
        with ProcessPool(workers) as pool:
            yield from pool.map(function, items)


class _Call:
    """One call of `map`. It has its own queue of results, so an abandoned call cannot disturb the next."""

    def __init__(self) -> None:
        self.results: queue.SimpleQueue[tuple[Any, Any, BaseException | None]] = queue.SimpleQueue()
        self.abandoned = False


class ProcessPool:
    """Runs importable functions in up to `workers` processes, which start when they are first needed.

    Functions, items and results travel by pickle. A task whose worker dies is tried again, so it must be safe
    to repeat. With `resource`, each worker enters `resource()` once, and tasks are `function(entered, item)`.
    With `pin`, each worker keeps to one core, if the workers divide evenly among the cores.
    """

    def __init__(
        self,
        workers: int,
        resource: Callable[[], AbstractContextManager[Any]] | None = None,
        pin: bool = False,
    ) -> None:
        self._size = min(workers, MAX_WORKERS)
        self._greeting = pickle.dumps(resource)
        self._pin = pin
        self._tasks: queue.SimpleQueue[tuple[_Call, Any, bytes] | None] = queue.SimpleQueue()
        self._threads: list[threading.Thread] = []
        self._processes: set[subprocess.Popen[bytes]] = set()
        self._calls: set[_Call] = set()
        self._lock = threading.Lock()
        self._closed = False

    def map(self, function: Callable[..., Value], items: Iterable[Any]) -> Generator[Value, None, None]:
        """The results in the order of `items`, which is read at most three items a worker ahead of them.

        A task's exception is raised in its turn, so the first error is the same for any number of workers.
        """
        unread = enumerate(items)
        early: dict[int, tuple[Value, BaseException | None]] = {}
        with self._call() as call:
            submitted = 0
            for wanted in itertools.count():
                room = wanted + _TASKS_PER_WORKER * self._size - submitted
                for index, item in itertools.islice(unread, room):
                    submitted += 1
                    self._submit(call, index, function, item, submitted - wanted)
                if wanted == submitted:
                    return
                while wanted not in early:
                    index, value, error = call.results.get()
                    early[wanted if index is None else index] = value, error
                yield _returned(*early.pop(wanted))

    def map_unordered(
        self, function: Callable[..., Value], items: Iterable[tuple[Key, Any]]
    ) -> Generator[tuple[Key, Value], None, None]:
        """For each `(key, item)`, `(key, result)` as soon as it is finished. Keys stay in this process."""
        with self._call() as call:

            def next_finished() -> tuple[Key, Value]:
                key, value, error = call.results.get()
                return key, _returned(value, error)

            waiting = 0
            for key, item in items:
                waiting += 1
                self._submit(call, key, function, item, waiting)
                while waiting >= _TASKS_PER_WORKER * self._size or not call.results.empty():
                    waiting -= 1
                    yield next_finished()
            for _ in range(waiting):
                yield next_finished()

    @contextlib.contextmanager
    def _call(self) -> Generator[_Call, None, None]:
        call = _Call()
        self._calls.add(call)
        try:
            yield call
        finally:  # without the lock: the garbage collector may get here while this thread holds it
            call.abandoned = True
            self._calls.discard(call)

    def _submit(self, call: _Call, key: Any, function: Callable[..., Any], item: Any, waiting: int) -> None:
        message = pickle.dumps((function, item))
        with self._lock:
            if self._closed:
                raise ArenaError(_CLOSED)
            if len(self._threads) < min(waiting, self._size):
                thread = threading.Thread(target=self._feed, args=[len(self._threads)], daemon=True)
                try:
                    thread.start()
                except RuntimeError as error:
                    raise _cannot_start(error) from None
                self._threads.append(thread)
            self._tasks.put((call, key, message))

    def _feed(self, index: int) -> None:
        worker = None
        while task := self._tasks.get():
            call, key, message = task
            if call.abandoned:
                continue
            result: tuple[Any, BaseException | None]
            result = None, ArenaError(f"A worker process died {_ATTEMPTS} times on the same task.")
            for _ in range(_ATTEMPTS):
                try:
                    greeting = b"" if worker else self._greeting
                    worker = worker or self._start(index)
                    result = _exchange(worker, greeting + message)
                    break
                except Exception as error:
                    self._stop(worker)
                    worker = None
                    if not isinstance(error, OSError | EOFError | pickle.UnpicklingError):
                        result = None, error
                        break
            call.results.put((key, *result))
        self._stop(worker)

    def _start(self, index: int) -> "subprocess.Popen[bytes]":
        cores = allowed_cores()
        core = cores[index % len(cores)] if self._pin and self._size % len(cores) == 0 else None
        arguments = json.dumps([[os.path.abspath(entry) for entry in sys.path], [os.getpid(), core]])
        with self._lock:
            if self._closed:
                raise ArenaError(_CLOSED)
            try:
                # -P, because the current folder may be a stranger's and must not be imported from.
                worker = subprocess.Popen(
                    [sys.executable, "-P", "-c", _START_WORKER, arguments],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    start_new_session=True,
                )
            except OSError as error:
                raise _cannot_start(error.strerror) from None
            self._processes.add(worker)
        pass_on_niceness(worker.pid)
        return worker

    def _stop(self, worker: "subprocess.Popen[bytes] | None") -> None:
        if worker is not None:
            with contextlib.suppress(OSError), worker:
                worker.terminate()
            with self._lock:
                self._processes.discard(worker)

    def close(self) -> None:
        """Abandons the tasks under way, and leaves no process behind. Any thread may call it."""
        with self._lock:
            self._closed = True
            for worker in self._processes:
                worker.terminate()
        for _ in self._threads:
            self._tasks.put(None)
        for thread in self._threads:
            thread.join(_SECONDS_TO_EXIT)
            with self._lock:
                for worker in self._processes if thread.is_alive() else ():
                    worker.kill()  # a bot without isolation has kept it from exiting
        for call in list(self._calls):  # another thread may be waiting in `map`
            call.results.put((None, None, ArenaError(_CLOSED)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _exchange(worker: "subprocess.Popen[bytes]", message: bytes) -> tuple[Any, BaseException | None]:
    assert worker.stdin is not None
    assert worker.stdout is not None
    worker.stdin.write(message)
    worker.stdin.flush()
    result: tuple[Any, BaseException | None] = pickle.load(worker.stdout)
    return result


def _returned(value: Value, error: BaseException | None) -> Value:
    if error is not None:
        raise error
    return value


def _cannot_start(cause: object) -> ArenaError:
    return ArenaError(
        f"A worker process could not be started ({cause}). Use fewer --workers, or raise the `ulimit`."
    )
