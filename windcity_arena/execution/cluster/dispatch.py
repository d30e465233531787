"""Shares games out among the workers as they come and go.

Each task is tied to one worker that has passed inspection, so Dask never moves a game to one that has not.
A lost worker's games go back into the queue here.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import Any

from windcity_arena.base import ArenaError, printable, shorten
from windcity_arena.execution.cluster.connection import Scheduler, WorkerLost, explain
from windcity_arena.execution.cluster.requirements import RunRequirements
from windcity_arena.execution.cluster.worker_link import UnreadableEntry, WorkerLink, linked
from windcity_arena.execution.cluster.worker_session import LONGEST_BATCH
from windcity_arena.referee import ATTEMPTS, Job, Outcome

MAX_BATCH = 64
_BATCH_SECONDS = LONGEST_BATCH / 2
_POLL_SECONDS = 0.25


class Ready:
    """A worker has been admitted, or there is none to inspect."""


Update = Ready | str | list[tuple[Any, Outcome]]
"""A text is a warning, and a list holds finished games by their keys."""


class Dispatcher:
    """Another thread may read `capacity`. All else belongs to the event loop."""

    def __init__(self, requirements: RunRequirements, notify: Callable[[Update], None]) -> None:
        self.capacity = 1
        """How many unfinished games keep every worker busy."""
        self._requirements = requirements
        self._notify = notify
        self._queue: deque[tuple[Any, Job]] = deque()
        self._changed = asyncio.Event()
        self._game_seconds = LONGEST_BATCH
        self._threads = 0
        self._serving: dict[str, asyncio.Task[None]] = {}
        self._names: dict[str, str] = {}
        self._refused: set[str] = set()
        self._may_return = False
        """Whether a worker was lost that had not been refused, so that waiting for it makes sense."""
        self._waiting = False

    def add(self, games: list[tuple[Any, Job]]) -> None:
        self._queue.extend(games)
        self._changed.set()

    def drop(self, unwanted: Callable[[Any], bool]) -> None:
        """Forgets the queued games whose keys are `unwanted`."""
        self._queue = deque(game for game in self._queue if not unwanted(game[0]))

    async def run(self, scheduler: Scheduler) -> None:
        """Goes on until it is cancelled, or raises `ArenaError`."""
        try:
            while True:
                await self._poll_workers(scheduler)
                await asyncio.sleep(_POLL_SECONDS)
        finally:
            for task in self._serving.values():
                task.cancel()
            await asyncio.gather(*self._serving.values(), return_exceptions=True)

    async def _poll_workers(self, scheduler: Scheduler) -> None:
        present = await scheduler.threads()
        for worker, task in list(self._serving.items()):
            if task.done():
                task.result()
            if worker not in present:
                self._dismiss(worker)
        if new := [worker for worker in present if worker not in self._serving]:
            names = await scheduler.names()
            for worker in new:
                name = names.get(worker, worker)
                self._names[worker] = printable(worker if name == worker else f"{shorten(name)} ({worker})")
                self._serving[worker] = asyncio.create_task(self._serve(scheduler, worker, present[worker]))
        idle = self._refused.issuperset(present)
        if idle and present and not self._may_return:
            names_refused = shorten(", ".join(sorted(self._names.values())), 300)
            raise ArenaError(f"Every worker of {scheduler.address} is refused: {names_refused}.")
        if idle and not self._waiting:
            self._notify(
                f"The scheduler has no workers{' that can play' if present else ''}, so the run waits. "
                f"Start one with `dask worker {scheduler.address}`, or press Ctrl-C."
            )
            self._notify(Ready())
        self._waiting = idle

    def _dismiss(self, worker: str) -> None:
        self._serving.pop(worker).cancel()
        name = self._names.pop(worker)
        if worker in self._refused:
            self._refused.remove(worker)
        else:
            self._may_return = True
            self._notify(f"The worker {name} has gone. Its unfinished games are played again.")

    async def _serve(self, scheduler: Scheduler, worker: str, threads: int) -> None:
        """Keeps a worker busy until it is refused. If it has really gone, the next poll cancels this."""
        losses = 0

        def succeeded() -> None:
            nonlocal losses
            losses = 0

        while True:
            try:
                async with linked(scheduler, worker, self._requirements) as link:
                    await self._keep_busy(link, threads, succeeded)
            except UnreadableEntry as error:
                raise ArenaError(str(error)) from None
            except WorkerLost as error:
                losses += 1
                reason = f"it is listed but keeps failing ({error}). Check that the scheduler can reach it."
                if losses < ATTEMPTS:
                    await asyncio.sleep(4 * _POLL_SECONDS)
                    continue
                self._may_return = True  # it may only be slow to shut down
            except ArenaError as error:
                reason = printable(str(error))
            except Exception as error:  # a worker that is set up strangely must not end the run
                reason = f"it failed with {type(error).__name__} ({explain(error)}). Look at its log."
            self._refused.add(worker)
            self._notify(f"The worker {self._names[worker]} is refused: {reason}")
            return

    async def _keep_busy(self, link: WorkerLink, threads: int, succeeded: Callable[[], None]) -> None:
        self._threads += threads
        self._update_capacity()
        self._notify(Ready())
        try:
            async with asyncio.TaskGroup() as lanes:
                for prefetch in [False, True] * threads:
                    lanes.create_task(self._feed(link, prefetch, succeeded))
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None
        finally:
            self._threads -= threads

    async def _feed(self, link: WorkerLink, prefetch: bool, succeeded: Callable[[], None]) -> None:
        """Keeps one task under way. With `prefetch` it queues on the worker, to hide a round trip."""
        while True:
            # Waiting behind another game pays only while games are short and other threads have plenty.
            while not self._queue or (
                prefetch and (self._batch_size() == 1 or len(self._queue) < self._threads)
            ):
                self._changed.clear()
                await self._changed.wait()
            size = min(self._batch_size(), -(-len(self._queue) // self._threads))
            games = [self._queue.popleft() for _ in range(size)]
            outcomes: list[Outcome] = []
            try:
                outcomes, seconds = await link.play([job for _, job in games])
            finally:
                self._queue.extendleft(reversed(games[len(outcomes) :]))
                self._changed.set()
            self._game_seconds += (seconds / len(outcomes) - self._game_seconds) / 2
            self._update_capacity()
            succeeded()
            self._notify([(key, outcome) for (key, _), outcome in zip(games, outcomes, strict=False)])

    def _batch_size(self) -> int:
        """Short games travel together, since a task costs Dask about as much as one of them."""
        return max(1, int(_BATCH_SECONDS / max(self._game_seconds, _BATCH_SECONDS / MAX_BATCH)))

    def _update_capacity(self) -> None:
        self.capacity = 3 * self._threads * self._batch_size()
