"""Plays bots in this process, under rulesets that are nothing like one another."""

from statistics import fmean

import pytest

from windcity_arena import Game, load_ruleset
from windcity_arena.game import bot_seed
from windcity_arena.sdk import create


def card(number, *actions):
    keys = ("do", "price", "steps")
    return {"id": number, "actions": [dict(zip(keys, action, strict=False)) for action in actions]}


def setups(strips, houses, beach):
    return [
        {"players": players, "strips": strips, "houses_per_strip": houses, "max_beach": beach}
        for players in (2, 3, 4, 5)
    ]


CHANGES = {
    "standard": load_ruleset().as_dict(),
    "cheap-insurance": {
        "board": {"width": 7, "sea_rows": 1, "strip_rows": 3, "stations_per_part": 0},
        "setups": setups(2, 3, 1),
        "max_turns": 25,
        "no_buy_rows": 0,
        "insurance": {"plain": 0, "premium": 1},
        "renewal": {"plain": 0, "premium": 1},
        "deck": [
            card(0, ("north", 1, 1), ("south", 0, 2), ("east", 1, 9), ("buy", 0)),
            card(5, ("west", 1, 1), ("north", 1, 2), ("buy", 1), ("buy", 2)),
        ],
    },
    "penniless": {
        "start_money": 2,
        "house_value": {"plain": 0, "premium": 300},
        "max_turns": 25,
        "deck": [
            card(1, ("buy", 1)),
            card(2, ("north", 0, 3), ("east", 1, 3), ("south", 9, 1)),
            card(3, ("south", 0, 1), ("north", 1, 1)),
        ],
    },
}


@pytest.fixture(params=CHANGES)
def ruleset(request):
    return load_ruleset({**load_ruleset("classic").as_dict(), **CHANGES[request.param]})


def play_game(classes, seed, ruleset=None, **options):
    """A finished game. `options` go to the bot in seat 0."""
    game = Game(len(classes), seed, ruleset)
    bots = [create(bot, bot_seed(seed, seat), {} if seat else options) for seat, bot in enumerate(classes)]
    while decision := game.decision:
        game.apply(getattr(bots[decision.seat], decision.kind)(game.view(decision.seat), decision.options))
    return game


@pytest.fixture
def play():
    return play_game


@pytest.fixture
def share():
    """The points that one bot takes from a table of another, playing each deal from every seat."""

    def measure(bot, rival, players, deals, ruleset=None):
        points = []
        for deal in range(deals):
            for seat in range(players):
                table = [bot if other == seat else rival for other in range(players)]
                places = play_game(table, f"deal-{deal}", ruleset).result.places
                own = places.pop(seat)
                points += [1 if own < place else 0.5 if own == place else 0 for place in places]
        return fmean(points)

    return measure
