"""Challenges: a team's pages for them, and the JSON that the API and the editor share."""

from http import HTTPStatus
from statistics import fmean
from typing import Any

from django.http import HttpResponse, JsonResponse

from windcity_arena.base import InputError
from windcity_arena.entries import points_interval
from windcity_arena.game import parse_log, read_turns
from windcity_arena.report import Extras, encode_script, storyboard
from windcity_arena.season import challenge_problem, find_rival, game_id, own_version, rival_name, rivals
from windcity_arena.server import challenges
from windcity_arena.server.models import Challenge, Upload
from windcity_arena.server.refusals import not_found
from windcity_arena.server.views.api import accepted
from windcity_arena.server.views.downloads import log_file
from windcity_arena.server.views.team import queue_upload, sent_file
from windcity_arena.server.visit import Visit, whole_number

_USUAL_GAMES = 10


# Pages


def home(visit: Visit) -> HttpResponse:
    return visit.page(
        "challenges",
        team=visit.state.find(visit.team.name),
        listed=[described(visit, each) for each in challenges.of_team(visit.team)],
        max_upload=visit.contest.max_upload,
        **choices(visit),
    )


def choices(visit: Visit) -> dict[str, Any]:
    """What a form for a challenge needs."""
    return {
        "turned_away": challenge_problem(visit.state, visit.team.name),
        "rivals": rivals(visit.state, visit.team.name),
        "games_left": challenges.games_left(visit.state, visit.team, visit.received),
        "usual_games": _usual_games(visit),
        "most_games": min(challenges.MAX_GAMES, visit.state.settings.challenge_games_an_hour),
    }


def start(visit: Visit) -> HttpResponse:
    return visit.go_to(f"challenges/{_start(visit).receipt}")


def one(visit: Visit, receipt: str) -> HttpResponse:
    is_open = not visit.state.entry_problem(visit.team.name, visit.received)
    return visit.page("challenge", challenge=described(visit, own_challenge(visit, receipt)), is_open=is_open)


def stop(visit: Visit, receipt: str) -> HttpResponse:
    visit.contest.challengers.stop(own_challenge(visit, receipt))
    return visit.go_to(f"challenges/{receipt}")


def enter(visit: Visit, receipt: str) -> HttpResponse:
    return visit.go_to(f"entries/{_enter(visit, receipt).receipt}")


def replay(visit: Visit, receipt: str, number: int) -> HttpResponse:
    script, log = _game_script(visit, receipt, number), f"{visit.root}challenges/{receipt}/{number}/log"
    return visit.page("replay", game=script, log=log)


def log(visit: Visit, receipt: str, number: int) -> HttpResponse:
    game = challenges.read_game(visit.contest.folders, own_challenge(visit, receipt), number)
    return log_file(game_id(receipt, number), game.log.encode())


# JSON


def start_json(visit: Visit) -> HttpResponse:
    challenge = _start(visit)
    headers = {"Location": f"{visit.root}api/challenges/{challenge.receipt}"}
    return JsonResponse(described(visit, challenge), status=HTTPStatus.ACCEPTED, headers=headers)


def list_json(visit: Visit) -> HttpResponse:
    return JsonResponse({"challenges": [described(visit, each) for each in challenges.of_team(visit.team)]})


def one_json(visit: Visit, receipt: str) -> HttpResponse:
    return JsonResponse(described(visit, own_challenge(visit, receipt)))


def stop_json(visit: Visit, receipt: str) -> HttpResponse:
    visit.contest.challengers.stop(own_challenge(visit, receipt))
    return one_json(visit, receipt)


def enter_json(visit: Visit, receipt: str) -> HttpResponse:
    return accepted(visit, _enter(visit, receipt))


def replay_json(visit: Visit, receipt: str, number: int) -> HttpResponse:
    return HttpResponse(_game_script(visit, receipt, number), "application/json")


def described(visit: Visit, challenge: Challenge) -> dict[str, Any]:
    """The challenge as JSON, in the form of `Challenge` in openapi.yaml."""
    players, results = visit.state.version_of, challenge.results
    place, points = visit.contest.challengers.place(challenge), [result["points"] for result in results]
    status = challenge.status
    if status == Challenge.OPEN:
        status = "queued" if place and not results else "playing"
    return {
        "id": challenge.receipt,
        "status": status,
        "place": place,
        "received": challenge.received.isoformat(),
        "version": None if challenge.player is None else players[challenge.player].number,
        "trial": challenge.trial or None,
        "rival": rival_name(players[challenge.rival], visit.team.name),
        "rival_version": players[challenge.rival].number,
        "games_asked": challenge.games,
        "games": len(results),
        "points": fmean(points) if points else None,
        "interval": points_interval(points) if points else None,
        "results": [
            {"id": game_id(challenge.receipt, number), **result} for number, result in enumerate(results, 1)
        ],
        "problem": challenge.problem,
    }


def own_challenge(visit: Visit, receipt: str) -> Challenge:
    """Another team's challenge gets the same answer as one that does not exist, even from its rival."""
    if found := challenges.of_team(visit.team).filter(receipt=receipt).first():
        return found
    raise not_found(f"challenge among your team's latest {challenges.KEPT}")


def _usual_games(visit: Visit) -> int:
    """A whole number of deals, if the allowance has room for that."""
    settings = visit.state.settings
    return min(_USUAL_GAMES + -_USUAL_GAMES % settings.table_size, settings.challenge_games_an_hour)


def _start(visit: Visit) -> Challenge:
    contest, team = visit.contest, visit.team.name
    contest.season.apply_settings_or_warn()
    state = contest.season.state()
    challenges.refuse_if_turned_away(state, visit.team)
    games = whole_number(visit.field("games"), "`games`", challenges.MAX_GAMES) or _usual_games(visit)
    version = whole_number(visit.field("version"), "`version`")
    if not visit.field("rival"):
        raise InputError("Name a team, a house bot or one of your versions in the field `rival`.")
    rival = find_rival(state, team, visit.field("rival"))
    challenge = Challenge(account=visit.team, received=visit.received, rival=rival.player, games=games)
    if not visit.request.FILES and not visit.field("entry"):
        challenge.player = own_version(state, team, version).player
        challenges.add(state, contest.folders, challenge, (), 0)
    elif version is None:
        file = sent_file(visit)
        challenge.trial = file.name or "entry"
        challenges.add(state, contest.folders, challenge, file.chunks(), file.size or 0)
    else:
        raise InputError("A challenge plays either a version or a trial entry. Give only one of them.")
    contest.challengers.add(challenge)
    return challenge


def _enter(visit: Visit, receipt: str) -> Upload:
    """Its trial entry becomes an upload like any other, with the full check."""
    challenge = own_challenge(visit, receipt)
    if not challenge.trial:
        raise InputError("This challenge played one of your versions, and has no trial entry.")
    with open(challenges.trial_file(visit.contest.folders, challenge), "rb") as file:
        return queue_upload(visit, challenge.trial, iter(lambda: file.read(2**20), b""))


def _game_script(visit: Visit, receipt: str, number: int) -> str:
    game = challenges.read_game(visit.contest.folders, own_challenge(visit, receipt), number)
    played = parse_log(game.log.encode(), game_id(receipt, number))
    extras = Extras(
        title=f"Challenge, game {number}", listing=f"{visit.root}challenges/{receipt}", private=game.output
    )
    return encode_script(storyboard(played, list(read_turns(played)), extras)).decode()
