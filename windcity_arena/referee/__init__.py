"""Plays one game: its seats and their processes, the clocks and the faults."""

from typing import TYPE_CHECKING

from windcity_arena.faces import lazy_face

if TYPE_CHECKING:
    from .inline import InlineSeat, is_plain_builtin
    from .isolation import ISOLATIONS, Isolation, choose_isolation, forks, memory_obstacle, sandbox_obstacle
    from .job import Job, Outcome, SeatReport, Usage
    from .people import HUMAN, watching
    from .play import ATTEMPTS, GameRunner, illegal, new_game, referee
    from .processes.programs import command_spec, environment, find_program, with_interpreter
    from .processes.protocol import CommandLines
    from .processes.runtimes import NODE
    from .processes.seats import CommandSeat, ProcessSeat
    from .seat import Seat
    from .terms import Terms
else:
    __getattr__, __dir__ = lazy_face(__name__)
