"""What can be told from a bot's source without running it."""

import os
import re
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path

from windcity_arena.base import Entrant, InputError, decode, entry_files, read_bytes
from windcity_arena.entries.layout import NOTEBOOK
from windcity_arena.entries.loading import Offer
from windcity_arena.game import KINDS
from windcity_arena.sdk import MAX_NOTEBOOK, read_notebook

_MOST_BYTES = 4 * 2**20
_FRAME = re.compile(r'^ *File "(.*)", line (\d{1,9})', re.MULTILINE)


def _python_files(entrant: Entrant) -> Iterator[tuple[Path, str]]:
    for path in entry_files(Path(entrant.source)).values() if entrant.kind in ("file", "folder") else ():
        try:
            if path.suffix.lower() == ".py":
                yield path, decode(read_bytes(path, _MOST_BYTES), str(path))
            elif entrant.kind == "file":
                yield path, read_notebook(read_bytes(path, MAX_NOTEBOOK), str(path), entrant.edition).source
        except (InputError, SyntaxError):
            continue


def own_line(entrant: Entrant, detail: str, method: str) -> tuple[str, int] | None:
    """The author's last line in a fault's traceback. If it has none, the line on which `method` starts."""
    for file, line in reversed(_FRAME.findall(detail)):
        if entrant.has_files and Path(file).is_relative_to(entrant.source):
            return file, int(line)
    starts = [
        (str(path), text.count("\n", 0, match.start()) + 1)
        for path, text in _python_files(entrant)
        for match in re.finditer(rf"^[ \t]+def {method}\(", text, re.MULTILINE)
    ]
    return starts[0] if len(starts) == 1 else None


def misspelt_methods(offer: Offer) -> dict[str, str]:
    """Methods that nothing calls and that resemble a decision which the bot leaves to its default."""
    missing = [kind for kind in KINDS if kind not in offer.methods]
    source = "\n".join(text for _, text in _python_files(offer.entrant))
    meant = {}
    for method in offer.methods:
        if method not in KINDS and not _is_used(method, source):
            words = re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", "_", method).lower())
            near = get_close_matches(method.lower(), KINDS, n=1, cutoff=0.75)
            # `choose_plan` and `place_house` need the source to show that they are no helpers.
            near += [word for word in words if source and word in KINDS]
            if near and near[0] in missing:
                meant[method] = near[0]
    return meant


def _is_used(method: str, source: str) -> bool:
    # `view.orders` and `ruleset.insurance` are the arena's, whatever the bot's own methods are called.
    before = r"(?<!view)(?<!ruleset)(?<!rules)\.|['\"]|= *"
    return re.search(rf"(?:{before}){re.escape(method)}\b", source) is not None


def hidden_files_named(entrant: Entrant) -> list[str]:
    """Hidden files and folders beside a bot.py that its source mentions. An entry's copy will lack them."""
    names = sorted(os.listdir(entrant.source)) if entrant.kind == "folder" else []
    source = "\n".join(text for _, text in _python_files(entrant))
    return [name for name in names if name[0] == "." and re.search(f"['\"/]{re.escape(name)}['\"/]", source)]


def left_out_of_notebook(entrant: Entrant) -> str:
    """A sentence that lists the cells that do not run; empty if all do, or if the entry is no notebook."""
    path = Path(entrant.source)
    if entrant.kind != "file" or path.suffix.lower() != NOTEBOOK:
        return ""
    try:
        return read_notebook(read_bytes(path, MAX_NOTEBOOK), str(path), entrant.edition).left_out
    except (InputError, SyntaxError):
        return ""


def has_hook(entrant: Entrant) -> bool:
    """Whether its files may offer other bots besides."""
    return any("windcity_bots" in text for _, text in _python_files(entrant))
