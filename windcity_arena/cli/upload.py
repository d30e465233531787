"""`windcity submit --to URL`: uploads a bot to a contest server, and waits for its check."""

import re
from pathlib import Path

import msgspec

from windcity_arena.base import ArenaError, CheckFailed, count
from windcity_arena.cli.client import Server, Team, next_pause
from windcity_arena.cli.terminal.output import say, say_json


class Entry(msgspec.Struct):
    id: str
    status: str
    report: str
    sha256: str | None = None
    received: str = ""
    place: int | None = None
    version: int | None = None
    current: bool | None = None
    """A server of release 1 does not say."""


def is_address(to: str) -> bool:
    return re.match(r"\s*https?://", to, re.IGNORECASE) is not None


def upload(source: Path, to: str, as_json: bool = False) -> None:
    """Raises `CheckFailed` if the server refuses it."""
    server = Server(to)
    team = server.ask("api/team", Team)  # a wrong token or address shows before anything is sent
    entry = server.send_bot("api/entries", Entry, source, team)
    say(f"Uploaded {source} for {team.team}. It counts from now, even if you stop waiting.", err=as_json)
    follow_check(server, entry, str(source), team.team, as_json)


def follow_check(server: Server, entry: Entry, name: str, team: str, as_json: bool) -> None:
    say(f"Follow it at {server.address}entries/{entry.id}", err=as_json)
    shown, pause, safe = "", 0.0, "The upload is safe, and will be checked."
    while entry.status == "queued" and not entry.report:  # with a report, it waits for the organiser
        news = f"In the queue, behind {count(entry.place, 'upload')}." if entry.place else "Being checked."
        if news != shown:
            say(shown := news, err=True)
        pause = next_pause(pause, entry.place or 0)
        entry = server.ask_again(f"api/entries/{entry.id}", Entry, pause, if_lost=safe)
    if as_json:
        say_json(msgspec.to_builtins(entry))
    if entry.status == "queued":
        raise ArenaError(entry.report.rstrip())
    say(entry.report.rstrip(), err=as_json)
    if entry.status != "accepted":
        raise CheckFailed(f"{name} is refused. Any earlier version of {team} plays on.")
    if entry.current:
        say(f"It is now the current version of {team}.", err=as_json, fg="green")
    elif entry.current is not None:
        cure = f"`windcity team use {entry.version}` makes it that."
        say(f"It is not the current version of {team}. {cure}", err=as_json, fg="yellow")
