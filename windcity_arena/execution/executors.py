"""Where games are played: in this process, or in a pool of workers. The cluster is a third executor."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TypeVar

from windcity_arena.building import EntryRunner
from windcity_arena.execution.cores import default_workers
from windcity_arena.execution.pool import MAX_WORKERS, ProcessPool
from windcity_arena.referee import GameRunner, Isolation, Job, Outcome

Key = TypeVar("Key")
Item = TypeVar("Item")
Value = TypeVar("Value")


class Executor(ABC):
    @abstractmethod
    def play(self, jobs: Iterable[tuple[Key, Job]]) -> Iterator[tuple[Key, Outcome]]:
        """Outcomes as they finish. `jobs` is read only as far ahead as keeps every worker busy.

        The caller may stop early and call it again: it then gets only the outcomes of the new jobs.
        """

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
    """A process pool in which each worker has a game runner."""

    def __init__(self, isolation: Isolation, workers: int) -> None:
        # Pinned, since a referee and its bots take turns, and waking a process on one's own core is cheaper.
        self._pool = ProcessPool(workers, partial(EntryRunner, isolation), pin=True)

    def map(
        self, task: Callable[[GameRunner, Item], Value], items: Iterable[tuple[Key, Item]]
    ) -> Iterator[tuple[Key, Value]]:
        return self._pool.map_unordered(task, items)

    def close(self) -> None:
        self._pool.close()
