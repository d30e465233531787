"""A course's bulk download, as a folder or an archive, from which one team's files are copied at a time."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from windcity_arena.base import (
    MAX_BYTES,
    MAX_FILES,
    InputError,
    Warn,
    copy_files,
    is_litter,
    quote,
    read_bytes,
    scratch_folder,
)
from windcity_arena.building import PROJECT_FILES
from windcity_arena.course import gradescope
from windcity_arena.course.canvas_names import restore_names
from windcity_arena.course.senders import Upload, is_from_a_course_site, read_uploads
from windcity_arena.entries import (
    COMMAND_FILE,
    LONE_SUFFIXES,
    PYTHON_FILE,
    Allowance,
    Bounds,
    Member,
    Parts,
    extract,
    is_archive,
    opened,
    path_parts,
    refuse_escape,
    suffix,
    wanted_files,
)

MAX_UPLOADS = 20_000
_MAX_METADATA = 256 * 2**20
_GB = 2**30
_BOUNDS = Bounds(packed=16 * _GB, index=64 * 2**20, members=300_000, unpacked=16 * _GB)
_TOO_LARGE = (
    f"a download may have {_BOUNDS.members:,} files and {_BOUNDS.packed // _GB} GB. "
    "Unpack it, and give the folder."
)
_COURSE_PAPERS = ("readme", "index", "roster", "grades", "manifest")
_SPREADSHEETS = (".csv", ".tsv", ".xls", ".xlsx", ".ods")
_ONE_BOTS_FILES = {PYTHON_FILE, COMMAND_FILE, *PROJECT_FILES, "src"}


class Download(ABC):
    def __init__(self, path: Path) -> None:
        self.path = path
        self._top: Parts = ()

    @abstractmethod
    def _list(self, folder: Parts) -> dict[str, bool]:
        """Each name in a folder, and whether it is a folder."""

    @abstractmethod
    def _copy(self, item: str, target: Path, allowance: Allowance) -> None:
        """Copies one item of the top folder to `target / item`."""

    def uploads(self, warn: Warn) -> list[Upload]:
        items = self._items()
        while self._is_a_wrapper(only := _without_spreadsheets(items)):
            self._top = (*self._top, *only)
            items = self._items()
        self._found_top()
        metadata = self._read(gradescope.METADATA) if items.pop(gradescope.METADATA, None) is False else None
        if len(items) > MAX_UPLOADS:
            raise InputError(f"{self.path}: it has over {MAX_UPLOADS:,} hand-ins. Take it in parts.")
        for item in [item for item, is_folder in items.items() if not is_folder and _is_the_courses(item)]:
            warn(f"{item} in {self.path} is passed over: it is no team's.")
            del items[item]
        if not items:
            raise InputError(f"{self.path}: it holds no hand-ins. Give the course's download.")
        if not {COMMAND_FILE, *PROJECT_FILES}.isdisjoint(items) or list(items) == [PYTHON_FILE]:
            raise InputError(f"{self.path}: this is one bot. Enter it with `windcity submit`.")
        inner = self._in_only_folder(items) if metadata is None else []
        if len(inner) > 1 and _ONE_BOTS_FILES.isdisjoint(inner):
            warn(f"{next(iter(items))} is taken as one team. If it holds the whole class, give that folder.")
        uploads = read_uploads(items, {item for item, is_folder in items.items() if is_folder}, self._read)
        return uploads if metadata is None else gradescope.with_submitters(uploads, metadata)

    def _found_top(self) -> None:  # noqa: B027
        """Called once the folder that holds the hand-ins is known."""

    def _read(self, item: str) -> bytes:
        """A file in the top folder that the course site wrote."""
        with scratch_folder() as scratch:
            self._copy(item, Path(scratch, "copy"), Allowance(size=_MAX_METADATA))
            return read_bytes(Path(scratch, "copy", item), _MAX_METADATA)

    def _items(self) -> dict[str, bool]:
        return {name: is_folder for name, is_folder in self._list(self._top).items() if _may_be_a_teams(name)}

    def _in_only_folder(self, items: dict[str, bool]) -> list[str]:
        """What lies in it, if `items` are just one folder that no course site has named."""
        if list(items.values()) != [True] or is_from_a_course_site(name := next(iter(items))):
            return []
        return [item for item in self._list((*self._top, name)) if _may_be_a_teams(item)]

    def _is_a_wrapper(self, items: dict[str, bool]) -> bool:
        """Whether all lies in one folder that is not a team's, as it does when a folder is zipped."""
        if not (inner := self._in_only_folder(items)):
            return False
        [name] = items
        if gradescope.METADATA in inner or any(map(is_from_a_course_site, inner)):
            return True
        is_named_so = bool(re.search("^(download|hand|teams|entries)|submissions", name.lower()))
        is_packed_whole = self.path.is_file() and not self._top
        return (is_named_so or is_packed_whole) and _ONE_BOTS_FILES.isdisjoint(inner) and len(self._top) < 5

    def gather(self, uploads: list[Upload], folder: Path, allowance: Allowance) -> list[str]:
        """Copies one sender's uploads into a new `folder`, as they left their author. Returns any notes."""
        copies: dict[Upload, Path] = {}
        for upload in uploads:
            self._copy(upload.item, folder / ".arriving" / str(len(copies)), allowance)
            copies[upload] = folder / ".arriving" / str(len(copies)) / upload.item
        copies = {upload: copy for upload, copy in copies.items() if copy.exists()}
        notes = restore_names({upload: copy for upload, copy in copies.items() if upload.number is not None})
        for upload, copy in copies.items():
            for path in list(copy.parent.iterdir()):  # `restore_names` may have renamed or removed it
                if path.is_dir() and not upload.name:
                    moves = {inner: inner.name for inner in path.iterdir()}
                else:
                    moves = {path: upload.name if path == copy else path.name}
                for source, name in moves.items():
                    if name in (".", "..") or os.path.lexists(folder / name):
                        raise InputError(f"It has {quote(name)} twice. Keep only one.")
                    source.rename(folder / name)
        return notes


