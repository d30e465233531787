"""What a folder of entries holds, found without importing or building any of them."""

import os
import re
from pathlib import Path

from windcity_arena.base import InputError, decode, fold, read_bytes
from windcity_arena.entries.layout import PYTHON_FILE, entry_stem, is_entry, is_self_evident, visible_paths
from windcity_arena.entries.receipts import read_receipt

_MAX_SOURCE = 4 * 2**20
_DICT_KEY = re.compile(r"""(['"])([^'"\n]{1,100})\1\s*:|\b(\w{1,100})=[A-Z]""")


def entries_in(folder: Path) -> list[Path]:
    """The entries that the folder fields."""
    return list(filter(is_fielded, visible_paths(folder)))


def is_fielded(path: Path) -> bool:
    return is_entry(path) and (is_self_evident(path) or read_receipt(path) is not None)


def names_in(entry: Path) -> list[str]:
    """The names that an entry uses: its file's, and its bots' as its receipt or its hook's text gives them.

    A hook may also compute names. If the entry has no receipt, a clash with those shows when a run starts.
    """
    receipt = read_receipt(entry)
    if receipt and receipt.team:
        return [entry_stem(entry), receipt.team]
    hook = _main_source(entry).partition("def windcity_bots")[2]
    keys = [quoted or keyword for _, quoted, keyword in _DICT_KEY.findall(re.split(r"\n[^\s#]", hook)[0])]
    return [entry_stem(entry), *(receipt.bots if receipt else ()), *keys]


def may_offer(entry: Path, name: str) -> bool:
    """Whether it is worth importing the entry to look for a bot that a hook calls `name`.

    One with a receipt may be a stranger's, so it is imported only if it is known to use that name.
    """
    if read_receipt(entry) and fold(name) not in map(fold, names_in(entry)):
        return False
    return re.search(r"windcity_bots|import \*", _main_source(entry)) is not None


def _main_source(entry: Path) -> str:
    path = entry / PYTHON_FILE if os.path.isdir(entry) else entry
    try:
        is_python = path.suffix.lower() == ".py" and os.path.isfile(path)
        return decode(read_bytes(path, _MAX_SOURCE), str(path)) if is_python else ""
    except InputError:
        return ""
