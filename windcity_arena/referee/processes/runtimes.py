"""Tells a bot's process how much memory it has.

The limit is kept from outside, so a runtime would otherwise size its heap by the whole machine, and let
garbage alone grow past the limit. And the system's usual 8 MB of stack would be a second, unstated limit.
"""

from pathlib import Path

from windcity_arena.base import MB, Entrant, Fault, Limits
from windcity_arena.referee.processes.child import ChildSpec

NODE = ("node", "nodejs")
_LARGEST_STACK = 1024 * MB  # each thread reserves as much, and the JVM allows no more
_HEAP_IS_FULL = ("java.lang.OutOfMemoryError", "JavaScript heap out of memory")


def within_limits(spec: ChildSpec, entrant: Entrant, limits: Limits) -> ChildSpec:
    """The flags come before the command's own, which therefore overrule them. Edition 1 gets none."""
    if entrant.edition == 1:
        return spec
    memory = limits.memory
    # Somewhat over the limit, so that endless recursion is a `memory` fault and no bare SIGSEGV.
    spec = spec._replace(stack=min(memory * 5 // 4 + 32 * MB, _LARGEST_STACK))
    if not spec.command:
        return spec
    program, *arguments = spec.command
    # Java and Node end endless recursion with a traceback. To make that, Java needs several times the stack.
    stack_kb = max(min(memory, _LARGEST_STACK) // 8, MB) // 1024
    flags = []
    if Path(program).stem == "java":
        flags = [f"-Xmx{_heap_mb(memory, besides=64)}m", f"-Xss{stack_kb}k"]
    elif Path(program).stem in NODE:
        heap = _heap_mb(memory, besides=96)
        young = max(min(heap // 16, 16), 1)
        flags = [f"--max-old-space-size={heap}", f"--max-semi-space-size={young}", f"--stack-size={stack_kb}"]
    for_go = "GOMEMLIMIT", f"{_heap_mb(memory, besides=16)}MiB"
    return spec._replace(command=(program, *flags, *arguments), environment=(for_go, *spec.environment))


def _heap_mb(memory: int, besides: int) -> int:
    """`besides` is the MB that the runtime needs outside its heap. A tenth is left for its collector."""
    return max(memory // MB * 9 // 10 - besides, memory // MB // 3, 16)


def with_full_heap(fault: Fault, printed: str) -> Fault:
    """A runtime ends itself when its heap is full. That is a `memory` fault, and no crash."""
    if fault.reason != "crash" or not any(words in printed for words in _HEAP_IS_FULL):
        return fault
    detail = f"its heap is full. The heap gets most of `memory`, so keep less data.\n{fault.detail}"
    return Fault("memory", detail, "memory", fault.in_start_up)
