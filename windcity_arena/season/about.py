"""`about.md`: the organiser's text for the front page.

It may hold rules and prizes, so each edit goes into the journal, as one of `season.yaml` does. The pages are
drawn from the journal's copy.
"""

import os
from functools import lru_cache
from pathlib import Path

from windcity_arena.base import InputError, decode, printable, read_bytes, write_whole
from windcity_arena.season import events
from windcity_arena.season.journal import Journal, machine_trouble, now
from windcity_arena.season.layout import ABOUT, SECRET

_MAX_BYTES = 4 * events.MAX_ABOUT + 4


def apply_about(journal: Journal) -> None:
    """Puts an edit of the file into the journal. A published copy has no such file, and stays as it is."""
    if (journal.folder / SECRET).exists() and _read(journal) != journal.state().about:
        with journal.writing() as state:
            if (text := _read(journal)) != state.about:
                journal.record(events.AboutChanged(time=now(), text=text))


def write_about(journal: Journal, typed: str) -> None:
    text, path = clean_about(typed), (journal.folder / ABOUT).resolve()
    with machine_trouble(journal.folder), journal.writing():
        write_whole(path, f"{text}\n".encode(), durable=True)
    apply_about(journal)


def clean_about(typed: str) -> str:
    text = printable("\n".join(typed.splitlines()), keep="\n\t").strip("\n").rstrip()
    if len(text) > events.MAX_ABOUT:
        raise InputError(
            f"The text has {len(text):,} characters, and may have {events.MAX_ABOUT:,}. Link to the rest."
        )
    return text


def _read(journal: Journal) -> str:
    path = journal.folder / ABOUT
    if not os.path.lexists(path):
        return ""
    return _text_of(read_bytes(path, _MAX_BYTES), path)


@lru_cache(maxsize=4)
def _text_of(data: bytes, path: Path) -> str:
    """Cached, since the server looks at the file for each front page."""
    text = decode(data, str(path))
    try:
        return clean_about(text)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
