"""Writes `OUT/<team>/` for each team, without losing anything that is already in `OUT`."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from hashlib import sha256
from pathlib import Path

from windcity_arena.base import InputError, composed, locked, quote
from windcity_arena.entries import file_stem
from windcity_arena.report.feedback.files import SUMMARY, TeamFiles
from windcity_arena.report.feedback.teams import Feedback
from windcity_arena.report.folder import replace_folder

_OWN_NAMES = {SUMMARY, "index.html", "replay.html", "rules.html", "games.csv"}
_OWN_NAMES |= {"assets", "replays", "games", "output", "parts"}


def write_feedback(
    out: Path, teams: Sequence[Feedback], progress: Callable[[int, int], None] | None = None
) -> dict[str, Path]:
    """Each team's folder, by its name. Only its owner can read it, and an earlier one is replaced whole."""
    folders = {name: out / folder for name, folder in folder_names(team.name for team in teams).items()}
    if os.path.lexists(out) and not out.is_dir():
        raise InputError(f"{out}: this is not a folder. Give another --out.")
    out.mkdir(parents=True, exist_ok=True)
    with locked(out):
        for folder in folders.values():
            _refuse_to_lose(folder)
        for done, team in enumerate(teams, 1):
            replace_folder(folders[team.name], TeamFiles(team), mode=0o700)
            if progress:
                progress(done, len(teams))
    return folders


def folder_names(names: Iterable[str]) -> dict[str, str]:
    """Each team's usual file name. Where two differ only in case or accents, a hash keeps them apart."""
    stems = {name: file_stem(name) for name in names}
    uses = Counter(composed(stem).casefold() for stem in stems.values())
    return {
        name: stem
        if uses[composed(stem).casefold()] == 1
        else f"{stem}-{sha256(name.encode()).hexdigest()[:8]}"
        for name, stem in stems.items()
    }


def _refuse_to_lose(folder: Path) -> None:
    if not os.path.lexists(folder):
        return
    if folder.is_symlink() or not folder.is_dir():
        raise InputError(f"{folder}: this is in the way of a team's folder. Move it, or give another --out.")
    names = {name for name in os.listdir(folder) if name not in (".DS_Store", "Thumbs.db", "desktop.ini")}
    if foreign := sorted(names - _OWN_NAMES if SUMMARY in names else names):
        raise InputError(
            f"{folder}: {quote(foreign[0])} in it is no part of a feedback, and would be lost. "
            "Move it, or give another --out."
        )
