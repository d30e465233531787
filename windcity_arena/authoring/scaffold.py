"""Writes a new arena and a first bot. Nothing that exists is ever overwritten."""

import keyword
import os
import re
from pathlib import Path
from string import Template

from windcity_arena.entries.catalogue import Catalogue, entries_in
from windcity_arena.entries.names import check_file_name, namesakes, refuse_taken, without_py
from windcity_arena.inputs.errors import InputError

CONFIG = "configs/tournament.yaml"
_TEMPLATES = Path(__file__).with_name("templates")
_SECRETS = "# Whoever has a secret can work out every deck.\n*.secret\n"
_RESULTS = "# An unfinished run holds its seed. Publish a finished one with `git add -f`.\n*\n!.gitignore\n"
_LITTER = "__pycache__/\n.venv/\n/bots/.replaced/\n/bots/.incoming/\n"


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
    if not entries_in(folder / "bots"):  # or it would join a competition that is under way
        files = {"bots/starter.py": _first_bot("starter"), **files}
    return {folder / name: _write_new(folder / name, text) for name, text in files.items()}


def new_bot(typed: str, bots: Path, catalogue: Catalogue) -> Path:
    name, cure = without_py(typed.strip()), "Choose another name."
    check_file_name(name, cure)
    if present := namesakes(bots, name):
        raise InputError(f"{present[0]} exists already, and is left as it is. {cure}")
    refuse_taken([name], catalogue, bots, cure)
    path = bots / f"{name}.py"
    if not _write_new(path, _first_bot(name)):
        raise InputError(f"{path} exists already, and is left as it is. {cure}")
    return path


def _first_bot(name: str) -> str:
    title = "".join(word[0].upper() + word[1:] for word in re.findall("[A-Za-z0-9]+", name))
    if not title.isidentifier() or keyword.iskeyword(title) or title == "Bot":
        title = f"My{title}Bot"
    return Template((_TEMPLATES / "bot.template").read_text(encoding="utf-8")).substitute(name=title)


def _write_new(path: Path, text: str) -> bool:
    if path.parent.exists() and not path.parent.is_dir():
        raise InputError(f"{path.parent}: this is a file, and a folder is needed here. Move it away.")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with open(path, "x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        return False
    return True
