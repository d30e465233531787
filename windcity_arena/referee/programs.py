"""Finding the program of a command bot."""

import os
import shutil
from collections.abc import Sequence


def find_program(command: Sequence[str], folder: str) -> str | None:
    """A path is relative to the bot's folder. A bare name is looked up on PATH, and then in that folder."""
    name = command[0]
    found = None if os.path.dirname(name) else shutil.which(name)
    found = found or os.path.join(folder, name)
    return os.path.abspath(found) if os.path.isfile(found) else None
