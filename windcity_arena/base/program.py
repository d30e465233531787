"""What runs for a command bot."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Program:
    """A command with all that it needs: an entry as it was handed in, or what was built from one."""

    folder: str
    """The working folder, which the bot may read and execute.

    It may be a lone file instead. The bot then works in the folder around it, but can read only that file.
    """
    command: tuple[str, ...]
    """Its first word is a program on PATH, a full path, or a file in `folder`."""
    readable: tuple[str, ...] = ()
    """Further files and folders that the bot may read and execute, such as a runtime's home."""
    environment: Mapping[str, str] = field(default_factory=dict)
    """Variables on top of the fixed ones that every bot gets."""
