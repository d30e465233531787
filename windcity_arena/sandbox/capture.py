"""Keeps the beginning and the end of what a bot or a build prints, however much that is."""

import codecs
from collections.abc import Callable

from windcity_arena.base import printable

KEPT_BYTES = 32 * 1024
ECHOED_BYTES = 2**20

Echo = Callable[[str], None]


class Capture:
    """Keeps the first `head` and the last `tail` bytes. `echo` gets the text as it arrives."""

    def __init__(self, echo: Echo | None = None, head: int = KEPT_BYTES, tail: int = KEPT_BYTES) -> None:
        self._head_size, self._tail_size = head, tail
        self._echo = echo
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._head = b""
        self._tail = b""
        self._total = 0

    def add(self, data: bytes) -> None:
        if self._echo and self._total <= ECHOED_BYTES:
            self._echo(_escaped(self._decoder.decode(data[: ECHOED_BYTES - self._total])))
            if self._total + len(data) > ECHOED_BYTES:
                self._echo("\n[the rest of this bot's output is left out]\n")
        self._total += len(data)
        room = self._head_size - len(self._head)
        self._head += data[:room]
        if len(data) > room:
            self._tail = (self._tail + data[room:][-self._tail_size :])[-self._tail_size :]

    def text(self) -> str:
        text = _escaped((self._head + self._tail).decode(errors="replace")).encode()
        if (
            max(self._total, len(text)) > self._head_size + self._tail_size
        ):  # escapes can make it longer than it was
            gap = f"\n[the middle of {self._total:,} bytes is left out]\n".encode()
            text = text[: self._head_size] + gap + text[-self._tail_size :]
        return text.decode(errors="ignore")


def _escaped(text: str) -> str:
    return printable(text.replace("\r\n", "\n"), keep="\n\t")
