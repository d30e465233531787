"""Spreads the reading of logs over processes.

They are fresh interpreters on pipes, so a caller needs no `__main__` guard, and they end when their pipe
closes, however the parent dies. They write no files.
"""

import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import ExitStack, suppress

from windcity_arena.report.site.replays import Batch, Order, read_batch

# Each costs about 20 MB, and takes as long to start as a few hundred logs take to read.
MAX_WORKERS = 4
GAMES_PER_WORKER = 500

_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


def read_batches(batches: Iterator[list[Order]], games: int, workers: int) -> Generator[Batch, None, None]:
    """`read_batch` of each, in order. Close it to end the processes early."""
    workers = min(workers, MAX_WORKERS, games // GAMES_PER_WORKER)
    if workers < 2:
        yield from map(read_batch, batches)
        return
    with ExitStack() as stack:
        busy: deque[_Worker] = deque()
        for orders in batches:
            if len(busy) < workers:
                worker, done = _Worker(), None
                stack.callback(worker.close)
            else:
                worker = busy.popleft()
                done = worker.collect()
            worker.give(orders)
            busy.append(worker)
            if done is not None:
                yield done
        for worker in busy:
            yield worker.collect()


class _Worker:
    def __init__(self) -> None:
        self._orders: list[Order] = []
        # -P, because the current folder may be a stranger's and must not be imported from.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        assert self._process.stdin is not None
        assert self._process.stdout is not None
        self._to, self._from = self._process.stdin, self._process.stdout

    def give(self, orders: list[Order]) -> None:
        self._orders = orders
        with suppress(OSError):
            pickle.dump(orders, self._to)
            self._to.flush()

    def collect(self) -> Batch:
        """If the process has failed, the work is done here, where a damaged log raises its own error."""
        try:
            batch: Batch = pickle.load(self._from)
        except (EOFError, pickle.UnpicklingError):
            self._process.kill()
        else:
            return batch
        return read_batch(self._orders)

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._from.close()
        with suppress(OSError):
            self._to.close()


def serve() -> None:
    with suppress(EOFError):
        while True:
            pickle.dump(read_batch(pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
            sys.stdout.buffer.flush()
