"""What `serve` and `invite` share."""

import os
import stat
import sys
from contextlib import suppress
from importlib.util import find_spec

from windcity_arena.base import InputError


def require_server_extra() -> None:
    if sys.platform != "linux":
        raise InputError("The contest server needs Linux, for its sandbox. Teams can upload from any system.")
    if not all(map(find_spec, ["django", "uvicorn", "a2wsgi", "limits", "cachetools"])):
        raise InputError(
            "The contest server is an extra. Add it with `pip install 'windcity-arena[server]'`."
        )


def make_output_private() -> None:
    """If the output goes to a file, only its owner may read that file, since it will hold links or tokens."""
    for descriptor in (1, 2):
        with suppress(OSError):  # it is closed, or the file is another user's
            mode = os.fstat(descriptor).st_mode
            if stat.S_ISREG(mode):
                os.fchmod(descriptor, mode & 0o700)
