"""A seat's process as the referee sees it, however it was started."""

import os
import signal
import time
from abc import ABC, abstractmethod
from typing import NamedTuple

from windcity_arena.sandbox import Capture


class ChildSpec(NamedTuple):
    """What is needed to start and confine a child, before it is told which bot it is."""

    own: str | None = None
    """The bot's file or folder."""
    command: tuple[str, ...] = ()
    """With the program's full path; empty for a Python bot."""
    preload: tuple[str, ...] = ()
    readable: tuple[str, ...] = ()
    environment: tuple[tuple[str, str], ...] = ()
    stack: int = 0
    """The bytes to which its stack may grow. With 0 it inherits the limit."""

    @property
    def working_folder(self) -> str:
        """A command's."""
        assert self.own is not None
        return self.own if os.path.isdir(self.own) else os.path.dirname(self.own)


class Child(ABC):
    printed: Capture

    @abstractmethod
    def send(self, data: bytes) -> None:
        """Never blocks, even if the bot does not read."""

    @abstractmethod
    def receive(self, timeout: float) -> bytes | None:
        """Bytes from the wire; empty once that has closed; None if there are none yet."""

    @abstractmethod
    def drain(self) -> None:
        """Takes what it has printed, so that it does not block on a full pipe."""

    @abstractmethod
    def cpu(self) -> float:
        """The CPU seconds of all its threads so far."""

    @abstractmethod
    def memory(self) -> int:
        """The most bytes that it is known to have really used."""

    @abstractmethod
    def is_asleep(self) -> bool:
        """Whether it neither runs nor waits for a core."""

    def busy_seconds(self) -> float:
        """Seconds so far in which it or the referee ran or waited for a core. Only differences matter."""
        return time.monotonic()  # where the system keeps no such account, all time counts as busy

    @abstractmethod
    def status(self) -> int | None:
        """Its exit status, or minus the signal that ended it; None while it lives."""

    @abstractmethod
    def close(self) -> None:
        """Kills it and frees what it held."""


class NoChild(Child):
    """Stands in for a process that was never started, because its program could not be built."""

    def __init__(self) -> None:
        self.printed = Capture()

    def send(self, data: bytes) -> None:
        pass

    def receive(self, timeout: float) -> bytes | None:
        return b""

    def drain(self) -> None:
        pass

    def cpu(self) -> float:
        return 0.0

    def memory(self) -> int:
        return 0

    def is_asleep(self) -> bool:
        return False

    def status(self) -> int | None:
        return None

    def close(self) -> None:
        pass


def describe_ending(status: int | None) -> str:
    if status is None:
        return "it closed the channel to the referee."
    if status >= 0:
        return f"its process exited with status {status}."
    if -status == getattr(signal, "SIGKILL", None):
        return "its process was killed."
    names = {number.value: number.name for number in signal.Signals}
    return f"its process died of signal {names.get(-status, -status)} ({signal.strsignal(-status)})."
