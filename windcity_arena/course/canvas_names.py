"""Undoes what Canvas does to the name of a file that is uploaded twice."""

import os
import posixpath
import re
from pathlib import Path

from windcity_arena.course.senders import Upload
from windcity_arena.entries import LONE_SUFFIXES, source_text, suffix

_UPLOAD_MARK = re.compile(r"(?: ?\(\d\d?\))?(?:-\d\d?|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})*$")
"""What Canvas, or a browser before it, adds to the stem of a name that it has seen before."""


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
