"""What `serve` and `invite` need beyond the base install."""

import sys
from importlib.util import find_spec

from windcity_arena.base import InputError


def require_server_extra() -> None:
    if sys.platform != "linux":
        raise InputError("The contest server needs Linux, for its sandbox. Teams can upload from any system.")
    if not (find_spec("django") and find_spec("waitress")):
        raise InputError(
            "The contest server is an extra. Add it with `pip install 'windcity-arena[server]'`."
        )
