"""Makes a private copy of a file, folder or zip, shaped as it will stand in bots/."""

import os
from dataclasses import dataclass
from pathlib import Path

from windcity_arena.entries.archive import unpack
from windcity_arena.entries.catalogue import COMMAND_FILE
from windcity_arena.entries.files import MAX_DEPTH, copy_entry, is_litter
from windcity_arena.entries.names import check_file_name, without_py
from windcity_arena.inputs.errors import InputError

_PAPERS = ("readme", "license", "licence", "copying")


@dataclass(frozen=True)
class Staged:
    name: str
    path: Path
    origin: Path | None
    """The file or folder that it is a copy of; None if it came in a zip."""
    notes: tuple[str, ...] = ()


def stage_entry(source: Path, name: str | None, home: Path) -> Staged:
    """Copies `source` into the empty folder `home`, so that what is checked is what enters."""
    whole = Path(os.path.abspath(source))
    if whole.is_symlink():
        raise InputError(f"{source}: this is a link. Give the real file or folder.")
    is_zip = whole.is_file() and whole.suffix.lower() == ".zip"
    if is_zip:
        unpacked = home / "unpacked" / (whole.stem.strip(".") or "zip")
        unpack(source, unpacked)
        whole = unpacked
    entry = _unwrapped(whole, source)
    if entry.name == "bot.py" and entry == whole and name is None:
        raise InputError(
            f"{source}: a bot.py has no name of its own. Submit the folder that it is in, or give --name."
        )
    name = without_py((entry.name if name is None else name).strip())
    check_file_name(name, "Give another with --name.")
    path = home / "entry" / (name if entry.is_dir() else f"{name}.py")
    copy_to(entry, path)
    return Staged(name, path, None if is_zip else entry)


def copy_to(entry: Path, target: Path) -> None:
    copy_entry(entry, target, executable=(entry / COMMAND_FILE).is_file())


def _unwrapped(path: Path, source: Path) -> Path:
    """The bot's file or folder, within any folders that hold nothing else."""
    for _ in range(MAX_DEPTH):
        if path.is_symlink():
            raise InputError(f"{path}: this is a link. Put the real file in its place.")
        if not path.is_dir():
            if path.suffix.lower() == ".py":
                return path
            break
        names = [name for name in os.listdir(path) if not is_litter(name)]
        if "bot.py" in names or COMMAND_FILE in names:
            return path
        names = [name for name in names if name.partition(".")[0].lower() not in _PAPERS]
        if len(names) != 1:
            break
        path = path / names[0]
    raise InputError(
        f"{source}: this is no entry. Give one `.py` file, a folder with a bot.py or a {COMMAND_FILE} at its "
        "top, or a `.zip` of either."
    )
