"""The three ways in which a command fails. A bot's fault is none of them: it is a result."""

from collections.abc import Callable

Warn = Callable[[str], None]
"""Shows the user a warning."""


class InputError(ValueError):
    """Bad input. The message names the file, the place and the cure. Exit status 2."""


class CheckFailed(Exception):
    """A log or a results folder is not what it claims to be. Exit status 1."""


class ArenaError(RuntimeError):
    """The arena or the machine failed. Never charged to a bot; the run can be resumed. Exit status 1."""
