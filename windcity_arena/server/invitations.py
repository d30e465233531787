"""Inviting several teams at once, from the browser or the command line."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db import transaction

from windcity_arena.entries import same_name_key
from windcity_arena.season import Season
from windcity_arena.server import accounts
from windcity_arena.server.accounts import Invitation


@dataclass(frozen=True)
class Invited:
    invitations: list[Invitation]
    skipped: list[str]
    """Teams that have an account already, and keep their token."""


@transaction.atomic
def invite_teams(season: Season, address: str, if_new: Iterable[str], anew: Iterable[str] = ()) -> Invited:
    """Teams in `anew` get a new token even if they have one. One unusable name, and nobody is invited."""
    invited, seen = Invited([], []), set()
    for typed, replaces in [*((name, True) for name in anew), *((name, False) for name in if_new)]:
        name = season.team_name(typed)
        if same_name_key(name) in seen:
            continue
        seen.add(same_name_key(name))
        if replaces or not accounts.find_team(name):
            invited.invitations.append(accounts.invite(name, address))
        else:
            invited.skipped.append(name)
    return invited
