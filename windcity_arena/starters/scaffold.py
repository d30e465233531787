"""Writes a new arena and a first bot. Nothing that exists is ever overwritten."""

import os
import shutil
import tempfile
from pathlib import Path

from windcity_arena.base import InputError
from windcity_arena.building import SOURCE_SUFFIXES
from windcity_arena.entries import (
    BotsFolder,
    Catalogue,
    check_file_name,
    entries_in,
    namesakes,
    without_py,
)
from windcity_arena.game import MARKER, MARKER_TEXT
from windcity_arena.starters.languages import python_starter, starter_files

CONFIG = "configs/tournament.yaml"
_TEMPLATES = Path(__file__).with_name("templates")
_SECRETS = "# Whoever has a secret can work out every deck.\n*.secret\n"
_RESULTS = "# An unfinished run holds its seed. Publish a finished one with `git add -f`.\n*\n!.gitignore\n"
_LITTER = "__pycache__/\n.venv/\n/bots/.replaced/\n/bots/.incoming/\n"
_CURE = "Choose another name."


def init_arena(folder: Path) -> dict[Path, bool]:
    """Each of an arena's files, and whether it was written now."""
    for path in (folder, folder / "bots", folder / "configs", folder / "results"):
        if os.path.lexists(path) and not path.is_dir():
            raise InputError(f"{path}: this is a file, and an arena needs a folder here. Move it away.")
    files = {
        CONFIG: (_TEMPLATES / "tournament.yaml").read_text(encoding="utf-8"),
        # Also beside the secrets themselves, since the folder may have a .gitignore of its own.
        "configs/.gitignore": _SECRETS,
        "results/.gitignore": _RESULTS,
        ".gitignore": _SECRETS + _LITTER,
    }
    if not os.path.lexists(folder / CONFIG):  # an arena that exists keeps the ruleset that `play` uses there
        files = {MARKER: MARKER_TEXT, **files}
    if not entries_in(folder / "bots"):  # or it would join a competition that is under way
        files = {"bots/starter.py": python_starter("starter"), **files}
    return {folder / name: _write_new(folder / name, text) for name, text in files.items()}


def new_bot(
    typed: str, bots: Path, catalogue: Catalogue, language: str = "python", search: bool = False
) -> Path:
    """Writes a starter into the folder `bots`: a file for Python, and a folder for any other language."""
    name = without_py(typed.strip())
    if language != "python" and name.lower().endswith(SOURCE_SUFFIXES):
        name = name.rpartition(".")[0]
    check_file_name(name, _CURE)
    if present := namesakes(bots, name):
        raise _exists(present[0])
    BotsFolder(bots, catalogue).refuse_taken([name], _CURE)
    if language != "python":
        return _write_folder(bots / name, starter_files(language, name, search))
    path = bots / f"{name}.py"
    if not _write_new(path, python_starter(name)):
        raise _exists(path)
    return path


def _exists(path: Path) -> InputError:
    return InputError(f"{path} exists already, and is left as it is. {_CURE}")


def _make_parent(path: Path) -> None:
    if path.parent.exists() and not path.parent.is_dir():
        raise InputError(f"{path.parent}: this is a file, and a folder is needed here. Move it away.")
    path.parent.mkdir(parents=True, exist_ok=True)


def _write_new(path: Path, text: str) -> bool:
    _make_parent(path)
    try:
        with open(path, "x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        return False
    return True


def _write_folder(folder: Path, files: dict[str, bytes]) -> Path:
    """The folder appears whole or not at all, since half a bot would be fielded too."""
    _make_parent(folder)
    hidden = Path(tempfile.mkdtemp(prefix=".new-", dir=folder.parent))
    try:
        for name, data in files.items():
            (hidden / "bot" / name).parent.mkdir(parents=True, exist_ok=True)
            (hidden / "bot" / name).write_bytes(data)
        if os.path.lexists(folder):
            raise _exists(folder)
        (hidden / "bot").rename(folder)
    finally:
        shutil.rmtree(hidden, ignore_errors=True)
    return folder
