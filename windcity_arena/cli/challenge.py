"""`windcity team challenge`: starts a challenge on a contest server, waits for it, and shows how it went."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from windcity_arena.base import ArenaError, CheckFailed, InputError, count
from windcity_arena.cli.client import Server, Team, next_pause
from windcity_arena.cli.team_games import Game, fetch_games, show_games
from windcity_arena.cli.terminal.output import progress, say, say_json

_GAMES_SHOWN = 20


class _Problem(msgspec.Struct):
    text: str
    file: str | None = None
    line: int | None = None
    game: int | None = None


class Challenge(msgspec.Struct):
    id: str
    status: str
    place: int | None
    version: int | None
    trial: str | None
    rival: str
    rival_version: int
    games_asked: int
    games: int
    points: float | None
    interval: tuple[float, float] | None
    results: list[Game]
    problem: _Problem | None


def start_challenge(server: Server, trial: Path | None, fields: Mapping[str, object]) -> Challenge:
    given = {name: value for name, value in fields.items() if value is not None}
    if trial is None:
        return server.ask("api/challenges", Challenge, "POST", data=given)
    return server.send_bot("api/challenges", Challenge, trial, server.ask("api/team", Team), **given)


def follow_challenge(server: Server, challenge: Challenge, out: Path | None, as_json: bool) -> None:
    """Raises unless all its games are played. An interrupt stops it on the server too."""
    page = f"{server.address}challenges/{challenge.id}"
    say(f"Follow it at {page}", err=True)
    try:
        challenge = _wait(server, challenge)
    except KeyboardInterrupt:
        with suppress(ArenaError, CheckFailed, InputError):
            server.ask(f"api/challenges/{challenge.id}/stop", Challenge, "POST", timeout=5)
        raise
    if out:
        fetch_games(server, challenge.results, out)
    if as_json:
        say_json(msgspec.to_builtins(challenge) | {"page": page})
    elif challenge.results:
        _show(challenge)
    reason = challenge.problem.text if challenge.problem and not challenge.problem.game else ""
    if challenge.status == "refused":
        raise CheckFailed(f"{challenge.trial} could not start.\n{reason}")
    if challenge.status == "stopped":
        raise CheckFailed(
            f"The challenge was stopped after {count(challenge.games, 'game')}. {reason}".strip()
        )
    if challenge.status != "finished":
        raise ArenaError(reason)


def _wait(server: Server, challenge: Challenge) -> Challenge:
    place, pause = 0, 0.0
    with progress("Games") as update:
        while challenge.place is not None:
            if challenge.status == "queued" and challenge.place != place:
                place = challenge.place
                say(f"In the queue, behind {count(place, 'challenge')}.", err=True)
            update(challenge.games, challenge.games_asked)
            pause = next_pause(pause, challenge.place // 5)
            challenge = server.ask_again(f"api/challenges/{challenge.id}", Challenge, pause, "It plays on.")
    return challenge


def _show(challenge: Challenge) -> None:
    assert challenge.interval is not None
    show_games(challenge.results, _GAMES_SHOWN)
    if challenge.problem and challenge.problem.game:
        say(f"\nIt forfeited game {challenge.problem.game}: {challenge.problem.text}", fg="yellow")
    own, (low, high) = challenge.trial or f"Version {challenge.version}", challenge.interval
    say(
        f"\n{own} took {challenge.points:.0%} of the points against {challenge.rival} in "
        f"{count(challenge.games, 'game')} (95% interval: {low:.0%} to {high:.0%}).",
        bold=True,
    )
    if challenge.trial:
        say(f"To make it your current version: windcity team use {challenge.id}")
