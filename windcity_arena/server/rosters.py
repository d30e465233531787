"""What inviting a roster will do, worked out before anyone is invited."""

from dataclasses import dataclass

from windcity_arena.base import InputError, shorten
from windcity_arena.course import Roster
from windcity_arena.season import Season, TakenNames
from windcity_arena.server import accounts
from windcity_arena.server.listener import SMALL_BODY

MAX_ROSTER = SMALL_BODY // 2
"""The largest roster that the browser can send. The preview's form sends it again, in base 64."""


@dataclass(frozen=True)
class Listed:
    team: str
    members: str
    contact: str
    accepted_rules: bool
    has_account: bool
    problem: str
    """Why it cannot be invited, if it cannot."""


def read_teams(season: Season, roster: Roster) -> list[Listed]:
    state, taken, listed = season.state(), TakenNames(accounts.team_names()), []
    for team in roster.teams:
        account, problem = accounts.find_team(state.present_name(team)), ""
        try:
            if not account:
                accounts.free_name(season, team, taken)
        except InputError as error:
            problem = str(error)
        members = shorten("\n".join(roster.members(team)), accounts.MAX_MEMBERS)
        contact = shorten(roster.contact(team), accounts.MAX_CONTACT)
        name = account.name if account else team
        listed.append(Listed(name, members, contact, roster.accepted_rules(team), bool(account), problem))
    return listed


def invite_listed(season: Season, address: str, listed: list[Listed], invited: accounts.Invited) -> None:
    """Adds to `invited`. A team with an account keeps its token, and gets only the details it lacks."""
    more = accounts.invite_teams(season, address, [each.team for each in listed if not each.problem])
    named = {each.team for each in invited.invitations}
    invited.invitations += more.invitations
    invited.skipped += [team for team in more.skipped if team not in named]
    invited.refused += [each.problem for each in listed if each.problem]
    for each in listed:
        if not each.problem and (account := accounts.find_team(each.team)):
            members, contact = account.members or each.members, account.contact or each.contact
            accounts.set_details(account, members, contact, each.accepted_rules)
