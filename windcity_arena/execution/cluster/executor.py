"""The cluster as an `Executor`. Dask's client lives on a thread of its own, which the caller never meets."""

import asyncio
import contextlib
import queue
import threading
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from windcity_arena.execution.cluster.connection import connected, hushed, read_address, require_dask
from windcity_arena.execution.cluster.dispatch import Dispatcher, News, Ready
from windcity_arena.execution.cluster.requirements import Needs
from windcity_arena.execution.executors import Executor, Key
from windcity_arena.inputs.errors import ArenaError, InputError, Warn
from windcity_arena.records.entrant import Entrant
from windcity_arena.referee.isolation import Isolation
from windcity_arena.referee.job import Job, Outcome

_SECONDS_TO_CLOSE = 5


class ClusterExecutor(Executor):
    """Raises `InputError` if there is no scheduler at `address`, or if all its workers are refused."""

    def __init__(self, address: str, isolation: Isolation, entrants: Sequence[Entrant], warn: Warn) -> None:
        if isolation == "none":
            raise InputError(
                "Isolation `none` runs bots in this process, so it cannot be used with --cluster. "
                "Set `isolation` to `sandbox` or `process`, or leave out --cluster."
            )
        address = read_address(address)
        require_dask()
        self._warn = warn
        self._news: queue.SimpleQueue[News | BaseException] = queue.SimpleQueue()
        self._dispatcher = Dispatcher(Needs.of(isolation, entrants), self._news.put)
        self._loop = asyncio.new_event_loop()
        self._loop.set_exception_handler(lambda *_: None)  # Dask abandons tasks when a connection breaks
        self._task = self._loop.create_task(self._dispatch(address))
        self._thread = threading.Thread(target=self._run_loop, daemon=True)
        self._exits = contextlib.ExitStack()
        self._exits.enter_context(hushed())
        self._thread.start()
        self._exits.callback(self._stop)
        try:
            while not isinstance(self._hear(), Ready):
                pass
        except BaseException as error:
            self.close()
            if isinstance(error, ArenaError):  # nothing has begun, so there is nothing to resume
                raise InputError(str(error)) from None
            raise

    async def _dispatch(self, address: str) -> None:
        try:
            async with connected(address) as scheduler:
                try:
                    await self._dispatcher.run(scheduler)
                except ArenaError as error:
                    self._news.put(error)  # before hanging up, which can take a while
        except Exception as error:
            self._news.put(error)

    def _run_loop(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(asyncio.wait([self._task]))

    def _hear(self) -> News:
        news = self._news.get()
        if isinstance(news, BaseException):
            self._news.put(news)  # so that asking again fails again, and does not wait for ever
            raise news
        if isinstance(news, str):
            self._warn(news)
        return news

    def play(self, jobs: Iterable[tuple[Key, Job]]) -> Iterator[tuple[Key, Outcome]]:
        unread = iter(jobs)
        waiting = 0
        while True:
            more: list[tuple[Any, Job]] = []
            while waiting < self._dispatcher.appetite and (job := next(unread, None)):
                more.append(job)
                waiting += 1
            if not waiting:
                return
            if more:
                with contextlib.suppress(RuntimeError):  # the loop has ended, and the news says why
                    self._loop.call_soon_threadsafe(self._dispatcher.add, more)
            if isinstance(finished := self._hear(), list):
                waiting -= len(finished)
                yield from finished

    def _stop(self) -> None:
        with contextlib.suppress(RuntimeError):  # the loop has ended already
            self._loop.call_soon_threadsafe(self._task.cancel)
        self._thread.join(_SECONDS_TO_CLOSE)
        self._news.put(ArenaError("The connection to the cluster is closed."))

    def close(self) -> None:
        self._exits.close()
