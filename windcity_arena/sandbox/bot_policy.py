"""What a bot may do: the files that it may read, and the system calls that it may make.

Launchers import this module. libseccomp is slow to load and they seldom need it, so functions import it.
"""

import contextlib
import errno
import fcntl
import os
import socket
from collections import OrderedDict
from functools import cache

from windcity_arena.sandbox import kernel
from windcity_arena.sandbox.mounts import use_private_mounts
from windcity_arena.sandbox.paths import libraries, runtime_of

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
_LAST_FIXED_CLOCK = 11  # other clock ids name the CPU clocks of other processes
# Not leases, which others could see, nor F_SETOWN, which sends signals.
_FCNTLS = (fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL)
_SET_LOCK = (6, 7, 13, 14, 37, 38)  # F_SETLK and F_SETLKW: plain, 64-bit and for an open file
_OPEN_FILES = 256
_KEPT = max(1, min(64, os.sysconf("SC_OPEN_MAX") // 16))  # rulesets, each of which is an open descriptor


@cache
def kernel_obstacle() -> str | None:
    """Why this Linux machine cannot confine a bot, with the cure; None if it can."""
    try:
        kernel.landlock_version()
    except OSError as error:
        return f"the kernel refuses {error.strerror}. Use Linux 5.13 or later, with Landlock enabled"
    try:
        seccomp_program(False)
    except (ImportError, RuntimeError, OSError) as error:
        os.close(os.open(os.devnull, os.O_RDONLY))  # raises if the trouble is a lack of descriptors
        if getattr(error, "errno", None) in (errno.EMFILE, errno.ENFILE, errno.ENOMEM):
            raise  # a passing shortage must not turn the sandbox off
        return f"libseccomp does not work ({error}). Install it; Debian and Ubuntu call it libseccomp2"
    return None


@cache
def seccomp_program(may_exec: bool, architecture: int | None = None) -> bytes:
    """A bot's filter. A command bot needs `execve` to start; that replaces a process but makes none."""
    import pyseccomp

    from windcity_arena.sandbox.seccomp import CLONE_THREAD, SHARED_ANONYMOUS, Filter, at_most, equal, masked

    calls = Filter(architecture=architecture)
    with contextlib.suppress(OSError):  # before libseccomp 2.5
        # Lay the rules out as a tree. The kernel runs every call through a filter when it loads it.
        calls.rules.set_attr(pyseccomp.Attr.CTL_OPTIMIZE, 2)
    calls.allow(_ALWAYS + " execve" * may_exec)
    calls.allow_basics()
    calls.answer(errno.ENOMEM, "mmap", masked(3, SHARED_ANONYMOUS, SHARED_ANONYMOUS))
    calls.allow("clone", masked(0, CLONE_THREAD, CLONE_THREAD))
    calls.answer(errno.ENOSYS, "clone3")  # its flags cannot be inspected; libc then tries `clone`
    # asyncio and the JVM wake themselves through such a pair. A datagram socket could reach other sockets.
    calls.allow_socket_pairs(socket.SOCK_STREAM)
    # SQLite locks even a file that it only reads, but a real lock could be seen from another seat. So the
    # call reports success and does nothing, which is safe because no bot can write.
    for command in _SET_LOCK:
        calls.answer(0, "fcntl", equal(1, command))
    calls.allow_values("fcntl", 1, _FCNTLS)
    calls.allow_signals(equal(0, kernel.OWN_PID))
    calls.allow("clock_gettime clock_nanosleep", at_most(0, _LAST_FIXED_CLOCK))
    return calls.program()


def _ruleset(own: list[str], program: str | None) -> int:
    rights = kernel.READ | (kernel.EXECUTE if program else 0)
    paths = [*libraries(), *own, *(runtime_of(program) if program else [])]
    return kernel.create_ruleset((path, rights) for path in paths)


class Rulesets:
    """The Landlock rulesets of the bots that played last, kept so that each is prepared only once."""

    def __init__(self) -> None:
        self._open: OrderedDict[tuple[object, ...], int] = OrderedDict()
        self._held: list[int] = []

    def get(self, own: list[str], program: str | None) -> int:
        """The ruleset of a bot that may read the files and folders `own`. A command bot has a `program`."""
        # A rule belongs to a file and not to its name, so a file that was saved again needs a new one.
        key = program, *((path, os.stat(path).st_ino) for path in own)
        if key not in self._open:
            if not self._open:
                # The kernel forgets a file of /proc that nobody has open, and its rule is then lost.
                self._held += [os.open(path, os.O_PATH) for path in libraries() if path.startswith("/proc/")]
            if len(self._open) == _KEPT:
                os.close(self._open.popitem(last=False)[1])
            self._open[key] = _ruleset(own, program)
        self._open.move_to_end(key)
        return self._open[key]

    def close(self) -> None:
        while self._open:
            os.close(self._open.popitem()[1])
        while self._held:
            os.close(self._held.pop())


def prepare_launcher(confined: bool, hidden: str) -> None:
    """The steps that a launcher takes once, and that every bot forked from it inherits."""
    kernel.limit_resources(_OPEN_FILES)
    if confined:
        use_private_mounts(hidden)
        kernel.drop_privileges()


def confine_launcher() -> None:
    """Takes writing and the network from a launcher, before it loads libraries that are not our own.

    It keeps the right to read any file, because its children can never have more rights than it has.
    """
    from windcity_arena.sandbox.seccomp import Filter

    calls = Filter(permissive=True)
    calls.answer(errno.EPERM, "socket")
    ruleset = kernel.create_ruleset([], everywhere=kernel.READ | kernel.EXECUTE)
    try:
        kernel.restrict(ruleset, calls.program())
    finally:
        os.close(ruleset)
