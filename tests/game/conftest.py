"""Rulesets that differ as much as rulesets can, and random games under them."""

from random import Random

import pytest

from windcity_arena import Game, load_ruleset


def deck(*cards):
    """Cards from text such as `north 2 1, buy 4`: what an action does, its steps, and its price."""

    def action(do, *numbers):
        keys = ("price",) if do == "buy" else ("steps", "price")
        return {"do": do, **dict(zip(keys, map(int, numbers), strict=True))}

    return [
        {"id": 7 * n, "actions": [action(*text.split()) for text in card.split(",")]}
        for n, card in enumerate(cards)
    ]


def setups(strips, houses, beach):
    return [
        {"players": players, "strips": strips, "houses_per_strip": houses, "max_beach": beach}
        for players in (5, 4, 3, 2)
    ]


CHANGES = {
    "standard": load_ruleset().as_dict(),
    "classic": {},
    # Free insurance on a narrow board: long slides, and moves that lap the board.
    "crowded": {
        "board": {"width": 5, "sea_rows": 1, "strip_rows": 3, "stations_per_part": 0},
        "setups": setups(3, 3, 1),
        "start_money": 90,
        "no_buy_rows": 0,
        "max_turns": 30,
        "insurance": {"plain": 0, "premium": 0},
        "renewal": {"plain": 0, "premium": 1},
        "deck": deck(
            "north 1 1, south 2 0, east 7 1, buy 0",
            "south 1 0, south 1 1, north 2 2, west 1 0",
            "east 1 0, west 11 2, buy 1, buy 2",
            "south 3 1, north 1 0, south 1 1",
        ),
    },
    # Little money, a premium that is cheaper than plain, and cards of one to seven actions.
    "poor": {
        "board": {"width": 17, "sea_rows": 2, "strip_rows": 2, "stations_per_part": 3},
        "setups": setups(4, 2, 2),
        "start_money": 9,
        "station_value": 2,
        "bonus": 1,
        "insurance": {"plain": 4, "premium": 1},
        "house_value": {"plain": 3, "premium": 50},
        "deck": deck(
            "buy 2",
            "north 1 1",
            "south 4 1, east 3 3",
            "north 2 2, south 1 1, east 5 1, west 1 0, west 9 4, south 2 0, buy 3",
            "north 3 1, west 2 2, buy 1",
        ),
    },
    # The only strip is the beach, and the stone mostly stays at sea.
    "becalmed": {
        "board": {"width": 8, "sea_rows": 6, "strip_rows": 1, "stations_per_part": 2},
        "setups": setups(1, 1, 1),
        "max_turns": 13,
        "deck": deck("east 1 0, north 1 1, south 1 0", "west 3 1, buy 0", "north 2 1, south 5 0, east 2 0"),
    },
}
RULESETS = {
    name: load_ruleset({**load_ruleset("classic").as_dict(), "name": name, **changes})
    for name, changes in CHANGES.items()
}


def answer_at_random(game, rng):
    kind, seat, options = game.decision
    if kind not in ("renew", "insure"):
        return rng.choice(options)
    view = game.view(seat)
    prices = game.ruleset.renewal if kind == "renew" else game.ruleset.insurance
    cells = rng.sample(options, rng.choice([0, 1, rng.randint(0, len(options)), len(options)]))
    while sum(prices.of(view.houses[cell]) for cell in cells) > view.money:
        cells.pop()
    return cells


@pytest.fixture
def any_answer():
    return answer_at_random


@pytest.fixture
def rulesets():
    return RULESETS


@pytest.fixture(params=[(name, players) for name in RULESETS for players in (2, 3, 4, 5)], ids=str)
def new_game(request):
    """Makes a game from a seed, once for each ruleset and number of players."""
    name, players = request.param
    return lambda seed: Game(players, f"{name}-{players}-{seed}", RULESETS[name])


@pytest.fixture
def moments():
    """Plays a game at random, and yields it before each decision and when it is over."""

    def play(game):
        rng = Random(game.seed)
        while game.decision is not None:
            yield game
            game.apply(answer_at_random(game, rng))
        yield game

    return play


@pytest.fixture
def facts():
    """Everything that a view states."""
    names = "seat players turn mover bankrupt money card plan stone stations bank ruleset history rows reach"
    return lambda view: {"houses": dict(view.houses), **{name: getattr(view, name) for name in names.split()}}
