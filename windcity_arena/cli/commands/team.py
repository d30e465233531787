import re
from pathlib import Path

import click
import msgspec

from windcity_arena.base import InputError, count, quote
from windcity_arena.cli.challenge import follow_challenge, start_challenge
from windcity_arena.cli.client import Server, Team
from windcity_arena.cli.commands.submit import bot_source
from windcity_arena.cli.common import PATH, GroupInOrder, json_option
from windcity_arena.cli.team_games import fetch_games, list_games, prepare_folder, show_games
from windcity_arena.cli.terminal.ladder import show_versions
from windcity_arena.cli.terminal.output import say, say_json
from windcity_arena.cli.upload import Entry, follow_check
from windcity_arena.season import VersionRow

_USUAL_LIMIT, _USUALLY_SHOWN = 1000, 30

to_option = click.option(
    "--to", envvar="WINDCITY_URL", metavar="URL", help="The contest's address.  [default: WINDCITY_URL]"
)
out_option = click.option(
    "--out",
    type=PATH,
    metavar="DIR",
    help="Fetch the logs, with your own notes and output, into this folder.",
)


class _Status(msgspec.Struct):
    team: str
    rank: int | None
    version: int | None
    rating: int | None
    games: int
    uploads_left: int | None
    upload_refusal: str | None
    challenge_games_left: int
    versions: list[VersionRow]


@click.group("team", cls=GroupInOrder)
def command() -> None:
    """Your team on a contest server. It needs your token in WINDCITY_TOKEN.

    \b
    Example:
      export WINDCITY_URL=https://example.org/contest/ WINDCITY_TOKEN=wc_...
      windcity team games --lost --out losses
      windcity team challenge greedy --bot gale.py
    """


def _server(to: str | None) -> Server:
    if not to or not to.strip():
        raise InputError("Give the contest's address with --to URL, or set WINDCITY_URL.")
    return Server(to)


@command.command("status")
@to_option
@json_option
def status(to: str | None, as_json: bool) -> None:
    """Shows your rank, versions and allowances.

    \b
    Example:
      windcity team status --to https://example.org/contest/
    """
    found = _server(to).ask("api/team", _Status)
    if as_json:
        return say_json(msgspec.to_builtins(found))
    if found.version is None:
        say(f"{found.team} has no version on the ladder.", bold=True)
    elif found.rank is None:
        say(f"{found.team} has version {found.version}, with no rank.", bold=True)
    else:
        say(
            f"{found.team} has rank {found.rank}, with version {found.version} rated {found.rating}.",
            bold=True,
        )
    if found.versions:
        show_versions(found.versions)
    uploads = "any number" if found.uploads_left is None else f"{found.uploads_left} left for now"
    say(f"Uploads     {found.upload_refusal or uploads}")
    say(f"Challenges  {count(found.challenge_games_left, 'game')} left for now")


@command.command("games")
@click.option("--lost", is_flag=True, help="Only those that you lost or forfeited.")
@click.option("--rival", metavar="TEAM", help="Only those against this team or house bot.")
@click.option("--version", type=click.IntRange(1), metavar="N", help="Only those of this version of yours.")
@click.option(
    "--limit", type=click.IntRange(1), metavar="N", help=f"At most this many.  [default: {_USUAL_LIMIT}]"
)
@out_option
@to_option
@json_option
def games(
    lost: bool,
    rival: str | None,
    version: int | None,
    limit: int | None,
    out: Path | None,
    to: str | None,
    as_json: bool,
) -> None:
    """Lists your games, the newest first. A log that --out fetches is ready for replay, debug and review.

    \b
    Example:
      windcity team games --lost --rival greedy --out losses
    """
    server = _server(to)
    prepare_folder(out)
    filters = {"lost": lost or None, "rival": rival, "version": version}
    found, has_more = list_games(server, filters, limit or _USUAL_LIMIT)
    if out:
        fetch_games(server, found, out)
    if as_json:
        return say_json({"games": msgspec.to_builtins(found), "more": has_more})
    if not found:
        return say("There are no such games. A game is listed once its batch is finished.")
    show_games(found, limit or _USUALLY_SHOWN)
    if has_more:
        say(f"These are the newest {len(found):,}. A higher --limit gives more.")


@command.command("use")
@click.argument("version")
@to_option
@json_option
def use(version: str, to: str | None, as_json: bool) -> None:
    """Makes one of your versions the current one again. It keeps its games and its rating.

    VERSION is its number. Or give a challenge's id, to upload the trial entry that it played.

    \b
    Example:
      windcity team use 2
    """
    server, version = _server(to), version.strip().lower()
    if re.fullmatch("[0-9a-f]{16}", version):
        team = server.ask("api/team", Team).team
        entry = server.ask(f"api/challenges/{version}/enter", Entry, "POST")
        return follow_check(server, entry, "The trial entry", team, as_json)
    if not re.fullmatch("v?[0-9]{1,9}", version):
        raise InputError(
            f"{quote(version)} is no version. Give its number, which `windcity team status` shows."
        )
    found = server.ask("api/team/version", _Status, "POST", data={"version": version.lstrip("v")})
    if as_json:
        return say_json(msgspec.to_builtins(found))
    say(f"Version {found.version} is now the current version of {found.team}.", fg="green")


@command.command("challenge")
@click.argument("rival")
@click.option("--games", type=click.IntRange(1), metavar="N", help="How many.  [default: about 10]")
@click.option("--version", type=click.IntRange(1), metavar="N", help="Yours.  [default: the current one]")
@click.option("--bot", metavar="PATH", help="Play this as a trial entry, which does not become current.")
@out_option
@to_option
@json_option
def challenge(
    rival: str,
    games: int | None,
    version: int | None,
    bot: str | None,
    out: Path | None,
    to: str | None,
    as_json: bool,
) -> None:
    """Plays unranked games, and gives your share of the points.

    RIVAL is a team, a house bot, or a version of your own such as `v2`.

    \b
    Example:
      windcity team challenge greedy --bot gale.py --games 20
    """
    if version is not None and bot is not None:
        raise InputError("A challenge plays either --version or --bot. Give only one of them.")
    server, source = _server(to), None if bot is None else bot_source(bot, None)
    prepare_folder(out)
    started = start_challenge(server, source, {"rival": rival, "games": games, "version": version})
    follow_challenge(server, started, out, as_json)
