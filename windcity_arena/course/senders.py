"""Tells from a file's name in a course's bulk download whose it is, and what its author called it."""

import os
import posixpath
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from windcity_arena.base import composed
from windcity_arena.entries import LONE_SUFFIXES, is_paper, same_name_key, source_text, suffix, without_suffix

_MOODLE = re.compile(r"(.+)_(\d+)_assignsubmission_(?:file|onlinetext|[a-z]+)(?:_(.*))?", re.DOTALL)
_CANVAS = r"(.+?)_(?:(?:LATE|late)_)?(\d{digits})_(?:(\d{digits})_(.+)|((?:text|link)\.html))"
_CANVAS_WITH_LONG_IDS = re.compile(_CANVAS.format(digits="{3,}"), re.DOTALL)
_CANVAS_WITH_ANY_IDS = re.compile(_CANVAS.format(digits="+"), re.DOTALL)
_UPLOAD_MARK = re.compile(r"(?: ?\(\d\d?\))?(?:-\d\d?|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})*$")
"""What Canvas, or a browser before it, adds to the stem of a name that it has seen before."""


@dataclass(frozen=True)
class Sender:
    """A student or a group, as the download names them."""

    name: str
    id: str = ""
    """The course site's number or user name for them."""
    site: str = ""
    """`canvas`, `moodle`, `gradescope` or `blackboard`, if the download shows that."""
    logins: tuple[str, ...] = ()
    """Addresses and user names that may be theirs, the likeliest first."""
    members: tuple["Sender", ...] = ()
    """Those who handed in together, if the download lists them."""

    @property
    def key(self) -> str:
        return f"{same_name_key(self.name)}#{self.id}"


@dataclass(frozen=True)
class Upload:
    """One file or folder at the top of a download."""

    item: str
    """Its name there."""
    sender: Sender
    name: str
    """Its name in the sender's hand-in. It is empty for a folder whose contents are the hand-in."""
    number: int | None = None
    """Canvas's number for the upload, which grows with time."""


def read_uploads(items: Collection[str], folders: Collection[str]) -> list[Upload]:
    """`items` are the names at the top of a download, and `folders` those of them that are folders."""
    # `team_1_2_final.py` is Canvas's only if all its neighbours look so too.
    is_canvas = all(_CANVAS_WITH_ANY_IDS.fullmatch(item) for item in items if not is_paper(item))
    uploads = []
    for item in sorted(items):
        canvas = _CANVAS_WITH_LONG_IDS.fullmatch(item) or (is_canvas and _CANVAS_WITH_ANY_IDS.fullmatch(item))
        if moodle := _MOODLE.fullmatch(item):
            name = moodle[3] or ("" if item in folders else item)
            uploads.append(Upload(item, Sender(composed(moodle[1]), moodle[2]), name))
        elif canvas:
            sender = Sender(composed(canvas[1]), canvas[2])
            uploads.append(Upload(item, sender, canvas[4] or canvas[5], int(canvas[3] or 0)))
        elif item in folders:
            uploads.append(Upload(item, Sender(composed(item)), ""))
        else:
            uploads.append(Upload(item, Sender(composed(without_suffix(item))), item.lstrip(".")))
    return uploads


def is_from_a_course_site(item: str) -> bool:
    return bool(_MOODLE.fullmatch(item) or _CANVAS_WITH_ANY_IDS.fullmatch(item))


def restore_names(uploads: dict[Upload, Path]) -> list[str]:
    """Gives one sender's Canvas files the names that their author gave them: `helpers-2.py` is `helpers.py`.

    Of two uploads of one file the later is kept. A name that the sender's code uses stays as it is.
    Returns a note for each file that is dropped.
    """
    files = [(upload, path) for upload, path in uploads.items() if path.is_file()]
    code = "\n".join(
        source_text(path) for upload, path in files[:100] if suffix(upload.name) in (*LONE_SUFFIXES, ".yaml")
    )
    notes = []
    latest: dict[str, Upload] = {}
    for upload, path in sorted(
        files, key=lambda pair: (pair[0].number, _natural(pair[0].name)), reverse=True
    ):
        stem, ending = posixpath.splitext(upload.name)
        mark = _UPLOAD_MARK.search(stem)
        assert mark is not None
        restored = stem[: mark.start()] + ending
        # Code may put a data file's name together, as in f"weights-{number}.npy".
        start = rf"""["'/]{re.escape(stem[: mark.start() + 1])}"""
        is_composed = ending not in LONE_SUFFIXES and restored not in code and re.search(start, code)
        name = upload.name if upload.name in code or is_composed or not mark.start() else restored
        if name.casefold() in latest:
            notes.append(f"{upload.name} is left out: {latest[name.casefold()].name} is a later upload.")
            path.unlink()
        else:
            latest[name.casefold()] = upload
            os.rename(path, path.with_name(name))
    return notes


def _natural(name: str) -> tuple[int, str]:
    """Sorts `bot.py`, `bot-2.py`, `bot-10.py` in that order."""
    return len(name), name
