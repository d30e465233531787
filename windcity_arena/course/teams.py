"""Sorts the uploads of a course's download into teams."""

from dataclasses import dataclass, field

from windcity_arena.base import InputError, Warn, printable, quote
from windcity_arena.course.roster import Roster
from windcity_arena.course.senders import Sender, Upload
from windcity_arena.entries import same_name_key, team_name

RENAME = "Give the team another name in a roster."


@dataclass
class Team:
    name: str
    uploads: dict[Sender, list[Upload]] = field(default_factory=dict)
    problem: str = ""
    """Why it cannot be entered, if its name alone shows that."""
    notes: list[str] = field(default_factory=list)
    """For its report."""


def sort_into_teams(uploads: list[Upload], roster: Roster | None, warn: Warn) -> list[Team]:
    """Without a roster, each sender is a team."""
    by_sender: dict[str, list[Upload]] = {}
    for upload in uploads:
        by_sender.setdefault(upload.sender.key, []).append(upload)
    senders = [own[0].sender for own in by_sender.values()]
    by_name: dict[str, list[Sender]] = {}
    for sender in senders:
        by_name.setdefault(same_name_key(sender.name), []).append(sender)
    teams: dict[str, Team] = {}
    for sender in senders:
        namesakes = by_name[same_name_key(sender.name)]
        is_shared = sender.id and len(namesakes) > 1
        own_name = f"{sender.name} ({sender.id})" if is_shared else sender.name
        try:
            listed = roster.team_of(sender, namesakes) if roster else None
            name = listed or team_name(own_name, RENAME)
            if not listed and same_name_key(name) == "bot":
                raise InputError("A bot.py has no name of its own. Put it in a folder named after its team.")
        except InputError as error:
            # No team's name has a line break, so this key keeps the refused sender apart from all teams.
            teams[f"\n{sender.key}"] = Team(printable(own_name), problem=str(error))
            continue
        if roster and not listed:
            warn(f"{quote(name)} is not on the roster, and keeps the name that the download gives.")
        teams.setdefault(same_name_key(name), Team(name)).uploads[sender] = by_sender[sender.key]
    return list(teams.values())
