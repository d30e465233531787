"""The API's routes about a team itself: its standing, its versions and its games."""

import re
from typing import Any

import msgspec
from django.http import HttpResponse, JsonResponse

from windcity_arena.base import InputError
from windcity_arena.season import OwnGame, SeasonGame, challenge_problem, standings
from windcity_arena.server import allowance, challenges, uploads
from windcity_arena.server.refusals import not_found
from windcity_arena.server.views.challenges import own_challenge
from windcity_arena.server.views.team import change_version
from windcity_arena.server.visit import Visit, whole_number

_MOST_GAMES, _USUAL_GAMES = 1000, 100
_GAME_ID = re.compile(
    r"c(?P<challenge>[0-9a-f]+)-(?P<number>[0-9]{1,9})|b((?P<batch>[0-9]{1,9})|final)-(?P<id>.*)"
)


def status(visit: Visit) -> HttpResponse:
    season, account = visit.contest.season, visit.team
    refusal, state = uploads.refusal(season, account, visit.received), season.state()
    team = state.find_entered(account.name)
    row = next((row for row in standings(state) if team and row["bot"] == team.name), None)
    may_challenge = challenge_problem(state, account.name) is None
    return JsonResponse(
        {
            "team": account.name,
            "max_upload_bytes": visit.contest.max_upload,
            "version": team.current.number if team and team.current else None,
            "rank": row["rank"] if row else None,
            "rating": row["rating"] if row and row["games"] else None,
            "games": row["games"] if row else 0,
            "uploads_left": 0 if refusal else allowance.uploads_left(season, account, visit.received),
            "upload_refusal": refusal and refusal.message,
            "challenge_games_left": challenges.games_left(state, account, visit.received) * may_challenge,
            "versions": season.versions(team.name) if team else [],
        }
    )


def use_version(visit: Visit) -> HttpResponse:
    change_version(visit)
    return status(visit)


def games(visit: Visit) -> HttpResponse:
    query, team = visit.request.GET, visit.state.find_entered(visit.team.name)
    limit = whole_number(query.get("limit", ""), "`limit`", _MOST_GAMES) or _USUAL_GAMES
    offset = whole_number(query.get("offset", ""), "`offset`", least=0) or 0
    version = whole_number(query.get("version", ""), "`version`")
    if query.get("lost", "false") not in ("true", "false"):
        raise InputError("`lost` must be true or false.")
    if team is None:
        return JsonResponse({"games": [], "more": False})
    if version and version > len(team.versions):
        raise InputError(f"{team.name} has no version {version}. Its last is {len(team.versions)}.")
    lost, rival = query.get("lost") == "true", query.get("rival")
    found = visit.contest.season.games(
        team.name, version, offset, limit + 1, lost=lost, rival=rival, final=True
    )
    listed = [_described(game, game.bots.index(team.name)) for game in found[:limit]]
    return JsonResponse({"games": listed, "more": len(found) > limit})


def _described(game: SeasonGame, seat: int) -> dict[str, Any]:
    by_seat = {name: getattr(game, name) for name in ("bots", "versions", "scores", "places", "faults")}
    return {"id": game.key, "seat": seat, **by_seat, "points": game.points[seat]}


def game(visit: Visit, key: str) -> HttpResponse:
    season, parts = visit.contest.season, _GAME_ID.fullmatch(key)
    if parts is None:
        raise not_found("game")
    if parts["challenge"]:
        challenge = own_challenge(visit, parts["challenge"])
        own = challenges.read_game(visit.contest.folders, challenge, int(parts["number"]))
    else:
        batch = int(parts["batch"]) if parts["batch"] else "final"
        team = visit.state.find_entered(visit.team.name)
        try:
            log = season.log_data(batch, parts["id"]).decode()
            own = OwnGame(log, season.read_output(batch, parts["id"], team.name) if team else {})
        except InputError:
            raise not_found("finished game") from None
    return HttpResponse(msgspec.json.encode(own), "application/json")
