"""Starts a season with the teams of an earlier one. The earlier one is only read."""

from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from windcity_arena.base import InputError, Warn, write_whole
from windcity_arena.entries import Verdict
from windcity_arena.season.file_names import file_name, keep_file_name
from windcity_arena.season.journal import machine_trouble, now
from windcity_arena.season.layout import is_season
from windcity_arena.season.season import Season

_UNFINISHED = ".carrying-over"
"""Names the earlier season until all of it is carried over, so that the same call can go on after a kill."""

CarryAccounts = Callable[[Path, Path, Collection[str], Callable[[str], str]], None]
"""Takes the old folder, the new one, the names that must get no account, and `State.present_name`."""


def start_from(
    old: Season, folder: Path, config: Path | None, carry_accounts: CarryAccounts, warn: Warn
) -> Season:
    """Makes the new season, and gives it the accounts. `carry_versions` comes next."""
    mark, origin = folder / _UNFINISHED, old.state().commitment.encode()
    if not (is_season(folder) and mark.is_file() and mark.read_bytes() == origin):
        Season.create(folder, config, warn)
    new = Season(folder, warn)
    with machine_trouble(folder):
        write_whole(mark, origin)
        house = [team.name for team in new.state().teams.values() if team.house]
        struck = [team.name for team in old.state().teams.values() if team.struck is not None]
        carry_accounts(old.folder, folder, house + struck, old.state().present_name)
    return new


def carry_versions(old: Season, new: Season) -> Iterator[Verdict]:
    """Enters each team's current version like any hand-in, so it is checked under the new season's terms."""
    if new.state().is_closed(now()):
        raise InputError(
            f"{new.folder}: its `closes` has passed, so it takes no entries. "
            "Change that in its season.yaml, and run the same command again."
        )
    for team in old.state().teams.values():
        known = new.state().find(team.name)
        if team.house or not team.current or (known and not known.house):
            continue
        if team.struck is not None:
            yield Verdict(team.name, False, "It was struck.", "", team.current.sha256, None)
        else:
            verdict = new.enter(old.folder / team.current.entrant.source, team.name)
            if (entered := new.state().find(team.name)) and verdict.accepted and verdict.file_name:
                keep_file_name(new.folder, entered.versions[0], file_name(old.folder, team.current))
            yield verdict
    (new.folder / _UNFINISHED).unlink()
