"""Writes seccomp filters with libseccomp, and has the rules that bots and builds share."""

import errno
import mmap
import os
import signal
import socket
import termios
from collections.abc import Iterable
from typing import Any

import pyseccomp

# The names of the same calls on 32-bit Linux. A rule holds for these too, with the same arguments.
_ALSO_CALLED = {
    "mmap": "mmap2",
    "fcntl": "fcntl64",
    "lseek": "_llseek",
    "select": "_newselect",
    "newfstatat": "fstatat64",
    "getrlimit": "ugetrlimit",
    "rt_sigreturn": "sigreturn",
    "arch_prctl": "set_thread_area set_tls get_tls cacheflush",
    **{call: f"{call}64" for call in ("stat", "lstat", "fstat", "clock_gettime")},
    **{call: f"{call}64" for call in ("timerfd_settime", "timerfd_gettime")},
    **{call: f"{call}_time64" for call in ("futex", "ppoll", "pselect6", "rt_sigtimedwait")},
    **{call: f"{call}_time64" for call in ("clock_getres", "clock_nanosleep")},
    **{call: f"{call}32" for call in ("getuid", "geteuid", "getgid", "getegid")},
    **{call: f"{call}32" for call in ("getresuid", "getresgid", "getgroups")},
}
_PR_SET_NAME, _PR_GET_NAME = 15, 16
_IOCTLS = (termios.TCGETS, termios.FIONBIO, termios.FIONREAD, termios.FIOCLEX, termios.FIONCLEX)
_SOCKET_TYPE = 0xF  # the rest of that argument is flags
CLONE_THREAD = 0x10000
SHARED_ANONYMOUS = mmap.MAP_SHARED | mmap.MAP_ANONYMOUS


def equal(argument: int, value: int) -> Any:
    return pyseccomp.Arg(argument, pyseccomp.EQ, value)


def at_most(argument: int, value: int) -> Any:
    return pyseccomp.Arg(argument, pyseccomp.LE, value)


def masked(argument: int, mask: int, value: int) -> Any:
    return pyseccomp.Arg(argument, pyseccomp.MASKED_EQ, mask, value)


class Filter:
    """Rules for system calls. `calls` are names with spaces between them, and all `conditions` must hold.

    A call that no rule matches fails with EPERM, unless the filter is `permissive`.
    """

    def __init__(self, permissive: bool = False, architecture: int | None = None) -> None:
        self.rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW if permissive else pyseccomp.ERRNO(errno.EPERM))
        if architecture is not None:
            self.rules.remove_arch(pyseccomp.Arch.NATIVE)
            self.rules.add_arch(architecture)
        self._architecture = architecture or pyseccomp.system_arch()
        # On 32-bit x86 these two take their arguments from memory, where a filter cannot check them.
        self._uncheckable = ("mmap", "socketpair") if self._architecture == pyseccomp.Arch.X86 else ()

    def add(self, action: int, calls: str, *conditions: Any) -> None:
        for call in calls.split():
            for name in (call, *_ALSO_CALLED.get(call, "").split()):
                # -1 is a name that libseccomp does not know. It skips calls that the processor lacks.
                is_known = pyseccomp.resolve_syscall(self._architecture, name) != -1
                if is_known and name not in self._uncheckable:
                    self.rules.add_rule(action, name, *conditions)

    def allow(self, calls: str, *conditions: Any) -> None:
        self.add(pyseccomp.ALLOW, calls, *conditions)

    def answer(self, code: int, calls: str, *conditions: Any) -> None:
        """The calls do nothing and fail with this error code. With 0 they report success."""
        self.add(pyseccomp.ERRNO(code), calls, *conditions)

    def allow_values(self, call: str, argument: int, values: Iterable[int]) -> None:
        for value in values:
            self.allow(call, equal(argument, value))

    def allow_basics(self) -> None:
        """Opening files, mapping memory, naming a thread, reading one's own limits, and harmless ioctls."""
        for call, flags in (("open", 1), ("openat", 2)):
            # Landlock judges the path. But before its version 3, it let a read-only open truncate a file.
            self.allow(call, masked(flags, os.O_TRUNC, 0))
            self.allow(call, masked(flags, os.O_ACCMODE, os.O_WRONLY))
            self.allow(call, masked(flags, os.O_ACCMODE, os.O_RDWR))
        # Not shared and anonymous at once: such pages could be hidden from the memory limit.
        for flags in (0, mmap.MAP_SHARED, mmap.MAP_ANONYMOUS):
            self.allow("mmap", masked(3, SHARED_ANONYMOUS, flags))
        self.allow("prlimit64", equal(0, 0), equal(2, 0))
        self.allow_values("ioctl", 1, _IOCTLS)
        self.allow_values("prctl", 0, (_PR_SET_NAME, _PR_GET_NAME))

    def allow_socket_pairs(self, kind: int) -> None:
        """A connected pair is as harmless as a pipe, so long as `sendmsg` is refused: that can pass files."""
        self.allow("socketpair", equal(0, socket.AF_UNIX), masked(1, _SOCKET_TYPE, kind))

    def allow_signals(self, *conditions: Any) -> None:
        """Any signal but SIGKILL, so that a death by SIGKILL is always the machine's doing."""
        for call, number in (("kill", 1), ("tgkill", 2)):
            for bit in (1 << n for n in range(7)):
                self.allow(call, *conditions, masked(number, bit, bit & ~signal.SIGKILL.value))

    def program(self) -> bytes:
        """The filter as BPF, which `kernel.restrict` takes."""
        # libseccomp writes only to a descriptor, and not every Python has `os.memfd_create`. The longest
        # program, 32 KB, fits in a socket's buffer.
        ours, theirs = socket.socketpair()
        with ours, ours.makefile("rb") as reader:
            with theirs:
                self.rules.export_bpf(theirs)
            return reader.read()
