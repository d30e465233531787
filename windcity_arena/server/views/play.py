"""A game against a house bot, for anyone."""

import threading
from http import HTTPStatus

from django.http import HttpResponse

from windcity_arena.game import parse_log, read_turns
from windcity_arena.lab import LiveGame, read_answer
from windcity_arena.report import Extras, encode_script, rule_figures, storyboard
from windcity_arena.season import Team
from windcity_arena.server.refusals import RateLimit, Refused, not_found
from windcity_arena.server.visit import Visit

# For each address. A whole class may share one.
_NEW_GAMES = RateLimit("100/10 minutes", "Too many games were started from your address.")
_WAITING = threading.Semaphore(3)
"""At most this many requests wait for a bot. Others are answered at once, and their page asks again."""


def choose_rival(visit: Visit) -> HttpResponse:
    game = visit.contest.live_games.visit(key := visit.request.COOKIES.get("game", ""))
    return visit.page(
        "choose_rival",
        rivals=_rivals(visit),
        unfinished=key if game and not game.is_over else None,
        figures=rule_figures(visit.state.settings.rules()),
    )


def start(visit: Visit) -> HttpResponse:
    rival = next((team for team in _rivals(visit) if team.name == visit.field("rival")), None)
    if rival is None:
        raise not_found("house bot")
    _NEW_GAMES.take(visit.request.META["REMOTE_ADDR"])
    key = visit.contest.live_games.start(visit.state, rival)
    response = visit.go_to(f"play/{key}")
    response.set_cookie("game", key, path=f"{visit.root}play", httponly=True, samesite="Lax")
    return response


def table(visit: Visit, key: str) -> HttpResponse:
    figures = rule_figures(_game(visit, key).job.ruleset)
    return visit.page("play", figures=figures, key=key, state_address=f"{visit.root}play/{key}/state")


def state(visit: Visit, key: str) -> HttpResponse:
    game = _game(visit, key)
    may_wait = _WAITING.acquire(blocking=False)
    try:
        return HttpResponse(game.state(wait=1 if may_wait else 0), "application/json")
    finally:
        if may_wait:
            _WAITING.release()


def answer(visit: Visit, key: str) -> HttpResponse:
    _game(visit, key).answer(*read_answer(visit.request.body))
    return state(visit, key)


def replay(visit: Visit, key: str) -> HttpResponse:
    outcome = _game(visit, key).outcome
    if outcome is None:
        raise not_found("replay until the game is over")
    log = parse_log(outcome.log, "the game")
    script = storyboard(log, list(read_turns(log)), Extras(title="Your game", show_seed=False))
    return visit.page("replay", game=encode_script(script).decode())


def _rivals(visit: Visit) -> list[Team]:
    return [team for team in visit.state.teams.values() if team.house and team.current]


def _game(visit: Visit, key: str) -> LiveGame:
    if game := visit.contest.live_games.visit(key):
        return game
    message = "This game is gone: it was left for too long, or the server has restarted. Start a new one."
    raise Refused(HTTPStatus.NOT_FOUND, message)
