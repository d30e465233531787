"""The system calls that a bot may make. Every other one fails with an error."""

import contextlib
import errno
import fcntl
import mmap
import os
import signal
import termios
from functools import cache

from windcity_arena.referee.sandbox.kernel import OWN_PID

_ALWAYS = """
    read readv pread64 preadv preadv2 write writev lseek _llseek close close_range dup dup2 dup3
    pipe pipe2 eventfd eventfd2 poll ppoll select pselect6 timerfd_create timerfd_settime timerfd_gettime
    epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents getdents64
    getcwd chdir fchdir umask
    brk munmap mprotect mremap madvise membarrier
    futex set_robust_list set_tid_address rseq arch_prctl sched_yield exit exit_group restart_syscall
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack
    pause alarm setitimer getitimer nanosleep gettimeofday time times getrusage clock_getres
    getpid gettid getppid getpgrp getuid geteuid getgid getegid getresuid getresgid getgroups
    getrlimit getrandom getcpu uname sysinfo sched_get_priority_min sched_get_priority_max
"""
_CLONE_THREAD = 0x10000
_PR_SET_NAME, _PR_GET_NAME = 15, 16
_LAST_FIXED_CLOCK = 11  # other clock ids name the CPU clocks of other processes
# Not locks or leases, which others could see, nor F_SETOWN, which sends signals.
_FCNTLS = (fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL)
_IOCTLS = (termios.TCGETS, termios.FIONBIO, termios.FIONREAD, termios.FIOCLEX, termios.FIONCLEX)


@cache
def seccomp_program(may_exec: bool) -> bytes:
    """The filter as BPF. A command bot needs `execve` to start; that replaces a process but makes none."""
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    with contextlib.suppress(OSError):  # before libseccomp 2.5
        # As a tree, since the kernel tries every call on a filter as it loads it.
        rules.set_attr(seccomp.Attr.CTL_OPTIMIZE, 2)

    def add(action: int, call: str, *conditions: object) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, call) >= 0:  # not every processor has every call
            rules.add_rule(action, call, *conditions)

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
    for call, number in (("kill", 1), ("tgkill", 2)):
        # Any signal but SIGKILL, so that a death by that is never the bot's own doing.
        for bit in (1 << n for n in range(7)):
            allow(call, equal(0, OWN_PID), masked(number, bit, bit & ~signal.SIGKILL.value))
    for pid in (0, OWN_PID):
        allow("sched_getaffinity", equal(0, pid))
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
    with open(os.memfd_create("seccomp"), "w+b") as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
