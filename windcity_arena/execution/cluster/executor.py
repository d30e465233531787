"""The cluster as an `Executor`. Dask's client lives on a thread of its own, which the caller never meets."""

import asyncio
import contextlib
import queue
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from windcity_arena.base import ArenaError, Entrant, InputError, Warn
from windcity_arena.execution.cluster.connection import connected, dask_silenced, read_address, require_dask
from windcity_arena.execution.cluster.dispatch import Dispatcher, Ready, Update
from windcity_arena.execution.cluster.requirements import RunRequirements
from windcity_arena.execution.executors import Executor, Key
from windcity_arena.referee import Isolation, Job, Outcome

_SECONDS_TO_CLOSE = 5


class ClusterExecutor(Executor):
    """Raises `InputError` if there is no scheduler at `address`, or if all its workers are refused.

    Workers are checked for `entrants` before any game, and for other bots when a job first seats them.
    """

    def __init__(self, address: str, isolation: Isolation, entrants: Sequence[Entrant], warn: Warn) -> None:
        if isolation == "none":
            raise InputError(
                "Isolation `none` runs bots in this process, so it cannot be used with --cluster. "
                "Set `isolation` to `sandbox` or `process`, or leave out --cluster."
            )
        address = read_address(address)
        require_dask()
        self._warn = warn
        self._updates: queue.SimpleQueue[Update | BaseException] = queue.SimpleQueue()
        self._dispatcher = Dispatcher(RunRequirements(isolation, entrants), self._updates.put)
        self._loop = asyncio.new_event_loop()
        self._loop.set_exception_handler(lambda *_: None)  # Dask abandons tasks when a connection breaks
        self._task = self._loop.create_task(self._dispatch(address))
        self._thread = threading.Thread(target=self._run_loop, daemon=True)
        self._exits = contextlib.ExitStack()
        self._exits.enter_context(dask_silenced())
        self._thread.start()
        self._exits.callback(self._stop)
        try:
            while not isinstance(self._next_update(), Ready):
                pass
        except BaseException as error:
            self.close()
            if isinstance(error, ArenaError):  # nothing has begun, so there is nothing to resume
                raise InputError(str(error)) from None
            raise

    async def _dispatch(self, address: str) -> None:
        try:
            async with connected(address, self._updates.put) as scheduler:
                try:
                    await self._dispatcher.run(scheduler)
                except ArenaError as error:
                    self._updates.put(error)  # before hanging up, which can take a while
        except Exception as error:
            self._updates.put(error)

    def _run_loop(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(asyncio.wait([self._task]))

    def _next_update(self) -> Update:
        update = self._updates.get()
        if isinstance(update, BaseException):
            self._updates.put(update)  # so that asking again fails again, and does not wait for ever
            raise update
        if isinstance(update, str):
            self._warn(update)
        elif isinstance(update, list):
            for (finished, key), outcome in update:
                finished.append((key, outcome))
        return update

    def play(self, jobs: Iterable[tuple[Key, Job]]) -> Iterator[tuple[Key, Outcome]]:
        unread = iter(jobs)
        # Each game's key holds this call's own queue, so that no other call can be given its outcome.
        finished: deque[tuple[Key, Outcome]] = deque()
        waiting = 0
        try:
            while True:
                room = max(0, self._dispatcher.capacity - waiting)
                if more := [((finished, key), job) for key, job in islice(unread, room)]:
                    waiting += len(more)
                    self._in_loop(self._dispatcher.add, more)
                if not waiting:
                    return
                if not finished:
                    self._next_update()
                while finished:
                    waiting -= 1
                    yield finished.popleft()
        finally:
            if waiting:
                self._in_loop(self._dispatcher.drop, lambda key: key[0] is finished)

    def _in_loop(self, function: Callable[..., object], *arguments: object) -> None:
        with contextlib.suppress(RuntimeError):  # the loop has ended, and the last update says why
            self._loop.call_soon_threadsafe(function, *arguments)

    def _stop(self) -> None:
        self._in_loop(self._task.cancel)
        self._thread.join(_SECONDS_TO_CLOSE)
        self._updates.put(ArenaError("The connection to the cluster is closed."))

    def close(self) -> None:
        self._exits.close()
