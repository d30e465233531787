"""The C library's calls for tracing and seccomp, which Python's standard library lacks."""

import ctypes
import os

_libc = ctypes.CDLL(None, use_errno=True)


def call(function: str, *arguments: int) -> int:
    """Calls `ptrace`, `prctl` or `syscall`. Each argument is a number or an address."""
    target = getattr(_libc, function)
    target.restype = ctypes.c_int
    result: int = target(*map(ctypes.c_long, arguments))
    if result < 0:
        code = ctypes.get_errno()
        raise OSError(code, f"{function}: {os.strerror(code)}")
    return result