class _Folder(Download):
    def _list(self, folder: Parts) -> dict[str, bool]:
        try:
            with os.scandir(self.path.joinpath(*folder)) as found:
                return {item.name: item.is_dir(follow_symlinks=False) for item in found}
        except OSError as error:
            raise InputError(
                f"{error.filename}: cannot be read ({error.strerror}). Check the path."
            ) from None

    def _copy(self, item: str, target: Path, allowance: Allowance) -> None:
        source = self.path.joinpath(*self._top, item)
        try:
            files = wanted_files(source)
        except InputError as error:  # the team is told of its own paths only
            raise InputError(str(error).replace(os.path.join(source.parent, ""), "")) from None
        allowance.files -= len(files)
        allowance.size -= sum(path.stat().st_size for path in files.values())
        if allowance.files < 0 or allowance.size < 0:
            raise InputError(
                f"An entry may have {MAX_FILES:,} files and {MAX_BYTES // 2**20} MB. Remove what the bot "
                "does not need."
            )
        target.mkdir(parents=True)
        copy_files(files, target / item)


class _Archive(Download):
    def __init__(self, path: Path, members: list[Member]) -> None:
        super().__init__(path)
        self._members = [(path_parts(member.name), member) for member in members]
        self._by_item: dict[str, list[Member]] = {}

    def _found_top(self) -> None:
        depth = len(self._top)
        for parts, member in self._members:
            # A path that leaves a team's folder refuses that team. One that has no team refuses the download.
            if member.name.startswith("/") or any(
                re.fullmatch(r"\.\.|[A-Za-z]:", p) for p in parts[: depth + 1]
            ):
                refuse_escape(member, str(self.path))
            if parts[:depth] == self._top and len(parts) > depth:
                name = "/".join((_plain_name(parts[depth]), *parts[depth + 1 :])) + (
                    "/" if member.name.endswith("/") else ""
                )
                self._by_item.setdefault(parts[depth], []).append(replace(member, name=name))

    def _list(self, folder: Parts) -> dict[str, bool]:
        depth = len(folder)
        return {
            parts[depth]: len(parts) > depth + 1 or member.name.endswith("/")
            for parts, member in self._members
            if parts[:depth] == folder and len(parts) > depth
        }

    def _copy(self, item: str, target: Path, allowance: Allowance) -> None:
        extract(self._by_item[item], target, self.path.name, allowance)
        if os.path.lexists(target / _plain_name(item)):
            os.rename(target / _plain_name(item), target / item)


@contextmanager
def open_download(path: Path) -> Iterator[Download]:
    if path.is_dir():
        yield _Folder(path)
    elif not path.exists():
        raise InputError(f"{path}: there is no such file or folder. Check the path.")
    elif path.is_file() and is_archive(path.name):
        with opened(path, str(path), _BOUNDS, _TOO_LARGE) as members:
            yield _Archive(path, members)
    else:
        cure = " For one bot, use `windcity submit`." if suffix(path.name) in LONE_SUFFIXES else ""
        raise InputError(f"{path}: give a folder of hand-ins, or a .zip or .tar.gz of one.{cure}")


def _plain_name(item: str) -> str:
    """While it is unpacked, `Q: Wind` must not be taken for a path on a drive, nor `.NET` for hidden."""
    return re.sub(r"^\.|:", "_", item)


def _may_be_a_teams(item: str) -> bool:
    """A team may be called `.NET`. But `._NAME` is what macOS adds beside NAME."""
    is_a_hand_in = is_from_a_course_site(item) or is_archive(item) or suffix(item) in LONE_SUFFIXES
    return not is_litter(item) or (is_a_hand_in and not item.startswith("._"))


def _without_spreadsheets(items: dict[str, bool]) -> dict[str, bool]:
    """A roster may lie beside the folder that holds the hand-ins."""
    return {
        item: is_folder
        for item, is_folder in items.items()
        if is_folder or is_from_a_course_site(item) or suffix(item) not in _SPREADSHEETS
    }


def _is_the_courses(file: str) -> bool:
    if is_from_a_course_site(file) or is_archive(file) or suffix(file) in LONE_SUFFIXES:
        return False
    return suffix(file) in _SPREADSHEETS or file.lower().startswith(_COURSE_PAPERS)
