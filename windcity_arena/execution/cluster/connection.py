"""All that the organiser asks of Dask. The scheduler needs no arena: it gets only names and bytes."""

import asyncio
import concurrent.futures
import contextlib
import logging
import operator
import pkgutil
import re
import secrets
import warnings
from collections.abc import AsyncIterator, Callable, Iterator
from importlib import import_module
from typing import Any

from windcity_arena.base import ArenaError, InputError, Warn, printable, quote, shorten

_SECONDS_TO_CONNECT = 5
_SECONDS_OF_SILENCE = 30
_ADDRESS = re.compile(r"(?:(?:tcp|tls)://)?(?:[\w.-]+|\[[\w:.%]+\]):([0-9]{1,5})")


class WorkerLost(Exception):
    """A worker has gone or started afresh, with whatever it was doing."""


def read_address(typed: str) -> str:
    address = typed.strip().removesuffix("/").lower()
    match = _ADDRESS.fullmatch(address)
    if not match or not 0 < int(match[1]) < 2**16:
        raise InputError(
            f"--cluster: {quote(typed)} is not a scheduler's address. "
            "Give tcp://HOST:PORT or tls://HOST:PORT, as `dask scheduler` prints it."
        )
    return address


def require_dask() -> None:
    try:
        import_module("distributed")
    except ImportError as error:
        raise InputError(
            f"--cluster needs Dask, which cannot be imported ({error}). "
            'In a clone of the arena, run: pip install ".[cluster]"'
        ) from None


@contextlib.contextmanager
def dask_silenced() -> Iterator[None]:
    """Dask logs tracebacks for things that the arena either mends or explains itself."""
    # Some of Dask's inner loggers have handlers of their own.
    inner = [
        name for name in logging.root.manager.loggerDict if name.startswith(("distributed.", "tornado."))
    ]
    loggers = [logging.getLogger(name) for name in ("distributed", "tornado", *inner)]
    before = [(logger.handlers, logger.propagate) for logger in loggers]
    for logger in loggers:
        logger.handlers, logger.propagate = [logging.NullHandler()], False
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module=r"(distributed|tornado)\b")
            yield
    finally:
        for logger, settings in zip(loggers, before, strict=True):
            logger.handlers, logger.propagate = settings


def explain(error: BaseException) -> str:
    return printable(shorten(str(error).strip().rstrip(".") or type(error).__name__, 300))


@contextlib.asynccontextmanager
async def connected(address: str, warn: Warn) -> AsyncIterator["Scheduler"]:
    client = None
    try:
        try:
            async with asyncio.timeout(_SECONDS_TO_CONNECT + 1):
                mismatch = await _version_mismatch(address)
        except Exception as error:  # whatever listens there, Dask fails in another way
            raise InputError(_unreachable(address, error)) from None
        try:
            client = import_module("distributed").Client(
                address, asynchronous=True, set_as_default=False, timeout=_SECONDS_TO_CONNECT, name="windcity"
            )
            async with asyncio.timeout(_SECONDS_TO_CONNECT + 1):
                await client
        except Exception as error:
            raise InputError(f"--cluster: {mismatch}" if mismatch else _unreachable(address, error)) from None
        if mismatch:
            warn(f"The run may fail or stall: {mismatch}")
        yield Scheduler(client, address)
    finally:
        if client is not None:
            with contextlib.suppress(Exception):
                await asyncio.wait_for(client.close(), 1)


async def _version_mismatch(address: str) -> str | None:
    """Asked without a client, because a client of another version may not even manage to connect."""
    dask = import_module("distributed")
    arguments = dask.Security().get_connection_args("client")
    async with dask.rpc(address, connection_args=arguments, timeout=_SECONDS_TO_CONNECT) as scheduler:
        theirs = str((await scheduler.versions())["packages"]["distributed"])
    if theirs == dask.__version__:
        return None
    return (
        f"the scheduler at {address} has Dask {printable(shorten(theirs))}, and this machine has "
        f"{dask.__version__}. Install one version of `distributed` here, there and on the workers."
    )


def _unreachable(address: str, error: BaseException) -> str:
    causes = [error]
    while causes[-1].__cause__:
        causes.append(causes[-1].__cause__)
    cause = next((each for each in reversed(causes) if str(each)), None)
    why = getattr(cause, "strerror", None) or (explain(cause) if cause else "it does not answer as one")
    cure = (
        "that Dask's configuration here (`distributed.comm.tls`) names the cluster's CA and a client's "
        "certificate and key"
        if address.startswith("tls:")
        else "that it does not need tls://"
    )
    return (
        f"--cluster: cannot connect to a Dask scheduler at {address} ({why}). "
        f"Check that `dask scheduler` is running there, and {cure}."
    )


class Scheduler:
    def __init__(self, client: Any, address: str) -> None:
        self._client = client
        self.address = address

    async def threads(self) -> dict[str, int]:
        """Each worker's threads, by its address."""
        threads: dict[str, int] = await self._ask(self._client.nthreads)
        return threads

    async def names(self) -> dict[str, str]:
        identity = await self._ask(lambda: self._client.scheduler.identity())
        return {address: str(worker["name"]) for address, worker in identity["workers"].items()}

    async def _ask(self, question: Callable[[], Any]) -> Any:
        # A client that has lost its scheduler tries to connect again, to one that has forgotten our tasks.
        if self._client.status == "running":
            with contextlib.suppress(OSError):
                async with asyncio.timeout(_SECONDS_OF_SILENCE):
                    return await question()
        raise ArenaError(f"The connection to the scheduler at {self.address} is lost.")

    async def look_up(self, worker: str, name: str) -> Any:
        """The value of `module:name` on a worker, which need not have the arena."""
        return await self.call(worker, pkgutil.resolve_name, name)

    async def call(self, worker: str, function: Callable[..., Any], *arguments: Any) -> Any:
        """Runs something short on a worker at once, however busy its threads are."""
        with self._losses():
            return (await self._client.run(function, *arguments, workers=[worker]))[worker]

    @contextlib.asynccontextmanager
    async def task(self, worker: str, function: Callable[[bytes], Any], message: bytes) -> AsyncIterator[Any]:
        """Gives a task's result. Dask keeps the task until the block ends, or this client does."""
        key = f"windcity_{function.__name__}-{secrets.token_hex(16)}"
        by_name = pkgutil.resolve_name, f"{function.__module__}:{function.__name__}"
        with self._losses():
            graph = {key: (operator.call, by_name, message)}
            future = self._client.get(graph, key, workers=[worker], allow_other_workers=False, sync=False)
        try:
            with self._losses():
                result = await _result(future)
            yield result
        finally:
            future.release()

    @contextlib.contextmanager
    def _losses(self) -> Iterator[None]:
        killed = import_module("distributed").KilledWorker
        try:
            yield
        except Exception as error:
            if self._client.status != "running" or isinstance(
                error, (OSError, concurrent.futures.CancelledError, killed)
            ):
                raise WorkerLost(explain(error)) from None
            raise


async def _result(future: Any) -> Any:
    while True:
        try:
            return await future
        except asyncio.CancelledError:
            # Dask fetches several results together, so giving up on a lost worker's can cancel this one.
            task = asyncio.current_task()
            if task is None or task.cancelling():
                raise
            if future.cancelled():
                raise WorkerLost("its task was cancelled") from None
