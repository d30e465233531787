"""The system calls that a bot may make. Every other one fails with an error."""

import contextlib
import errno
import fcntl
import mmap
import os
import signal
import socket
import termios
from functools import cache
from typing import Any

from windcity_arena.sandbox.kernel import OWN_PID

# glibc asks for a thread's affinity by its id, which a filter cannot tell from another process's. That shows
# nothing of a rival, since no bot can set an affinity.
_ALWAYS = """
    read readv pread64 preadv preadv2 write writev lseek close close_range dup dup2 dup3
    pipe pipe2 eventfd eventfd2 poll ppoll select pselect6 timerfd_create timerfd_settime timerfd_gettime
    epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2
    send sendto recv recvfrom getsockname getpeername getsockopt shutdown
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents getdents64
    getcwd chdir fchdir umask
    brk munmap mprotect mremap madvise membarrier
    futex set_robust_list set_tid_address rseq arch_prctl sched_yield exit exit_group restart_syscall
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack
    pause alarm setitimer getitimer nanosleep gettimeofday time times getrusage clock_getres
    getpid gettid getppid getpgrp getuid geteuid getgid getegid getresuid getresgid getgroups
    getrlimit getrandom getcpu uname sysinfo sched_get_priority_min sched_get_priority_max sched_getaffinity
"""
# What 32-bit Linux calls the same things. A rule for a call holds for these too, with the same arguments.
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
_CLONE_THREAD = 0x10000
_PR_SET_NAME, _PR_GET_NAME = 15, 16
_LAST_FIXED_CLOCK = 11  # other clock ids name the CPU clocks of other processes
_SOCKET_TYPE = 0xF  # the rest of that argument is flags
# Not leases, which others could see, nor F_SETOWN, which sends signals.
_FCNTLS = (fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL)
_SET_LOCK = (6, 7, 13, 14, 37, 38)  # F_SETLK and F_SETLKW: plain, 64-bit and for an open file
_IOCTLS = (termios.TCGETS, termios.FIONBIO, termios.FIONREAD, termios.FIOCLEX, termios.FIONCLEX)


@cache
def seccomp_program(may_exec: bool) -> bytes:
    """The filter as BPF. A command bot needs `execve` to start; that replaces a process but makes none."""
    return as_bpf(bot_filter(may_exec))


def bot_filter(may_exec: bool, architecture: int | None = None) -> Any:
    """The `pyseccomp.SyscallFilter`, for this processor unless another is given."""
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    if architecture is not None:
        rules.remove_arch(seccomp.Arch.NATIVE)
        rules.add_arch(architecture)
    with contextlib.suppress(OSError):  # before libseccomp 2.5
        # As a tree, since the kernel tries every call on a filter as it loads it.
        rules.set_attr(seccomp.Attr.CTL_OPTIMIZE, 2)
    target = architecture or seccomp.system_arch()
    # On 32-bit x86, `mmap` takes its flags from memory and `socketcall` its arguments, unseen by a filter.
    unchecked = ("mmap", "socketpair") if target == seccomp.Arch.X86 else ()

    def add(action: int, call: str, *conditions: object) -> None:
        for name in (call, *_ALSO_CALLED.get(call, "").split()):
            # -1 is a name that libseccomp does not know. It skips calls that the processor lacks by itself.
            if name not in unchecked and seccomp.resolve_syscall(target, name) != -1:
                rules.add_rule(action, name, *conditions)

    def allow(call: str, *conditions: object) -> None:
        add(seccomp.ALLOW, call, *conditions)

    def equal(argument: int, value: int) -> object:
        return seccomp.Arg(argument, seccomp.EQ, value)

    def masked(argument: int, mask: int, value: int) -> object:
        return seccomp.Arg(argument, seccomp.MASKED_EQ, mask, value)

    for call in _ALWAYS.split() + ["execve"] * may_exec:
        allow(call)
    for call, flags in (("open", 1), ("openat", 2)):
        # Landlock judges the rest, but before version 3 it let a read-only open truncate a file.
        allow(call, masked(flags, os.O_TRUNC, 0))
        allow(call, masked(flags, os.O_ACCMODE, os.O_WRONLY))
        allow(call, masked(flags, os.O_ACCMODE, os.O_RDWR))
    # The pages of a shared anonymous mapping outlive their place in the process, where they are counted.
    shared_anonymous = mmap.MAP_SHARED | mmap.MAP_ANONYMOUS
    for flags in (0, mmap.MAP_SHARED, mmap.MAP_ANONYMOUS):
        allow("mmap", masked(3, shared_anonymous, flags))
    add(seccomp.ERRNO(errno.ENOMEM), "mmap", masked(3, shared_anonymous, shared_anonymous))
    allow("clone", masked(0, _CLONE_THREAD, _CLONE_THREAD))
    add(seccomp.ERRNO(errno.ENOSYS), "clone3")  # its flags cannot be inspected; libc then tries `clone`
    # asyncio and the JVM wake themselves through a pair of sockets. Unlike a datagram socket, a stream
    # reaches only its own peer. `sendmsg` stays refused: descriptors in flight would hold uncounted memory.
    allow("socketpair", equal(0, socket.AF_UNIX), masked(1, _SOCKET_TYPE, socket.SOCK_STREAM))
    # SQLite locks even a file that it only reads, but a real lock could be seen from another seat. So the
    # call reports success and does nothing, which is safe because no bot can write.
    for command in _SET_LOCK:
        add(seccomp.ERRNO(0), "fcntl", equal(1, command))
    for call, number in (("kill", 1), ("tgkill", 2)):
        # Any signal but SIGKILL, so that a death by that is never the bot's own doing.
        for bit in (1 << n for n in range(7)):
            allow(call, equal(0, OWN_PID), masked(number, bit, bit & ~signal.SIGKILL.value))
    allow("prlimit64", equal(0, 0), equal(2, 0))
    for call in ("clock_gettime", "clock_nanosleep"):
        allow(call, seccomp.Arg(0, seccomp.LE, _LAST_FIXED_CLOCK))
    for call, argument, values in (
        ("fcntl", 1, _FCNTLS),
        ("ioctl", 1, _IOCTLS),
        ("prctl", 0, (_PR_SET_NAME, _PR_GET_NAME)),
    ):
        for value in values:
            allow(call, equal(argument, value))
    return rules


def no_sockets_program() -> bytes:
    """A filter for a launcher, which needs much that a bot may not do."""
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ALLOW)
    rules.add_rule(seccomp.ERRNO(errno.EPERM), "socket")
    return as_bpf(rules)


def as_bpf(rules: Any) -> bytes:
    """A `pyseccomp.SyscallFilter` as the program that `kernel.confine` takes."""
    # libseccomp writes only to a descriptor, and not every Python has `os.memfd_create`. The longest
    # program, 32 KB, fits in a socket's buffer.
    ours, theirs = socket.socketpair()
    with ours, ours.makefile("rb") as reader:
        with theirs:
            rules.export_bpf(theirs)
        return reader.read()
