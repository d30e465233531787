"""Standard streams that cannot stop a command's work, whatever they lead to and whatever they can encode."""

import codecs
import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

# For an encoding that lacks our own symbols, as that of a pipe on Windows does.
_ASCII = {
    **{"≈": "~", "±": "+-", "…": "...", "·": ".", "→": "->", "←": "<-", "≤": "<=", "≥": ">=", "½": "1/2"},
    **{"\N{MULTIPLICATION SIGN}": "x", "\N{MINUS SIGN}": "-", "\N{EN DASH}": "-", "\N{EM DASH}": "-"},
}
_ERRORS = "windcity-ascii"
# Nobody is reading any more. Windows says EINVAL.
_READER_LEFT = (errno.EPIPE, errno.ECONNRESET, errno.EINVAL)


def _to_ascii(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    text = "".join(_ASCII.get(letter, letter) for letter in error.object[error.start : error.end])
    return text.encode("ascii", "backslashreplace").decode(), error.end


codecs.register_error(_ERRORS, _to_ascii)


class _ForgivingFile(io.FileIO):
    """After its first failed write it discards all, and keeps the error."""

    error: OSError | None = None

    def write(self, data: Any, /) -> int:
        if self.error is None:
            try:
                return super().write(data)
            except OSError as error:
                self.error = error
        return memoryview(data).nbytes


@contextmanager
def guarded_streams() -> Iterator[None]:
    """The work goes on if an output is closed, full, or no longer read, as in `windcity run | head -2`.

    The exit status is the work's own, except that output lost to a full disk turns success into status 1.
    """
    _reopen_closed_descriptors()
    before = sys.stdout, sys.stderr
    (sys.stdout, file), (sys.stderr, _) = _guard(sys.stdout), _guard(sys.stderr)
    try:
        yield
    except SystemExit as end:
        sys.stdout.flush()
        if file and file.error and file.error.errno not in _READER_LEFT:
            print(f"Error: the output could not be written: {file.error.strerror}.", file=sys.stderr)
            raise SystemExit(end.code or 1) from None
        raise
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
        sys.stdout, sys.stderr = before


def _reopen_closed_descriptors() -> None:
    """Otherwise the next file to be opened would become descriptor 1, say, and receive what is printed."""
    for descriptor, name in enumerate(("stdin", "stdout", "stderr")):
        try:
            os.fstat(descriptor)
        except OSError:
            os.set_inheritable(os.open(os.devnull, os.O_RDWR), True)  # takes the lowest free number
        if getattr(sys, name) is None:
            mode = "w" if descriptor else "r"
            setattr(sys, name, open(descriptor, mode, encoding="utf-8", closefd=False))  # noqa: SIM115


def _guard(stream: TextIO) -> tuple[TextIO, _ForgivingFile | None]:
    if not isinstance(stream, io.TextIOWrapper):
        return stream, None
    if type(getattr(stream.buffer, "raw", stream.buffer)) is not io.FileIO:  # such as a Windows console
        stream.reconfigure(errors=_ERRORS)
        return stream, None
    stream.flush()
    file = _ForgivingFile(stream.fileno(), "w", closefd=False)
    by_line = bool(stream.line_buffering or stream.write_through)
    return io.TextIOWrapper(io.BufferedWriter(file), stream.encoding, _ERRORS, line_buffering=by_line), file
