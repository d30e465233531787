"""Invitations from the command line, which work whether or not the contest is being served."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from django.db import transaction

from windcity_arena.course import Roster
from windcity_arena.season import Season
from windcity_arena.server.address import Address
from windcity_arena.server.database import explaining_database_errors, open_database
from windcity_arena.server.folders import Folders

if TYPE_CHECKING:
    from windcity_arena.server.accounts import Invited

_DEFAULT_ADDRESS = "http://127.0.0.1:8000/"


def invite(
    season: Season, address: Address | None, roster: Roster | None, anew: Iterable[str], organiser: bool
) -> "Invited":
    """Without an `address`, the links use the one at which the contest was last served."""
    folders = Folders(season.folder.resolve())
    open_database(folders)
    from windcity_arena.server import accounts, models, rosters

    with explaining_database_errors(folders), transaction.atomic():
        front_page = str(address or models.Setting.read("address") or _DEFAULT_ADDRESS)
        invited = accounts.invite_teams(season, front_page, [], anew)
        if roster:
            rosters.invite_listed(season, front_page, rosters.read_teams(season, roster), invited)
        if organiser:
            invited.organiser_link = accounts.make_link(accounts.organiser(), front_page)
    return invited
