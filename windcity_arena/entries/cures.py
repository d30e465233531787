"""The one thing to change, for the ways in which a bot that plays at home crashes here."""

import re
from collections.abc import Iterator
from pathlib import Path

from windcity_arena.base import Entrant, entry_files, quote
from windcity_arena.building import CURE
from windcity_arena.entries.hand_in import LFS_POINTER, is_paper, source_text
from windcity_arena.entries.sources import C_SOURCES

_NO_WRITING = (
    "A bot cannot write any file, not even a log, or read one outside its own folder. Print to standard "
    "error instead, which is kept for you."
)
_BY_OUTPUT = {
    r"No module named '(\w{1,100})'": (
        "The arena has no library `{}`, and installs nothing from a requirements.txt. Ask the organiser to "
        "install it. If it is pure Python or your own, put it in one folder with your bot.py."
    ),
    r"Cannot find (?:module|package) '([@\w][\w/.-]{0,100})'": (
        "The arena installs nothing, so `{}` is missing. Run `npm install --omit=dev --no-bin-links`, and "
        "hand in node_modules/ too."
    ),
    r"(?i)read-?only ?file ?system|permission ?(?:denied|error)|AccessDenied|EROFS|EACCES": _NO_WRITING,
    r"no main manifest attribute|Could not find or load main class": (
        "Java finds no compiled class to start from, as in a jar of sources. Hand in the .java files without "
        "`build` and `command`, and the arena compiles them."
    ),
    r"UnsupportedClassVersionError": "It was compiled for a newer Java. Hand in the sources.",
    r"Initial heap size set to a larger value": "Take `-Xms` out of `command`: `memory` is less.",
    r'Unknown file extension ".ts"': (
        "This Node cannot run TypeScript. Run `npx tsc`, hand in the JavaScript too, and start that."
    ),
}
_OPENS_TO_WRITE = re.compile(r'\bf(?:re)?open\s*\([^;]{1,200}?,\s*"[wa]')


def crash_with_cure(detail: str, printed: str, entrant: Entrant) -> str:
    """A crash's detail, and after it the cure, if that is known."""
    if CURE in detail or not entrant.has_files:
        return detail
    cure = next(_cures(detail, printed, entry_files(Path(entrant.source)), entrant), None)
    return f"{detail}\n{CURE}{cure}" if cure else detail


def _cures(detail: str, printed: str, files: dict[str, Path], entrant: Entrant) -> Iterator[str]:
    for name, path in files.items():
        if not is_paper(name) and path.stat().st_size < 1024 and path.read_bytes().startswith(LFS_POINTER):
            yield (
                f"{quote(name or path.name)} is a Git LFS pointer, and not the file itself. Run "
                "`git lfs pull`, and hand in the files from that folder."
            )
    if detail.startswith("the build "):
        return
    # A Python bot's traceback says it all. A program prints why it ends, and may have printed more before.
    last_words = f"{detail}\n{printed[-2000:]}" if entrant.command else detail.rpartition("\n")[2]
    for pattern, cure in _BY_OUTPUT.items():
        if match := re.search(pattern, last_words):
            yield cure.format(*match.groups())
    if "SIGSEGV" in detail:  # C says nothing of a file that it could not open
        sources = (path for path in files.values() if path.suffix in C_SOURCES)
        if any(_OPENS_TO_WRITE.search(source_text(path)) for path in sources):
            yield f"`fopen` gives NULL here. {_NO_WRITING}"
