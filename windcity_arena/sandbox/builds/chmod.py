"""Carries out a build's `chmod` calls for it, inside its own folder only. See seccomp_unotify(2)."""

import contextlib
import ctypes
import errno
import fcntl
import os
import stat
import struct

import pyseccomp as seccomp

from windcity_arena.sandbox import kernel
from windcity_arena.sandbox.builds.policy import CHMODS
from windcity_arena.sandbox.seccomp import Filter

_SET_MODE_FILTER, _NEW_LISTENER = 1, 8
_RECEIVE, _SEND = 0xC0502100, 0xC0182101  # SECCOMP_IOCTL_NOTIF_RECV and _SEND
_REQUEST = struct.Struct("QIIiIQ6Q")  # id, thread, flags, call, processor, instruction, arguments
_RESPONSE = struct.Struct("QqiI")  # id, value, minus errno, flags
_AT_FDCWD = -100


def intercept_chmod() -> int | None:
    """Makes this process and its children wait at each `chmod` for an answer on the descriptor returned.

    Only one program can listen for a process, and some containers already do. There `chmod` does nothing,
    which is enough for a build that does not run what it has just compiled, and None is returned.
    """
    try:
        return _load(seccomp.NOTIFY, _NEW_LISTENER)
    except OSError:
        _load(seccomp.ERRNO(0), 0)
        return None


def _load(action: int, flags: int) -> int:
    """Loads a filter that meets each kind of `chmod` with `action`."""
    calls = Filter(permissive=True)
    calls.add(action, CHMODS)
    program = calls.program()
    instructions = ctypes.create_string_buffer(program)
    header = ctypes.create_string_buffer(struct.pack("HP", len(program) // 8, ctypes.addressof(instructions)))
    return kernel.call("syscall", _number("seccomp"), _SET_MODE_FILTER, flags, ctypes.addressof(header))


def _number(call: str) -> int:
    return int(seccomp.resolve_syscall(seccomp.Arch.NATIVE, call))


def answer_chmod(listener: int, root: str) -> None:
    """Answers one waiting call. The caller may die or be interrupted at any point, which is no error."""
    with contextlib.suppress(OSError):
        request = bytearray(_REQUEST.size)
        fcntl.ioctl(listener, _RECEIVE, request)
        identifier, thread, _, number, _, _, *arguments = _REQUEST.unpack(request)
        call = next(call for call in CHMODS.split() if _number(call) == number)
        try:
            _change_mode(*_target(call, thread, arguments), root)
            code = 0
        except (OSError, OverflowError, ValueError) as error:
            code = getattr(error, "errno", None) or errno.EFAULT
        fcntl.ioctl(listener, _SEND, _RESPONSE.pack(identifier, 0, -code, 0))


def _target(call: str, thread: int, arguments: list[int]) -> tuple[str, int]:
    """The file, by a path that means the same in this process, and its new mode."""
    process = f"/proc/{thread}"
    if call == "fchmod":
        return f"{process}/fd/{ctypes.c_int(arguments[0]).value}", arguments[1]
    folder, address, mode = arguments[:3] if call == "fchmodat" else (_AT_FDCWD, *arguments[:2])
    with open(f"{process}/mem", "rb", buffering=0) as memory:
        path = os.fsdecode(os.pread(memory.fileno(), 4096, address).partition(b"\0")[0])
    folder = ctypes.c_int(folder).value
    start = f"{process}/cwd" if folder == _AT_FDCWD else f"{process}/fd/{folder}"
    return os.path.join(start, path.replace("/proc/self/", f"{process}/", 1)), mode


def _change_mode(path: str, mode: int, root: str) -> None:
    # The check and the change use one descriptor, so the build cannot swap in a link between them.
    descriptor = os.open(path, os.O_PATH)
    try:
        opened = f"/proc/self/fd/{descriptor}"
        if not os.readlink(opened).startswith(root + os.sep):
            raise PermissionError(errno.EPERM, path)
        # The owner keeps the rights that measuring and removing the file need.
        kept = 0o700 if stat.S_ISDIR(os.fstat(descriptor).st_mode) else 0o600
        os.chmod(opened, mode & 0o755 | kept)
    finally:
        os.close(descriptor)
