"""The few Linux calls that Python's standard library lacks.

The `landlock` package is a pre-release that knows neither the network and signal rules nor how to hand a
ruleset to another process, so the three Landlock calls are made here.
"""

import contextlib
import ctypes
import os
import resource
import signal
import struct
from collections.abc import Iterable
from functools import cache

_libc = ctypes.CDLL(None, use_errno=True)
_syscall, _prctl, _capset = _libc.syscall, _libc.prctl, _libc.capset
_syscall.restype = ctypes.c_long
_prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]
_long = ctypes.c_long

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = _long(444), _long(445), _long(446)
_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 22, 38
_SIGKILL = int(signal.SIGKILL)
_CAPABILITY_VERSION_3 = 0x20080522

# Landlock's rights to files, from <linux/landlock.h>.
EXECUTE, WRITE_FILE, READ_FILE, READ_DIR = 1, 2, 4, 8
_REMOVE_DIR, _REMOVE_FILE, _MAKE_DIR, _MAKE_FILE = 1 << 4, 1 << 5, 1 << 7, 1 << 8
_MAKE_FIFO, _MAKE_LINK, _REFER, _TRUNCATE, _IOCTL_DEVICE = 1 << 10, 1 << 12, 1 << 13, 1 << 14, 1 << 15
_FOR_A_FILE = EXECUTE | WRITE_FILE | READ_FILE | _TRUNCATE | _IOCTL_DEVICE
READ = READ_FILE | READ_DIR
CHANGE = (
    WRITE_FILE
    | _TRUNCATE
    | _REMOVE_DIR
    | _REMOVE_FILE
    | _MAKE_DIR
    | _MAKE_FILE
    | _MAKE_FIFO
    | _MAKE_LINK
    | _REFER
)
"""Write, make, move and remove anything but devices and sockets."""
OWN_PID = 0x7E57AB1E
"""A placeholder in a prepared seccomp program. `restrict` replaces it with the pid of its process."""


class _Program(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def _checked(result: int, call: str) -> int:
    if result < 0:
        code = ctypes.get_errno()
        raise OSError(code, f"{call}: {os.strerror(code)}")
    return result


def call(function: str, *arguments: int | str | bytes | None) -> int:
    """Calls a function of the C library that returns an `int`. Raises `OSError` if it fails."""
    plain = [
        _long(each) if isinstance(each, int) else os.fsencode(each) if isinstance(each, str) else each
        for each in arguments
    ]
    return _checked(_libc[function](*plain), function)


def limit_resources(open_files: int, file_size: int | None = None) -> None:
    """Sets this process's hard limits, and makes it the kernel's first choice if memory runs out."""
    # A core limit of 1, unlike 0, also stops a dump that the system would pipe to a program.
    wanted = {resource.RLIMIT_CORE: 1, resource.RLIMIT_NOFILE: open_files, resource.RLIMIT_FSIZE: file_size}
    for limit, most in wanted.items():
        if most is not None:
            hard = resource.getrlimit(limit)[1]
            resource.setrlimit(limit, (most if hard == resource.RLIM_INFINITY else min(most, hard),) * 2)
    with contextlib.suppress(OSError), open("/proc/self/oom_score_adj", "w") as file:
        file.write("1000")


def limit_stack(size: int) -> None:
    """Lets the stack grow to `size` bytes, as far as the hard limit allows. 0 changes nothing."""
    if size:
        hard = resource.getrlimit(resource.RLIMIT_STACK)[1]
        resource.setrlimit(
            resource.RLIMIT_STACK, (size if hard == resource.RLIM_INFINITY else min(size, hard), hard)
        )


def die_with_parent(parent: int) -> None:
    _checked(_prctl(_PR_SET_PDEATHSIG, _SIGKILL, 0, 0, 0), "prctl")
    if os.getppid() != parent:  # it died before we asked
        os._exit(1)


def landlock_version() -> int:
    return _checked(_syscall(_CREATE_RULESET, None, _long(0), _long(1)), "Landlock")


@cache
def _known_rights() -> int:
    return (1 << {1: 13, 2: 14, 3: 15, 4: 15}.get(landlock_version(), 16)) - 1


def create_ruleset(grants: Iterable[tuple[str, int]], everywhere: int = 0) -> int:
    """A descriptor for a ruleset that denies all that this kernel's Landlock can deny, with three exceptions.

    They are each `(path, rights)` in `grants`, the rights in `everywhere`, and using /dev/null.
    """
    version = landlock_version()
    network, scopes = 3 if version >= 4 else 0, 3 if version >= 6 else 0
    attributes = struct.pack("QQQ", _known_rights() & ~everywhere, network, scopes)
    ruleset = _checked(_syscall(_CREATE_RULESET, attributes, _long(len(attributes)), _long(0)), "Landlock")
    try:
        for path, rights in (*grants, (os.devnull, READ_FILE | WRITE_FILE)):
            _allow(ruleset, path, rights & _known_rights() & ~everywhere)
    except OSError:
        os.close(ruleset)
        raise
    return ruleset


def _allow(ruleset: int, path: str, rights: int) -> None:
    descriptor = os.open(path, os.O_PATH)
    try:
        rule = struct.pack("=Qi", rights if os.path.isdir(path) else rights & _FOR_A_FILE, descriptor)
        _checked(_syscall(_ADD_RULE, _long(ruleset), _long(1), rule, _long(0)), "Landlock")
    finally:
        os.close(descriptor)


def drop_privileges() -> None:
    """Gives up every capability for good. `restrict` needs this first, and forks inherit it."""
    _checked(_prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "no_new_privs")
    _checked(_capset(struct.pack("Ii", _CAPABILITY_VERSION_3, 0), bytes(24)), "capset")


def restrict(ruleset: int, program: bytes) -> None:
    """Applies a Landlock ruleset and a seccomp program to this process, which must have one thread."""
    _checked(_syscall(_RESTRICT_SELF, _long(ruleset), _long(0)), "Landlock")
    own = _Program(
        len(program) // 8, program.replace(struct.pack("I", OWN_PID), struct.pack("I", os.getpid()))
    )
    _checked(_prctl(_PR_SET_SECCOMP, 2, ctypes.addressof(own), 0, 0), "seccomp")
