"""A run's session on a Dask worker: a private folder for the entries, and a referee process for each thread.

Referees are processes, so that neither Dask's threads nor other people's tasks can hold one up, and they die
with the worker. Dask calls the public functions. Each returns a `WorkerAnswer` and never raises, so that the
worker logs no traceback.
"""

import asyncio
import os
import pickle
import queue
import shutil
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import Any

from windcity_arena.base import ArenaError, InputError
from windcity_arena.execution.cluster.file_transfer import Chunk, write_chunk
from windcity_arena.execution.cluster.requirements import check_requirements, inspect_worker
from windcity_arena.execution.cores import allowed_cores
from windcity_arena.execution.executors import Pool
from windcity_arena.referee import GameRunner, Isolation, Job, Outcome
from windcity_arena.version import __version__

LONGEST_BATCH = 0.5
"""Seconds after which a batch starts no more games, so that slow ones come back as they finish."""

_sessions: dict[str, "_Session"] = {}


@dataclass
class WorkerAnswer:
    value: Any = None
    refusal: str | None = None
    gone: bool = False
    """The worker has no such session: it is closing, or has started afresh."""


class _Session:
    def __init__(self, isolation: Isolation, worker: Any) -> None:
        # Dask removes a worker's own folder when it closes, and a killed one's when the next one starts.
        self.folder = Path(tempfile.mkdtemp(prefix="windcity-", dir=worker.local_directory)).resolve()
        self.name = self.folder.name
        self.closed = threading.Event()
        self._closing = threading.Lock()
        threads, cores = worker.state.nthreads, allowed_cores()
        # As in a local pool, a referee and its bots share one core if the worker has the whole machine.
        pinned = threads % len(cores) == 0 and hasattr(os, "sched_setaffinity")
        self._referees = [Pool(isolation, 1) for _ in range(threads)]
        self._free: queue.SimpleQueue[tuple[Pool, int | None]] = queue.SimpleQueue()
        for index, referee in enumerate(self._referees):
            self._free.put((referee, cores[index % len(cores)] if pinned else None))

    def in_referee(self, task: Callable[[GameRunner, Any], Any], item: Any) -> Any:
        referee, core = self._free.get()
        try:
            [(_, value)] = referee.map(_on_core, [(None, (core, task, item))])
            return value
        finally:
            self._free.put((referee, core))

    def close_after(self, worker: Any, key: str) -> None:
        """Dask forgets the task that opened the session when the organiser goes, even by `kill -9`."""
        while key in worker.state.tasks and worker.status.name not in ("closing", "closed", "failed"):
            if self.closed.wait(0.2):
                return
        self.close()

    def close(self) -> None:
        with self._closing:
            if not self.closed.is_set():
                self.closed.set()
                for referee in self._referees:
                    referee.close()
                shutil.rmtree(self.folder, ignore_errors=True)
                del _sessions[self.name]


def _in_session(name: str, action: Callable[[_Session], Any]) -> WorkerAnswer:
    session = _sessions.get(name)
    if session is None:
        return WorkerAnswer(gone=True)
    try:
        answer = WorkerAnswer(action(session))
    except (ArenaError, InputError) as error:
        answer = WorkerAnswer(refusal=str(error))
    except OSError as error:
        answer = _disk_trouble(error)
    # A game that ended while its files or processes were being taken away must not count.
    return WorkerAnswer(gone=True) if session.closed.is_set() else answer


def _disk_trouble(error: OSError) -> WorkerAnswer:
    return WorkerAnswer(refusal=f"it cannot keep the bots' files ({error}). Check its --local-directory.")


def open_session(message: bytes) -> WorkerAnswer:
    """Gives the session's name and the libraries that bots can import, if games can be played here."""
    dask, isolation = import_module("distributed"), pickle.loads(message)
    worker = dask.get_worker()
    try:
        session = _Session(isolation, worker)
    except OSError as error:
        return _disk_trouble(error)
    _sessions[session.name] = session
    threading.Thread(
        target=session.close_after, args=[worker, worker.get_current_task()], daemon=True
    ).start()
    answer = _in_session(
        session.name, lambda _: (session.name, session.in_referee(inspect_worker, (isolation, __version__)))
    )
    if answer.refusal:
        session.close()
    return answer


def check_bots(message: bytes) -> WorkerAnswer:
    """Refuses unless the worker meets these bots' `Requirements`."""
    name, requirements = pickle.loads(message)
    return _in_session(
        name, lambda session: session.in_referee(check_requirements, (requirements, session.folder))
    )


async def receive_chunk(name: str, chunk: Chunk) -> WorkerAnswer:
    return await asyncio.to_thread(_in_session, name, lambda session: write_chunk(chunk, session.folder))


def play_games(message: bytes) -> WorkerAnswer:
    """Gives the pickled outcomes of the first of the jobs, at least one, and the seconds that they took."""
    name, jobs = pickle.loads(message)
    return _in_session(name, lambda session: session.in_referee(_play, (session.folder, jobs)))


async def close_session(name: str) -> WorkerAnswer:
    return await asyncio.to_thread(_in_session, name, _Session.close)


def _on_core(runner: GameRunner, arguments: tuple[int | None, Callable[[GameRunner, Any], Any], Any]) -> Any:
    core, task, item = arguments
    if core is not None:
        os.sched_setaffinity(0, {core})
    return task(runner, item)


def _play(runner: GameRunner, arguments: tuple[Path, bytes]) -> tuple[bytes, float]:
    folder, pickled = arguments
    jobs: list[Job] = pickle.loads(pickled)
    outcomes: list[Outcome] = []
    start = time.monotonic()
    for job in jobs:
        bots = [
            replace(bot, source=str(folder / bot.source)) if bot.has_files else bot for bot in job.entrants
        ]
        outcomes.append(runner.play(replace(job, entrants=tuple(bots))))
        if time.monotonic() - start > LONGEST_BATCH:
            break
    return pickle.dumps(outcomes), time.monotonic() - start
