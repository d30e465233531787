"""What starting a bot takes on Windows."""

import ctypes
import os
import sys
from collections.abc import Sequence
from pathlib import Path

assert sys.platform == "win32"

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_HANDLE, _DWORD = ctypes.c_void_p, ctypes.c_uint32
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = _HANDLE
_EXTENDED_LIMITS, _KILL_ON_JOB_CLOSE = 9, 0x2000
_PROCESS_SET_QUOTA, _PROCESS_TERMINATE = 0x100, 0x1


def past_redirector(command: Sequence[str]) -> tuple[list[str], dict[str, str]]:
    """The command, and the variables that it needs, with the real interpreter for a virtual environment's.

    A virtual environment's python.exe only starts the real one and waits, so limits on it would bind nobody.
    The variable tells the real one which environment it is in, as `multiprocessing` does.
    """
    program = Path(command[0])
    settings = program.parent.parent / "pyvenv.cfg"
    if program.name.lower() in ("python.exe", "pythonw.exe") and settings.is_file():
        for line in settings.read_text("utf-8", "replace").splitlines():
            key, _, home = (part.strip() for part in line.partition("="))
            if key.lower() == "home" and os.path.isfile(real := os.path.join(home, program.name)):
                return [real, *command[1:]], {"__PYVENV_LAUNCHER__": str(program)}
    return list(command), {}


class _BasicLimits(ctypes.Structure):
    """JOBOBJECT_BASIC_LIMIT_INFORMATION"""

    _fields_ = (
        ("time_limits", ctypes.c_int64 * 2),
        ("flags", _DWORD),
        ("working_set", ctypes.c_size_t * 2),
        ("active_processes", _DWORD),
        ("affinity", ctypes.c_size_t),
        ("classes", _DWORD * 2),
    )


class _ExtendedLimits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION"""

    _fields_ = (("basic", _BasicLimits), ("io", ctypes.c_uint64 * 6), ("memory", ctypes.c_size_t * 4))


class JobObject:
    """Ends a process, and those that it starts, when this is closed or its owner dies in any way.

    On Windows a process keeps its parent's id after the parent has died, so it could not notice by itself.
    """

    def __init__(self, pid: int) -> None:
        self._handle = _HANDLE(_checked(_kernel.CreateJobObjectW(None, None)))
        try:
            limits = _ExtendedLimits(_BasicLimits(flags=_KILL_ON_JOB_CLOSE))
            size = ctypes.sizeof(limits)
            _checked(
                _kernel.SetInformationJobObject(self._handle, _EXTENDED_LIMITS, ctypes.byref(limits), size)
            )
            process = _HANDLE(
                _checked(_kernel.OpenProcess(_PROCESS_SET_QUOTA | _PROCESS_TERMINATE, False, pid))
            )
            try:
                _checked(_kernel.AssignProcessToJobObject(self._handle, process))
            finally:
                _kernel.CloseHandle(process)
        except OSError:
            self.close()
            raise

    def close(self) -> None:
        _kernel.CloseHandle(self._handle)


def _checked(result: int | None) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result
