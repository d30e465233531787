"""An entry's files on their way to a worker, in chunks small enough to keep everyone's memory flat."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from windcity_arena.base import ArenaError, Entrant, entry_files, hash_entry

CHUNK_BYTES = 4 * 2**20


@dataclass
class Chunk:
    path: str
    """The entry's `worker_path`."""
    executable: bool
    pieces: list[tuple[str, bytes]] = field(default_factory=list)
    """Bytes to append to files, by their path within the entry."""
    sha256: str | None = None
    """The entry's hash, in its last chunk."""


def worker_path(entrant: Entrant) -> str:
    """Where in a worker's folder an entry lies. It keeps its name, since a plugin is called after that."""
    return f"{entrant.sha256}{'-command' if entrant.command else ''}/{Path(entrant.source).name}"


def split_entry(entrant: Entrant) -> Iterator[Chunk]:
    chunk, room = Chunk(worker_path(entrant), bool(entrant.command)), CHUNK_BYTES
    for name, path in entry_files(Path(entrant.source)).items():
        with open(path, "rb") as file:
            while True:
                data = file.read(room)
                chunk.pieces.append((name, data))
                room -= len(data)
                if room:
                    break
                yield chunk
                chunk, room = Chunk(chunk.path, chunk.executable), CHUNK_BYTES
    chunk.sha256 = entrant.sha256
    yield chunk


def write_chunk(chunk: Chunk, folder: Path) -> None:
    entry = folder / chunk.path
    entry.parent.mkdir(exist_ok=True)  # fails once the folder is removed, rather than bringing it back
    if not chunk.pieces:  # a command may have no files
        entry.mkdir(exist_ok=True)
    for name, data in chunk.pieces:
        path = entry / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path, "ab") as file:
            file.write(data)
        path.chmod(0o700 if chunk.executable else 0o600)
    if chunk.sha256 and hash_entry(entry) != chunk.sha256:
        raise ArenaError(
            f"the files of {entry.name} arrived with another hash than the manifest's. "
            "Check its disk, and that nothing has changed `entrants/` in the results folder."
        )
