"""The Python that bots get: its command line and its environment."""

import json
import os
import sys
from pathlib import Path
from typing import Any

from windcity_arena.sandbox import library_folders, packages_elsewhere

_ONE_THREAD = ("OMP", "OPENBLAS", "MKL", "NUMEXPR", "NUMBA", "BLIS", "RAYON")
# What an interpreter may need in order to start at all, and how the organiser pinned NumPy's arithmetic.
_PASSED_ON = ("LD_LIBRARY_PATH", "SYSTEMROOT", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


def environment() -> dict[str, str]:
    return {
        "PYTHONHASHSEED": "0",
        "PATH": os.defpath,
        "HOME": "/nonexistent",
        "USER": "bot",
        "LANG": "C.UTF-8",
        "TZ": "UTC",
        "ORT_DISABLE_TELEMETRY": "1",  # onnxruntime would write to HOME, and report to its maker
        "VECLIB_MAXIMUM_THREADS": "1",
        **{f"{library}_NUM_THREADS": "1" for library in _ONE_THREAD},
        **{name: os.environ[name] for name in _PASSED_ON if name in os.environ},
    }


def command_line(role: str, *arguments: Any) -> list[str]:
    """Runs `main(*arguments)` of the module `role` in this package."""
    flags = ["-S", "-P", "-u", "-X", "utf8", *(["-B"] if sys.dont_write_bytecode else [])]
    order = json.dumps([role, library_folders(), packages_elsewhere(), arguments])
    return [sys.executable, *flags, str(Path(__file__).with_name("boot.py")), order]
