from random import Random

import numpy as np
import pytest

from windcity_arena import Game, load_ruleset


def replay(game):
    """The same game again through `apply`, which refuses whatever is illegal."""
    fields = {"plan": "actions", "move": "order", "renew": "cells", "insure": "cells"}
    again, events = Game(game.players, game.seed, game.ruleset), game.events
    while again.decision is not None:
        line = events[len(again.events)]
        again.apply(line[fields.get(line["type"], "cell")])
    return again


def test_a_playout_from_any_moment_is_a_legal_game(new_game, moments):
    for number, moment in enumerate(moments(new_game(0))):
        if number % (11 if moment.turn else 41) == 0:
            game = moment.copy()
            game.play_out(Random(number))
            assert game.decision is None
            assert replay(game).events == game.events


def test_a_sample_plays_out_and_leaves_its_game_alone(new_game, moments):
    rng = Random(1)
    for number, game in enumerate(moments(new_game(1))):
        if game.turn and number % 7 == 0:
            before = game.events
            sample = game.view(number % game.players).sample(rng)
            sample.play_out(rng)
            assert sample.result is not None
            assert game.events == before


def test_it_stops_at_the_first_decision_of_the_turn():
    game, rng = Game(3, "turns"), Random(1)
    game.play_out(rng, turns=0)
    assert game.events == []
    game.play_out(rng, turns=1)
    assert (game.turn, game.decision.kind, game.decision.seat) == (1, "plan", 0)
    game.apply(game.decision.options[-1])
    game.play_out(rng, turns=4)
    assert (game.turn, game.decision.kind, game.decision.seat) == (5, "plan", 1)
    game.play_out(rng, turns=10**30)
    finished = game.events
    assert finished[-1]["type"] == "result"
    game.play_out(rng)
    assert game.events == finished


@pytest.mark.parametrize(("turns", "error"), [(-1, ValueError), (1.5, TypeError), ("2", TypeError)])
def test_a_bad_number_of_turns_changes_nothing(turns, error):
    game = Game(2, "bad")
    with pytest.raises(error):
        game.play_out(Random(1), turns)
    assert game.events == []


def test_numpy_may_supply_the_generator_and_the_turns():
    game = Game(2, "numpy")
    game.play_out(np.random.default_rng(1), np.int64(3))
    assert game.turn == 3


def test_the_generator_decides_the_playout_compiled_or_plain():
    games = [Game(4, "pinned", "classic") for _ in range(3)]
    for game, seed in zip(games, (1, 1, 2), strict=True):
        game.play_out(Random(seed))
    assert games[0].events == games[1].events != games[2].events
    assert (games[0].turn, games[0].scores) == (11, [104, 127, 134, 135])


def test_a_forfeited_seat_stays_with_the_autopilot():
    game = Game(2, "forfeit")
    game.forfeit("crash")
    game.play_out(Random(1))
    plans = [line["actions"] for line in game.events if line["type"] == "plan" and line["seat"] == 0]
    assert {len(plan) for plan in plans} == {1}
    assert game.result.places == [2, 1]


def test_it_takes_the_plan_that_pays_best():
    # Without `buy`, and away from the north edge, a turn is worth just what it does to the lead.
    rules = load_ruleset("classic").as_dict()
    for card in rules["deck"]:
        card["actions"] = [action for action in card["actions"] if action["do"] != "buy"]

    def lead_after(game, plan, order):
        game, turn, seat = game.copy(), game.turn, game.decision.seat
        while game.decision and game.turn == turn:
            game.apply({"plan": plan, "order": order}.get(game.decision.kind, ()))
        return game.scores[seat] - game.scores[1 - seat]

    ruleset, checked = load_ruleset(rules), 0
    for seed in range(6):
        game, rng = Game(2, seed, ruleset), Random(seed)
        game.play_out(rng, 1)
        while game.decision and (view := game.view(game.decision.seat)).stone.row < view.rows - 4:
            plans = game.decision.options
            best = max(lead_after(game, plan, order) for plan in plans for order in view.orders(plan))
            game.play_out(rng, 1)
            assert game.scores[view.seat] - game.scores[1 - view.seat] == best
            checked += 1
    assert checked > 30


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_its_games_end_in_the_north_and_have_duplexes_but_no_bankrupts(players):
    lines = []
    for seed in range(15):
        game = Game(players, seed)
        game.play_out(Random(seed))
        lines += game.events
    assert {line["end"] for line in lines if line["type"] == "result"} == {"north"}
    assert any(line["type"] == "build" for line in lines)
    assert not any(line.get("bankrupt") for line in lines)
