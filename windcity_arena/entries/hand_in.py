"""A hand-in's files, what their names say of them, and a `Candidate` for its bot.

All paths within a hand-in are relative, with forward slashes.
"""

import posixpath
import re
from dataclasses import dataclass, field
from pathlib import Path

from windcity_arena.base import decode

Files = dict[str, Path]
"""A hand-in's files by their path within it."""

_PAPER_STEMS = ("readme", "license", "licence", "copying")
_PAPER_SUFFIXES = (
    *(".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".md", ".tex", ".ppt", ".pptx", ".html"),
    *(".mp4", ".mov", ".png", ".jpg", ".jpeg", ".gif"),
)
_TEST_WORDS = {"test", "tests", "testing", "conftest"}
_SIDE_WORDS = _TEST_WORDS | {
    *("train", "training", "eval", "evaluate", "benchmark", "benchmarks", "docs"),
    *("old", "backup", "example", "examples", "baseline", "baselines", "opponent", "opponents"),
}
_MAX_SOURCE = 2**20
LFS_POINTER = b"version https://git-lfs.github.com/spec/"
"""The start of the small text that git keeps in place of a large file."""


def suffix(path: str) -> str:
    return posixpath.splitext(path)[1].lower()


def stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def is_paper(path: str) -> bool:
    """Whether it is for people to read: a report, a README, a picture."""
    name = posixpath.basename(path).lower()
    is_notice = name.partition(".")[0] in _PAPER_STEMS and suffix(name) != ".py"
    return is_notice or name == "requirements.txt" or suffix(name) in _PAPER_SUFFIXES


def is_test(path: str) -> bool:
    return not _TEST_WORDS.isdisjoint(_words(path))


def side_words(path: str) -> int:
    """How many words of the path, such as `tests` or `old`, say that this is not the bot that should play."""
    return sum(word in _SIDE_WORDS for word in _words(path))


def _words(path: str) -> list[str]:
    return re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", path).lower())


def is_within(path: str, folder: str) -> bool:
    return not folder or path.startswith(folder + "/")


def under(files: Files, folder: str) -> Files:
    """The files in `folder`, by their path within it."""
    start = len(folder) + 1 if folder else 0
    return {name[start:]: path for name, path in files.items() if is_within(name, folder)}


def folders_above(path: str) -> list[str]:
    """From the nearest to the top, which is the empty string."""
    parts = path.split("/")
    return ["/".join(parts[:depth]) for depth in range(len(parts) - 1, -1, -1)]


def source_text(path: Path) -> str:
    """The first megabyte of a source file, in whatever encoding it has."""
    with open(path, "rb") as file:
        return decode(file.read(_MAX_SOURCE), str(path))


LONE = ""
"""The key of a one-file entry's file, as in `entry_files`."""


@dataclass(frozen=True)
class Candidate:
    main: str
    """The file that makes it a bot, by its path in the hand-in."""
    files: Files
    """The entry's files, by the path that each will have."""
    top: str
    """The file or folder of the hand-in that becomes the entry."""
    written: dict[str, str] = field(default_factory=dict)
    """The text of files that the entry needs and the hand-in lacks."""
    needs_recipe: bool = False
    """Whether it is a folder of sources that needs a bot.yaml to say how they are built."""
    note: str = ""
    """What was changed so that it can play."""
