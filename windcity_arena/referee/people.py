"""What the referee does while a person thinks."""

import contextlib
import threading
from collections.abc import Iterable, Iterator

from windcity_arena.base import ArenaError, Entrant
from windcity_arena.referee.processes.seats import ProcessSeat
from windcity_arena.referee.processes.watch import TICK
from windcity_arena.referee.seat import Seat

HUMAN = Entrant("human", "builtin", "")
"""Stands in a job for a seat that a person takes."""


@contextlib.contextmanager
def watching(seats: Iterable[Seat]) -> Iterator[None]:
    """Holds the bots to their limits while this thread waits for a person, since their threads can run on."""
    watches = [seat.watch for seat in seats if isinstance(seat, ProcessSeat)]
    answered = threading.Event()

    def look() -> None:
        with contextlib.suppress(ArenaError):  # the referee meets it again as it goes on
            while watches and not answered.wait(TICK):
                for watch in watches:
                    watch.look_in()

    with contextlib.ExitStack() as stack:
        for watch in watches:
            stack.enter_context(watch.excused())
        thread = threading.Thread(target=look, daemon=True)
        thread.start()
        try:
            yield
        finally:
            answered.set()
            thread.join()
