"""The system calls that a build may make. Every other one fails with an error."""

import errno
import fcntl
import mmap
import os
import resource
import signal
import socket
import termios

import pyseccomp as seccomp

from windcity_arena.sandbox.syscalls import as_bpf

CHMODS = ("chmod", "fchmod", "fchmodat")
_ALWAYS = """
    read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek _llseek close dup dup2 dup3
    pipe pipe2 eventfd eventfd2 poll ppoll select pselect6 timerfd_create timerfd_settime timerfd_gettime
    epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2 recvfrom recvmsg shutdown
    getsockname getsockopt stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2
    readlink readlinkat getdents getdents64 getcwd chdir fchdir umask creat mkdir mkdirat rmdir unlink
    unlinkat rename renameat renameat2 link linkat symlink symlinkat mknod mknodat ftruncate flock sendfile
    copy_file_range fadvise64 brk munmap mprotect mremap madvise msync mincore membarrier
    fork vfork execve execveat wait4 waitid exit exit_group setpgid getpgid getpgrp getsid setsid
    futex set_robust_list set_tid_address rseq arch_prctl sched_yield sched_getaffinity restart_syscall
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack
    pause alarm setitimer getitimer nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time
    times getrusage getpid gettid getppid getuid geteuid getgid getegid getresuid getresgid getgroups
    getrlimit getpriority getrandom getcpu uname sysinfo sched_get_priority_min sched_get_priority_max
    sched_getparam sched_getscheduler setuid setgid setreuid setregid setresuid setresgid
"""
# Landlock does not cover owners and times, and `cp -p` or `tar` stops if it cannot set them. Syncing would
# let a build keep the disk busy at no cost to itself.
_IGNORED = "chown fchown lchown fchownat utime utimes utimensat futimesat fsync fdatasync"
# Programs take "not implemented" as the cue for an older way, which the filter can inspect.
_HIDDEN = "clone3 openat2 close_range memfd_create pidfd_open fchmodat2 io_uring_setup"
# `fallocate` would fill a disk between two readings.
_UNSUPPORTED = """
    fallocate getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr setxattr lsetxattr fsetxattr
    removexattr lremovexattr fremovexattr
"""
_CLONE_FILES, _CLONE_PARENT, _CLONE_THREAD, _CLONE_UNTRACED = 0x400, 0x8000, 0x10000, 0x800000
_CLONE_NAMESPACES, _EXIT_SIGNAL = 0x7E020000, 0xFF
_PR_SET_NAME, _PR_GET_NAME = 15, 16
_FCNTLS = "DUPFD DUPFD_CLOEXEC GETFD SETFD GETFL SETFL GETLK SETLK SETLKW OFD_SETLK OFD_SETLKW GETPIPE_SZ"
_IOCTLS = (termios.TCGETS, termios.FIONBIO, termios.FIONREAD, termios.FIOCLEX, termios.FIONCLEX)
# Not the limits on CPU time: passing those ends in SIGKILL.
_RLIMITS = (resource.RLIMIT_STACK, resource.RLIMIT_NOFILE, resource.RLIMIT_AS, resource.RLIMIT_DATA)


def build_filter(may_signal: bool) -> bytes:
    """`may_signal` says that Landlock keeps signals inside the sandbox, as it does from Linux 6.12."""
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def add(action: int, call: str, *conditions: object) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, call) >= 0:  # not every processor has every call
            rules.add_rule(action, call, *conditions)

    def allow(call: str, *conditions: object) -> None:
        add(seccomp.ALLOW, call, *conditions)

    def equal(argument: int, value: int) -> object:
        return seccomp.Arg(argument, seccomp.EQ, value)

    def masked(argument: int, mask: int, value: int) -> object:
        return seccomp.Arg(argument, seccomp.MASKED_EQ, mask, value)

    for call in (*_ALWAYS.split(), *CHMODS):  # `chmod_filter` judges the latter
        allow(call)
    for code, calls in ((0, _IGNORED), (errno.ENOSYS, _HIDDEN), (errno.EOPNOTSUPP, _UNSUPPORTED)):
        for call in calls.split():
            add(seccomp.ERRNO(code), call)
    for call, flags in (("open", 1), ("openat", 2)):
        # Before its version 3, Landlock let a read-only open truncate a file.
        allow(call, masked(flags, os.O_TRUNC, 0))
        allow(call, masked(flags, os.O_ACCMODE, os.O_WRONLY))
        allow(call, masked(flags, os.O_ACCMODE, os.O_RDWR))
    # The pages of a shared anonymous mapping can be held where no process's figures count them.
    shared_anonymous = mmap.MAP_SHARED | mmap.MAP_ANONYMOUS
    for flags in (0, mmap.MAP_SHARED, mmap.MAP_ANONYMOUS):
        allow("mmap", masked(3, shared_anonymous, flags))
    # Every new process is traced, and every thread shares its process's open files.
    watched = _CLONE_PARENT | _CLONE_UNTRACED | _CLONE_NAMESPACES | _CLONE_THREAD | _EXIT_SIGNAL
    allow("clone", masked(0, watched, signal.SIGCHLD))
    allow("clone", masked(0, watched | _CLONE_FILES, _CLONE_THREAD | _CLONE_FILES))
    # A pair of connected sockets is a pipe by another name. Without `sendmsg` no open file can be put in one.
    for kind in (socket.SOCK_STREAM, socket.SOCK_SEQPACKET):
        allow("socketpair", equal(0, socket.AF_UNIX), masked(1, 0xF, kind))
    allow("sendto", equal(4, 0))
    for call, number in (("kill", 1), ("tgkill", 2)) if may_signal else ():
        # Any signal but SIGKILL, so that a death by that is the machine's doing and never the build's.
        for bit in (1 << n for n in range(7)):
            allow(call, masked(number, bit, bit & ~signal.SIGKILL.value))
    allow("prlimit64", equal(0, 0), equal(2, 0))
    for limit in _RLIMITS:
        allow("prlimit64", equal(0, 0), equal(1, limit))
        allow("setrlimit", equal(0, limit))
    for call, argument, values in (
        (
            "fcntl",
            1,
            [getattr(fcntl, f"F_{name}") for name in _FCNTLS.split() if hasattr(fcntl, f"F_{name}")],
        ),
        ("ioctl", 1, _IOCTLS),
        ("prctl", 0, (_PR_SET_NAME, _PR_GET_NAME)),
    ):
        for value in values:
            allow(call, equal(argument, value))
    return as_bpf(rules)


def chmod_filter(action: int) -> bytes:
    """A second filter, which meets each kind of `chmod` with `action`."""
    rules = seccomp.SyscallFilter(seccomp.ALLOW)
    for call in CHMODS:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, call) >= 0:
            rules.add_rule(action, call)
    return as_bpf(rules)
