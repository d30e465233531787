"""Which isolation this machine can give."""

import os
import sys
from typing import Literal

from windcity_arena.base import InputError, Warn

Isolation = Literal["sandbox", "process", "none"]
ISOLATIONS = ("auto", "sandbox", "process", "none")


def forks() -> bool:
    """Whether seats are forked from a launcher. WINDCITY_LAUNCH=fresh picks the way of other systems."""
    return sys.platform == "linux" and os.environ.get("WINDCITY_LAUNCH", "").strip().lower() != "fresh"


def sandbox_obstacle() -> str | None:
    """Why there is no sandbox here, with the cure; None if there is one."""
    if sys.platform != "linux":
        return "it needs Linux. Run strangers' bots on a Linux machine or virtual machine"
    if not forks():
        return "WINDCITY_LAUNCH=fresh turns it off. Unset that variable"
    from windcity_arena.sandbox import kernel_obstacle

    return kernel_obstacle() or memory_obstacle()


def memory_obstacle() -> str | None:
    """Why a bot's memory cannot be measured here, with the cure; None if it can."""
    if not forks():
        return None
    from windcity_arena.sandbox import peak_memory

    return None if peak_memory(os.getpid()) else "/proc does not show a bot's memory. Mount the real /proc"


def choose_isolation(asked: str, warn: Warn) -> Isolation:
    """What will be in force when a config or a flag asks for `asked`."""
    if asked == "none":
        return "none"
    if asked == "process":
        if obstacle := memory_obstacle():
            warn(f"The memory limit is not enforced here: {obstacle}.")
        return "process"
    obstacle = sandbox_obstacle()
    if obstacle is None:
        return "sandbox"
    if asked == "sandbox":
        raise InputError(
            f"There is no sandbox here: {obstacle}. For bots that you trust, use isolation `process`."
        )
    warn(f"There is no sandbox here: {obstacle}. Bots get their own processes, but can do all that you can.")
    return "process"
