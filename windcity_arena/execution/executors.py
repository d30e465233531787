"""Where games are played: in this process, or in a pool of workers. The cluster is a third executor."""

import contextlib
import json
import os
import pickle
import queue
import subprocess
import sys
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from windcity_arena.entries.runner import EntryRunner
from windcity_arena.execution.cores import allowed_cores, default_workers
from windcity_arena.inputs.errors import ArenaError
from windcity_arena.referee.game_runner import ATTEMPTS, GameRunner
from windcity_arena.referee.isolation import Isolation
from windcity_arena.referee.job import Job, Outcome

Key = TypeVar("Key")
Item = TypeVar("Item")
Value = TypeVar("Value")

MAX_WORKERS = 256

# Not multiprocessing: it would run the caller's script again in each worker, or fork its secrets and threads.
_WORKER = (
    "import json, sys; sys.path[:], arguments = json.loads(sys.argv[1]); "
    "from windcity_arena.execution.worker import main; main(*arguments)"
)


class Executor(ABC):
    @abstractmethod
    def play(self, jobs: Iterable[tuple[Key, Job]]) -> Iterator[tuple[Key, Outcome]]:
        """Outcomes as they finish. `jobs` is read only as far ahead as keeps every worker busy."""

    @abstractmethod
    def close(self) -> None:
        """Abandons any games under way, and leaves no process behind."""


class LocalExecutor(Executor):
    @abstractmethod
    def map(
        self, task: Callable[[GameRunner, Item], Value], items: Iterable[tuple[Key, Item]]
    ) -> Iterator[tuple[Key, Value]]:
        """Like `play`, for any importable function of a runner and an item."""

    def play(self, jobs: Iterable[tuple[Key, Job]]) -> Iterator[tuple[Key, Outcome]]:
        return self.map(GameRunner.play, jobs)


def local_executor(isolation: Isolation, workers: int | None) -> LocalExecutor:
    workers = min(workers or default_workers(), MAX_WORKERS)
    return InProcess(isolation) if workers == 1 else Pool(isolation, workers)


class InProcess(LocalExecutor):
    def __init__(self, isolation: Isolation) -> None:
        self._runner = EntryRunner(isolation)

    def map(
        self, task: Callable[[GameRunner, Item], Value], items: Iterable[tuple[Key, Item]]
    ) -> Iterator[tuple[Key, Value]]:
        return ((key, task(self._runner, item)) for key, item in items)

    def close(self) -> None:
        self._runner.close()


class Pool(LocalExecutor):
    """Each worker has a thread that feeds it from one shared queue, so a slow game holds up no other."""

    def __init__(self, isolation: Isolation, workers: int) -> None:
        self._isolation = isolation
        self._size = workers
        self._tasks: queue.SimpleQueue[tuple[Any, bytes] | None] = queue.SimpleQueue()
        self._done: queue.SimpleQueue[tuple[Any, Any, BaseException | None]] = queue.SimpleQueue()
        self._threads: list[threading.Thread] = []
        self._processes: set[subprocess.Popen[bytes]] = set()
        self._lock = threading.Lock()
        self._closed = False

    def map(
        self, task: Callable[[GameRunner, Item], Value], items: Iterable[tuple[Key, Item]]
    ) -> Iterator[tuple[Key, Value]]:
        waiting = 0
        for key, item in items:
            self._tasks.put((key, pickle.dumps((task, item))))
            waiting += 1
            if len(self._threads) < min(waiting, self._size):
                self._threads.append(
                    threading.Thread(target=self._feed, args=[len(self._threads)], daemon=True)
                )
                self._threads[-1].start()
            while waiting >= 3 * self._size or not self._done.empty():
                waiting -= 1
                yield self._next_done()
        for _ in range(waiting):
            yield self._next_done()

    def _next_done(self) -> tuple[Any, Any]:
        key, value, error = self._done.get()
        if error is not None:
            raise error
        return key, value

    def _feed(self, index: int) -> None:
        worker = None
        while task := self._tasks.get():
            key, message = task
            reply: tuple[Any, BaseException | None] = (
                None,
                ArenaError("A worker process died again and again."),
            )
            for _ in range(ATTEMPTS):
                try:
                    worker = worker or self._start(index)
                    assert worker.stdin is not None
                    assert worker.stdout is not None
                    worker.stdin.write(message)
                    worker.stdin.flush()
                    reply = pickle.load(worker.stdout)
                    break
                except (OSError, EOFError, pickle.UnpicklingError):
                    self._stop(worker)
                    worker = None
                except Exception as error:
                    reply = None, error
                    break
            self._done.put((key, *reply))
        self._stop(worker)

    def _start(self, index: int) -> "subprocess.Popen[bytes]":
        # A referee and its bots take turns, and waking a process on the same core is much cheaper.
        cores = allowed_cores()
        core = cores[index % len(cores)] if self._size % len(cores) == 0 else None
        arguments = json.dumps(
            [[os.path.abspath(entry) for entry in sys.path], [self._isolation, os.getpid(), core]]
        )
        with self._lock:
            if self._closed:
                raise ArenaError("The pool is closed.")
            worker = subprocess.Popen(
                [sys.executable, "-P", "-c", _WORKER, arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,
            )
            self._processes.add(worker)
        return worker

    def _stop(self, worker: "subprocess.Popen[bytes] | None") -> None:
        if worker is not None:
            with contextlib.suppress(OSError), worker:
                worker.terminate()
            with self._lock:
                self._processes.discard(worker)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._processes:
                worker.terminate()
        for _ in self._threads:
            self._tasks.put(None)
        for thread in self._threads:
            thread.join(5)
            with self._lock:
                for worker in self._processes if thread.is_alive() else ():
                    worker.kill()  # a bot without isolation has kept it from winding up
        self._done.put((None, None, ArenaError("The pool is closed.")))  # another thread may be in `map`
