"""Makes a season's folder. The journal is written last, so if this fails it can simply be run again."""

import os
from pathlib import Path

from windcity_arena.base import MAX_YAML_BYTES, InputError, Warn, quote, read_bytes, write_whole
from windcity_arena.results import ENTRANTS, REPORT
from windcity_arena.season import events, seeds
from windcity_arena.season.chain import LineEnd, chained
from windcity_arena.season.deadline import utc_text
from windcity_arena.season.journal import Journal, machine_trouble, now
from windcity_arena.season.layout import (
    ABOUT,
    BATCHES,
    FINAL,
    LEADERBOARD,
    QUEUE,
    SECRET,
    SERVER,
    SETTINGS,
    is_season,
)
from windcity_arena.season.methods import NEWEST
from windcity_arena.season.settings import TEMPLATE, read_settings
from windcity_arena.season.state import AgainstTheRules, State
from windcity_arena.tournament import fresh_secret

_MAY_BE_THERE = {SETTINGS, ABOUT, SECRET, ENTRANTS, QUEUE, SERVER, "lost+found"}
_IGNORED_BY_GIT = """\
# What must stay private. `windcity season export` copies the rest.
*.secret
entrants/
output*/
queue/
server/
.*
!.gitignore
"""


def create_season(folder: Path, config: Path | None, warn: Warn) -> None:
    own = folder / SETTINGS
    source = config or (own if os.path.exists(own) else TEMPLATE)
    data = read_bytes(source, MAX_YAML_BYTES, pipes=True)
    _refuse_used(folder, source, data)
    with machine_trouble(folder):
        settings = read_settings(data, source, folder, warn)
        if settings.closes and settings.closes < now():
            warn(f"The season closed at {utc_text(settings.closes)}. To open it, change `closes` in {own}.")
        folder.mkdir(parents=True, exist_ok=True)
        journal = Journal(folder)
        with journal.lock("journal"):
            _refuse_used(folder, source, data)
            secret = fresh_secret()
            opened = events.Opened(
                time=now(),
                **NEWEST._asdict(),
                seeds=seeds.batch_seed(secret, 0),
                final_secret=seeds.preceding(seeds.final_secret(secret)),
                settings=settings,
            )
            line, position = chained(opened, LineEnd())
            try:
                state = State(opened, position)
            except AgainstTheRules as error:
                raise InputError(f"{source}: house: {error}") from None
            write_whole(own, data, durable=True)
            write_whole(folder / SECRET, secret.encode(), mode=0o600, durable=True)
            if not (folder / ".gitignore").exists():
                write_whole(folder / ".gitignore", _IGNORED_BY_GIT.encode())
            write_whole(journal.path, line, durable=True)
            journal.write_leaderboard(state)


def _refuse_used(folder: Path, source: Path, data: bytes) -> None:
    if is_season(folder):
        raise InputError(
            f"{folder}: it holds a season already, and nothing is overwritten. Give another folder."
        )
    if not os.path.lexists(folder):
        return
    if not folder.is_dir():
        raise InputError(f"{folder}: this is a file. Give a new or empty folder.")
    own = folder / SETTINGS
    if own.exists() and read_bytes(own, MAX_YAML_BYTES) != data:
        raise InputError(
            f"{own}: this is not {source}, and nothing is overwritten. Remove it, or leave out --config."
        )
    # A folder with a season.yaml may also hold the files that it names, such as house bots.
    others = [name for name in sorted(os.listdir(folder)) if name[0] != "." and name not in _MAY_BE_THERE]
    taken = (
        [name for name in others if name in (BATCHES, FINAL, REPORT, LEADERBOARD)] if own.exists() else others
    )
    if taken:
        raise InputError(
            f"{folder}: it holds other files, such as {quote(taken[0])}. Give a new or empty folder."
        )
