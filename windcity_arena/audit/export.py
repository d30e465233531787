"""Copies the public part of a results folder. A file is public only if this module lists it.

Never listed are the entries' source, what bots printed or noted, and anything that an organiser added.
"""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED

import msgspec
from zipstream import ZipStream  # type: ignore[import-untyped]

from windcity_arena.base import InputError, Slot, scratch_folder, write_whole
from windcity_arena.report import Site
from windcity_arena.results import (
    GAMES,
    MANIFEST,
    REPORT,
    RULINGS,
    SUFFIX,
    Results,
    files_under,
    inside,
    render_tables,
)

File = tuple[str, Path | bytes]
"""A file's name within the folder, and either where it lies or its contents."""
LargeFile = tuple[str, Path | bytes | Iterable[bytes]]
"""The same, where the contents may also come in pieces."""

_TABLES = ("leaderboard.json", "leaderboard.csv", "leaderboard.md", "games.csv", "marks.csv")
_LOG_SUFFIXES = (".jsonl", ".jsonl.gz", SUFFIX)
_GIT_ATTRIBUTES = b"# Tells git to change no line ends, since the hashes cover them.\n* -text\n"


def stored_files(folder: Path) -> Iterator[File]:
    """The public files of a finished results folder as they lie on the disk, without its site."""
    for name in (MANIFEST, RULINGS, *_TABLES):
        if (path := inside(folder, name)).is_file():
            yield name, path
    yield from _logs(folder)


def rebuilt_files(results: Results, workers: int) -> Iterator[LargeFile]:
    """The public files of a finished tournament, with its tables and site made afresh from `results`.

    So they agree with each other even if a bot is struck meanwhile, and the site shows no bot's output.
    """
    folder = results.folder
    yield MANIFEST, inside(folder, MANIFEST)
    if results.rulings:
        yield RULINGS, msgspec.json.Encoder().encode_lines(results.rulings)
    yield from render_tables(results).items()
    yield from _logs(folder)
    if (folder / REPORT).is_dir():
        with closing(Site(results, bot_output=False, workers=workers).files()) as files:
            yield from ((f"{REPORT}/{address}", data) for address, data in files)


def _logs(folder: Path) -> Iterator[File]:
    for name in sorted(files_under(folder, GAMES)) if (folder / GAMES).is_dir() else ():
        stem, dot, suffix = name.rpartition("/")[2].partition(".")
        if Slot.parse(stem) and dot + suffix in _LOG_SUFFIXES:
            yield name, inside(folder, name)


def zipped(files: Iterable[File]) -> Iterator[bytes]:
    """A zip file in pieces, with only one of the files in memory at a time."""
    archive = ZipStream(compress_type=ZIP_DEFLATED)
    for name, content in files:
        add = archive.add if isinstance(content, bytes) else archive.add_path
        add(content, name, compress_type=ZIP_STORED if name.endswith((".gz", ".zip")) else None)
        yield from archive.all_files()
    yield from archive.footer()


def write_export(files: Iterable[LargeFile], target: Path) -> None:
    """Writes a new folder, or a `.zip` file. It appears whole or not at all, and replaces nothing."""
    is_zip = target.suffix.lower() == ".zip"
    if os.path.lexists(target) and (is_zip or not target.is_dir() or os.listdir(target)):
        raise _taken(target)
    place = target.resolve()
    place.parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder(place.parent, ".windcity-export-") as copy:
        (copy / ".gitattributes").write_bytes(_GIT_ATTRIBUTES)
        for name, content in files:
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Path):
                shutil.copyfile(content, copy / name)
            else:
                write_whole(copy / name, content)
        # Zipping the copy gives each file the usual mode, so that a web server can read it once unpacked.
        made = _zip_folder(copy, place.stem) if is_zip else copy
        try:
            _move_to_free_name(made, place)
        except OSError:
            if os.path.lexists(place):  # another export came first
                raise _taken(target) from None
            raise


def _taken(target: Path) -> InputError:
    return InputError(f"{target}: it exists already, and nothing is overwritten. Give a new name.")


def _zip_folder(folder: Path, top: str) -> Path:
    paths = sorted(filter(Path.is_file, folder.rglob("*")))
    with open(folder.with_suffix(".zip"), "xb") as archive:
        archive.writelines(zipped((f"{top}/{path.relative_to(folder).as_posix()}", path) for path in paths))
    return folder.with_suffix(".zip")


def _move_to_free_name(source: Path, target: Path) -> None:
    """Raises `OSError` if `target` holds anything, even if that came a moment ago."""
    if source.is_dir():
        with suppress(FileNotFoundError):
            target.rmdir()
        source.rename(target)
        return
    try:
        os.link(source, target)  # unlike a rename, this never replaces a file
    except OSError:
        if os.path.lexists(target):
            raise
        source.rename(target)  # the disk has no hard links, as is usual for a memory stick
