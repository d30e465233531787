"""What a build may do: the files that it may read and change, and the system calls that it may make."""

import errno
import fcntl
import os
import resource
import signal
import socket

from windcity_arena.sandbox import kernel
from windcity_arena.sandbox.builds.task import BuildTask
from windcity_arena.sandbox.seccomp import CLONE_THREAD, Filter, equal, masked

CHMODS = "chmod fchmod fchmodat"
OPEN_FILES = 1024
_SIGNALS_ARE_SCOPED = 6  # the version of Landlock from which a signal cannot leave the sandbox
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
# When these are "not implemented", programs fall back on older calls, which the filter can inspect.
_HIDDEN = "clone3 openat2 close_range memfd_create pidfd_open fchmodat2 io_uring_setup"
# `fallocate` would fill a disk between two readings.
_UNSUPPORTED = """
    fallocate getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr setxattr lsetxattr fsetxattr
    removexattr lremovexattr fremovexattr
"""
_CLONE_FILES, _CLONE_PARENT, _CLONE_UNTRACED = 0x400, 0x8000, 0x800000
_CLONE_NAMESPACES, _EXIT_SIGNAL = 0x7E020000, 0xFF
_FCNTLS = "DUPFD DUPFD_CLOEXEC GETFD SETFD GETFL SETFL GETLK SETLK SETLKW OFD_SETLK OFD_SETLKW GETPIPE_SZ"
# Not the limits on CPU time: passing those ends in SIGKILL.
_RLIMITS = (resource.RLIMIT_STACK, resource.RLIMIT_NOFILE, resource.RLIMIT_AS, resource.RLIMIT_DATA)


def build_ruleset(task: BuildTask) -> int:
    read = kernel.READ | kernel.EXECUTE
    readable = [(path, read) for path in task.readable if os.path.exists(path)]
    writable = [(path, read | kernel.CHANGE) for path in (task.folder, task.scratch)]
    return kernel.create_ruleset(readable + writable)


def build_filter() -> bytes:
    calls = Filter()
    calls.allow(_ALWAYS)
    calls.allow(CHMODS)  # a second filter hands these to the supervisor: see `chmod`
    calls.allow_basics()
    calls.answer(0, _IGNORED)
    calls.answer(errno.ENOSYS, _HIDDEN)
    calls.answer(errno.EOPNOTSUPP, _UNSUPPORTED)
    # Every new process is traced, and every thread shares its process's open files.
    watched = _CLONE_PARENT | _CLONE_UNTRACED | _CLONE_NAMESPACES | CLONE_THREAD | _EXIT_SIGNAL
    calls.allow("clone", masked(0, watched, signal.SIGCHLD))
    calls.allow("clone", masked(0, watched | _CLONE_FILES, CLONE_THREAD | _CLONE_FILES))
    calls.allow_socket_pairs(socket.SOCK_STREAM)
    calls.allow_socket_pairs(socket.SOCK_SEQPACKET)
    calls.allow("sendto", equal(4, 0))  # without an address
    if kernel.landlock_version() >= _SIGNALS_ARE_SCOPED:
        calls.allow_signals()
    for limit in _RLIMITS:
        calls.allow("prlimit64", equal(0, 0), equal(1, limit))
    calls.allow_values("setrlimit", 0, _RLIMITS)
    names = [f"F_{name}" for name in _FCNTLS.split()]
    calls.allow_values("fcntl", 1, [getattr(fcntl, name) for name in names if hasattr(fcntl, name)])
    return calls.program()
