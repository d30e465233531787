from pathlib import Path

import click

from windcity_arena.base import InputError, count, quote, shorten
from windcity_arena.cli.common import PATH, json_option
from windcity_arena.cli.server_extra import make_output_private, require_server_extra
from windcity_arena.cli.terminal.output import say, say_json, warn
from windcity_arena.course import Roster, read_roster
from windcity_arena.season import Season
from windcity_arena.server import parse_address


@click.command("invite")
@click.argument("folder", metavar="DIR", type=PATH)
@click.argument("teams", metavar="[TEAM]...", nargs=-1)
@click.option("--roster", type=PATH, metavar="CSV", help="Also invite the teams in this file that are new.")
@click.option(
    "--column", metavar="HEADING", help="The roster's column with the teams' names.  [default: a guess]"
)
@click.option("--dry-run", is_flag=True, help="Show how the roster is read, and invite nobody.")
@click.option("--organiser", is_flag=True, help="Make a new sign-in link for the organiser.")
@click.option("--url", metavar="URL", help="The address in the links.  [default: the server's last]")
@json_option
def command(
    folder: Path,
    teams: tuple[str, ...],
    roster: Path | None,
    column: str | None,
    dry_run: bool,
    organiser: bool,
    url: str | None,
    as_json: bool,
) -> None:
    """Makes each TEAM a token and a sign-in link for the contest in DIR, whether or not it is being served.

    A TEAM that has a token gets a new one, and the old one stops working. They are shown only this once.

    \b
    Example:
      windcity invite contest "Gale Force" Zephyr
    """
    require_server_extra()
    from windcity_arena.server import invite

    if not (teams or roster or organiser):
        raise InputError("Name a team, or give --roster or --organiser.")
    if (column or dry_run) and not roster:
        raise InputError("--column and --dry-run are about a roster. Give --roster.")
    given, listed = parse_address(url) if url else None, read_roster(roster, column) if roster else None
    if listed:
        say(f"The teams' names are from the column {quote(listed.team_column)} of {roster}.", err=True)
    for warning in listed.warnings if listed else []:
        warn(warning)
    if listed and dry_run:
        return _show_roster(listed, as_json)
    make_output_private()
    invited = invite(Season(folder, warn=warn), given, listed, teams, organiser)
    link = invited.organiser_link
    for why in invited.refused:
        warn(f"Left out: {why}")
    if skipped := invited.skipped:
        warn(f"Left as they are, since they have a token: {shorten(', '.join(skipped), 300)}.")
    for replaced in (each for each in invited.invitations if each.replaces):
        warn(f"The earlier token of {replaced.team} no longer works.")
    if as_json:
        tokens = {each.team: each.token for each in invited.invitations}
        links = {each.team: each.link for each in invited.invitations}
        say_json({"tokens": tokens, "links": links} | ({"organiser": link} if link else {}))
        return
    for each in invited.invitations:
        say(each.team, bold=True)
        say(f"  Link   {each.link}\n  Token  {each.token}")
    if link:
        say("The organiser", bold=True)
        say(f"  Link   {link}")
    if invited.invitations or link:
        say(f"A link works once, within {count(invited.link_days, 'day')}.", dim=True)


def _show_roster(roster: Roster, as_json: bool) -> None:
    if as_json:
        teams = [
            {"team": team, "members": roster.members(team), "contact": roster.contact(team)}
            for team in roster.teams
        ]
        return say_json({"column": roster.team_column, "teams": teams})
    for team in roster.teams:
        details = "; ".join(filter(None, [*roster.members(team), roster.contact(team)]))
        say(f"{team}: {details}" if details else team)
