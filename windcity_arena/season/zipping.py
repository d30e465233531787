"""Writes the zip files of the export and of the server's downloads."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path


def zipped(files: Iterable[tuple[str, Path | bytes]], level: int = 1) -> Iterator[bytes]:
    """A zip, piece by piece, so that it needs neither the disk nor much memory."""
    pipe = _Pipe()
    with zipfile.ZipFile(
        pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=level, strict_timestamps=False
    ) as archive:
        for name, content in files:
            if isinstance(content, bytes):
                archive.writestr(name, content)
            else:
                archive.write(content, name, zipfile.ZIP_STORED if name.endswith(".gz") else None)
            yield pipe.take()
    yield pipe.take()


class _Pipe(io.RawIOBase):
    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def write(self, data: bytes, /) -> int:  # type: ignore[override]
        self._pieces.append(bytes(data))
        return len(data)

    def take(self) -> bytes:
        taken, self._pieces = b"".join(self._pieces), []
        return taken
