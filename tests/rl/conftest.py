import pytest

from windcity_arena import load_ruleset
from windcity_arena.sdk import create


@pytest.fixture
def other_ruleset():
    """Another board, little money, and cards of one to six actions."""
    moves = [("north", 1), ("east", 3), ("south", 1), ("west", 9), ("north", 2)]
    actions = [{"do": "buy", "price": 0}] + [{"do": do, "steps": steps, "price": 1} for do, steps in moves]
    return load_ruleset(
        {
            **load_ruleset("classic").as_dict(),
            "board": {"width": 7, "sea_rows": 2, "strip_rows": 3, "stations_per_part": 2},
            "setups": [{"players": 3, "strips": 3, "houses_per_strip": 3, "max_beach": 2}],
            "start_money": 14,
            "insurance": {"plain": 2, "premium": 5},
            "deck": [{"id": size, "actions": actions[:size]} for size in (1, 3, 4, 6)],
        }
    )


@pytest.fixture
def play():
    """Plays a game to its end between bots of the given classes."""

    def play(game, classes, seed=0):
        bots = [create(bot_class, 5 * seed + seat, {}) for seat, bot_class in enumerate(classes)]
        while game.decision is not None:
            kind, seat, options = game.decision
            game.apply(getattr(bots[seat], kind)(game.view(seat), options))
        return game

    return play
