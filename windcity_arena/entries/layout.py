"""What a folder of entries holds, found without importing or building any of them.

An entry that was handed in has a receipt beside it, `.receipts/<its name>.json`, which records how it came.
"""

import os
import re
from pathlib import Path

import msgspec

from windcity_arena.base import (
    Entrant,
    InputError,
    composed,
    decode,
    decode_utf8,
    fold,
    is_litter,
    read_bytes,
)
from windcity_arena.building import PROJECT_FILES, SOURCE_SUFFIXES

COMMAND_FILE = "bot.yaml"
PYTHON_FILE = "bot.py"
NOTEBOOK = ".ipynb"
LONE_SUFFIXES = (".py", NOTEBOOK, *SOURCE_SUFFIXES)
ARCHIVE_SUFFIX = re.compile(r"(\.tar)?\.(zip|tar|tgz|gz|bz2|xz|rar|7z)$", re.IGNORECASE)
WHAT_AN_ENTRY_IS = (
    f"An entry is one source file or notebook, or a folder with a {PYTHON_FILE}, "
    f"{COMMAND_FILE}, Cargo.toml or go.mod at its top. `windcity submit` finds the bot in an archive or "
    "in another folder."
)


def is_entry(path: Path) -> bool:
    if os.path.isdir(path):
        return any(os.path.isfile(path / name) for name in (PYTHON_FILE, COMMAND_FILE, *PROJECT_FILES))
    return path.suffix.lower() in LONE_SUFFIXES and os.path.isfile(path)


def is_self_evident(entry: Path) -> bool:
    """Whether an entry is plainly meant as one. A lone `.c` file or a Cargo project may be a tool."""
    if os.path.isdir(entry):
        return os.path.isfile(entry / PYTHON_FILE) or os.path.isfile(entry / COMMAND_FILE)
    return entry.suffix.lower() == ".py"


def entry_stem(entry: Path) -> str:
    """A folder's name, or a file's without its suffix."""
    return entry.name if os.path.isdir(entry) else entry.stem


def without_suffix(file_name: str) -> str:
    """`gale`, for `gale.py`, `gale.py.txt` and `gale.tar.gz` alike."""
    if ARCHIVE_SUFFIX.search(file_name):
        file_name = ARCHIVE_SUFFIX.sub("", file_name)
    elif not file_name.lower().removesuffix(".txt").endswith(LONE_SUFFIXES):
        return os.path.splitext(file_name)[0]
    elif file_name.lower().endswith(".txt"):
        file_name = file_name[: -len(".txt")]
    return os.path.splitext(file_name)[0] if file_name.lower().endswith(LONE_SUFFIXES) else file_name


def visible_paths(folder: Path) -> list[Path]:
    """What a folder of entries holds, sorted. Hidden files, caches and drafts (`_NAME`) are left out."""
    try:
        names = os.listdir(folder)
    except OSError:
        return []
    return [folder / name for name in sorted(names) if not is_litter(name) and not name.startswith("_")]


RECEIPTS = ".receipts"
_MAX_BYTES = 2**20


class Receipt(msgspec.Struct, frozen=True, omit_defaults=True):
    format: int
    entry: str
    """The name of the file or folder."""
    bots: list[str]
    sha256: str
    isolation: str
    submitted: str
    team: str | None = None
    """If it is set, the entry plays as one bot of this name, whatever its files are called or offer."""
    sent_as: str | None = None
    """The name of the archive or folder that it came in."""
    senders: tuple[str, ...] = ()
    """Whose hand-ins in a course's download it came from."""
    checked_under: str | None = None
    """A hash of the ruleset, limits and table sizes of its check."""
    salt: str | None = None
    """For the seal on its command, build and options. An entry from before 2.0.0 has none."""
    edition: int = 1
    """The edition under which it was checked. It holds while the entry's files have this `sha256`."""

    def encode(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self), indent=1) + b"\n"


def receipt_path(entry: Path) -> Path:
    return entry.parent / RECEIPTS / f"{entry_stem(entry)}.json"


def read_receipt(entry: Path) -> Receipt | None:
    """None if the entry was put there by hand, or its receipt is damaged."""
    path = receipt_path(entry)
    try:
        text = decode_utf8(read_bytes(path, _MAX_BYTES), str(path)) if path.is_file() else ""
        receipt = msgspec.json.decode(text, type=Receipt)
    except (InputError, OSError, msgspec.DecodeError, RecursionError):
        return None
    return receipt if composed(receipt.entry) == composed(entry.name) else None


_MAX_SOURCE = 4 * 2**20
_DICT_KEY = re.compile(r"""(['"])([^'"\n]{1,100})\1\s*:|\b(\w{1,100})=[A-Z]""")


def entries_in(folder: Path) -> list[Path]:
    """The entries that play if a config lists this folder."""
    return list(filter(is_fielded, visible_paths(folder)))


def is_fielded(path: Path) -> bool:
    """Whether it plays if a config lists its folder."""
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


def may_offer(entry: Path, name: str, may_be_computed: bool) -> bool:
    """Whether it is worth importing the entry to look for a bot that its hook calls `name`.

    If its text does not show that name, it is imported only if the name `may_be_computed` by the hook, and
    the entry is not a stranger's.
    """
    if (read_receipt(entry) or not may_be_computed) and fold(name) not in map(fold, names_in(entry)):
        return False
    return re.search(r"windcity_bots|import \*", _main_source(entry)) is not None


def _main_source(entry: Path) -> str:
    path = entry / PYTHON_FILE if os.path.isdir(entry) else entry
    try:
        is_python = path.suffix.lower() == ".py" and os.path.isfile(path)
        return decode(read_bytes(path, _MAX_SOURCE), str(path)) if is_python else ""
    except InputError:
        return ""


def was_submitted(entrant: Entrant) -> bool:
    """Whether these very files came through `submit` or `intake`, and so may be a stranger's."""
    receipt = read_receipt(Path(entrant.source))
    return receipt is not None and receipt.sha256 == entrant.sha256
