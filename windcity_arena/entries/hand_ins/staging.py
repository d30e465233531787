"""Makes a private copy of a hand-in's bot, shaped as an entry, so that what is checked is what enters."""

import os
import posixpath
import re
from dataclasses import dataclass
from pathlib import Path

from windcity_arena.base import InputError, copy_files, entry_files, make_executable
from windcity_arena.entries.hand_ins.archives import Allowance, is_archive, unpack
from windcity_arena.entries.hand_ins.candidate import LONE, Candidate
from windcity_arena.entries.hand_ins.file_roles import suffix
from windcity_arena.entries.hand_ins.finding import find_bot_in
from windcity_arena.entries.hand_ins.folders import wanted_files
from windcity_arena.entries.layout import COMMAND_FILE, LONE_SUFFIXES, without_suffix
from windcity_arena.entries.names import file_stem, team_name
from windcity_arena.entries.programs import infer_command_file

_SAYS_NOTHING = re.compile(
    r"(my|our|final)?[\s_-]*(bots?|agent|player|main|src|source|code|project|submission|solution|entry|archive"
    r"|assignment|homework|hw|lab|starter|template|wind[\s_-]?city([\s_-]?(bot|arena))?|arena|new folder)"
    r"[\s_-]*(\d*|main|master|final)",
    re.IGNORECASE,
)
"""Names that many teams would give a folder or a file."""


@dataclass(frozen=True)
class Staged:
    name: str
    """The one that was asked for, or else the hand-in's own."""
    path: Path
    origin: Path | None
    """The file or folder of which it is an exact copy; None if it was unpacked or reshaped."""
    main: str
    """The file at which the bot starts, by its path in the hand-in."""
    notes: tuple[str, ...] = ()
    """For the author: where the bot was found, and what was changed."""


def stage_entry(source: Path, name: str | None, home: Path) -> Staged:
    """Finds the bot in a file, folder or archive, and copies it into the empty folder `home`."""
    whole = Path(os.path.abspath(source))
    if whole.is_symlink():
        raise InputError(f"{source}: this is a link. Give the real file or folder.")
    if not whole.exists():
        raise InputError(f"{source}: there is no such file. Check the path.")
    allowance = Allowance()
    if whole.is_file() and is_archive(whole.name):
        unpack(source, home / "unpacked", allowance)
        files = entry_files(home / "unpacked")
    else:
        files = wanted_files(whole) if whole.is_dir() else {whole.name: entry_files(whole)[LONE]}
    if whole.is_file() and suffix(whole.name) in LONE_SUFFIXES:
        bot = Candidate(whole.name, {LONE: whole}, whole.name)
    else:
        bot = find_bot_in(files, str(source), home / "nested", allowance)
    name = team_name(_own_name(bot, whole, source) if name is None else name, "Give another with --name.")
    path = home / "entry" / (file_stem(name) + (suffix(bot.main) if LONE in bot.files else ""))
    _write(bot, path, source)
    origin = whole / bot.top if whole.is_dir() else whole
    notes = [f"The bot is {bot.main}."] if len(files) > 1 and bot.top else []
    notes += [bot.note] if bot.note else []
    return Staged(name, path, origin if _is_exact_copy(bot, origin) else None, bot.main, tuple(notes))


def _own_name(bot: Candidate, whole: Path, source: Path) -> str:
    """The name of the bot's own file or folder or, if many teams would choose that one, the hand-in's."""
    outer = whole.name if whole.is_dir() else without_suffix(whole.name)
    inner = posixpath.basename(bot.top)
    inner = without_suffix(inner) if LONE in bot.files or is_archive(inner) else inner
    is_generic = not inner or (_SAYS_NOTHING.fullmatch(inner) and not _SAYS_NOTHING.fullmatch(outer))
    name = outer if is_generic or inner.casefold() == "bot" else inner
    if name.strip().casefold() == "bot":
        cure = "Submit the folder that it is in, or give" if suffix(whole.name) in LONE_SUFFIXES else "Give"
        raise InputError(f"{source}: a {whole.name} has no name of its own. {cure} --name.")
    return name


def _write(bot: Candidate, path: Path, source: Path) -> None:
    copy_files(bot.files, path)
    written = dict(bot.written)
    if bot.needs_recipe:
        recipe = infer_command_file(path)
        if recipe is None:
            raise InputError(f"{source}: add a {COMMAND_FILE} that says how to build and start the bot.")
        written[COMMAND_FILE] = recipe
    for name, text in written.items():
        (path / name).write_bytes(text.encode(errors="replace"))
    if (path / COMMAND_FILE).is_file():
        make_executable(path)


def _is_exact_copy(bot: Candidate, origin: Path) -> bool:
    try:
        return not bot.written and not bot.needs_recipe and entry_files(origin) == bot.files
    except InputError:  # such as for the links of a virtual environment, which the copy lacks
        return False
