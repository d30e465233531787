"""A final that is held back until the organiser reveals it.

It is played inside `held/`, which only the folder's owner can enter, and the journal gets only hashes of
it. Everything public reads `final/`, and only once `state.final` is "finished". So a page, a download or a
command that knows nothing of holding finds nothing to give away.
"""

import stat
from contextlib import suppress
from pathlib import Path

from windcity_arena.base import InputError, sync
from windcity_arena.game import digest
from windcity_arena.results import ENTRANTS, OUTPUT, inside, make_private
from windcity_arena.season import events
from windcity_arena.season.journal import Journal, now
from windcity_arena.season.layout import FINAL, HELD, JOURNAL, SECRET
from windcity_arena.season.state import State
from windcity_arena.tournament import read_secret


def final_folder(folder: Path, state: State) -> Path:
    """Where the final is, even while it is held. This is for playing it, and for the organiser's eyes."""
    is_moved = state.final == "held" and (folder / FINAL).exists()  # by a reveal that was cut short
    return inside(folder, held_name(folder) if state.is_final_held and not is_moved else FINAL)


def held_name(folder: Path) -> str:
    """The held final's path, which is made from the secret so that no bot can guess it.

    The sandbox stops a bot from listing a folder, but not from asking the size of a file whose path it knows.
    """
    if not (folder / SECRET).exists():  # a published copy, which has no held files either
        return f"{HELD}/{FINAL}"
    return f"{HELD}/{FINAL}-{digest(read_secret(folder / SECRET), HELD).hex()[:16]}"


def make_held_folder(folder: Path) -> None:
    make_private(inside(folder, HELD))
    (folder / HELD / ".gitignore").write_text("*\n")


def reveal(journal: Journal) -> None:
    """Moves a held final to `final/`, and then records that. If it is cut short, call it again."""
    folder = journal.folder
    with journal.lock("final"), journal.writing() as state:
        if state.final == "finished":
            return
        if state.final == "none":
            raise InputError("There is no final to reveal, since it has not been played yet.")
        if state.final == "running":
            raise InputError("The final is unfinished. Reveal it when all its games have been played.")
        home = final_folder(folder, state)
        _open_public_files(home, stat.S_IMODE((folder / JOURNAL).stat().st_mode) & 0o044)
        home.rename(folder / FINAL)
        sync(folder)
        journal.record(events.Revealed(time=now()))
        with suppress(OSError):  # the organiser may have put files of their own there
            (folder / HELD / ".gitignore").unlink(missing_ok=True)
            (folder / HELD).rmdir()


def _open_public_files(home: Path, readers: int) -> None:
    """In a restored backup, only their owner can read the files of a held final."""
    for path in home.rglob("*"):
        if path.is_file() and path.relative_to(home).parts[0] not in (ENTRANTS, OUTPUT):
            path.chmod(stat.S_IMODE(path.stat().st_mode) | readers)
