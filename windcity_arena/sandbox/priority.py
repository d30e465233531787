"""Makes `nice` hold for processes that start a session of their own.

With Linux's autogroup, each session gets an equal share of the CPU, and niceness counts only inside one. So a
new session has to be given the niceness of the process that starts it.
"""

import os
import sys
import time

_TRIES = 5
_PAUSE = 0.11  # Linux takes one such change in 0.1 s, from all users together


def pass_on_niceness(pid: int | str = "self") -> None:
    """`pid` has just started a session. If its niceness cannot be set, it only runs at the usual priority."""
    if sys.platform != "linux" or (niceness := os.nice(0)) <= 0:
        return
    for _ in range(_TRIES):
        try:
            with open(f"/proc/{pid}/autogroup", "w") as file:
                file.write(str(niceness))
        except BlockingIOError:
            time.sleep(_PAUSE)
        except OSError:
            return
        else:
            return
