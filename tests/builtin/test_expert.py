import hashlib
import json
import runpy
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from windcity_arena import Game, load_ruleset
from windcity_arena.builtin import Expert, Greedy, RandomBot, expert
from windcity_arena.builtin.expert.turn import Turn
from windcity_arena.builtin.valuation import draw_values, option_values, value
from windcity_arena.game import Replay, position_of
from windcity_arena.testing import ask, position


def points(game, seat):
    places = game.result.places
    return (sum(place > places[seat] for place in places) + (places.count(places[seat]) - 1) / 2) / (
        len(places) - 1
    )


def test_only_a_seat_that_makes_an_expert_loads_numpy_and_the_net():
    code = """
import sys
from windcity_arena.builtin import windcity_bots
heavy = lambda: [name for name in sys.modules if name == "numpy" or ".expert." in name]
assert not heavy(), heavy()
windcity_bots()["expert"]()
assert "numpy" in heavy()
"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("players", [2, 5])
def test_every_answer_is_legal_under_any_ruleset(play, ruleset, players):
    game = play([Expert, *[RandomBot] * (players - 1)], "legal", {**ruleset.as_dict(), "max_turns": 15})
    assert game.result is not None


def test_it_holds_its_own_on_another_board_with_other_prices(play):
    rules = load_ruleset("contest").as_dict()
    rules["board"] = {"width": 17, "sea_rows": 2, "strip_rows": 3, "stations_per_part": 2}
    rules["deck"] = rules["deck"][::2] + load_ruleset("classic").as_dict()["deck"][3:9:2]
    rules |= {"start_money": 120, "house_value": {"plain": 30, "premium": 50}, "bonus": 7, "max_turns": 40}
    assert [points(play([Expert, RandomBot], seed, rules), 0) for seed in "0123"] == [1] * 4
    set_ups = [play([bot, Greedy], "plots", rules | {"max_turns": 1}).events[:25] for bot in (Expert, Greedy)]
    assert set_ups[0] == set_ups[1]


def test_it_ends_a_game_that_it_leads_and_not_one_that_it_trails():
    for money, ends in [((60, 30), True), ((30, 45), False)]:
        game = position("plan", stone=(0, 11), card=4, money=money, ruleset="classic")
        assert (1 in ask(Expert, game)) == ends  # action 1 is north


def test_it_insures_a_house_that_nearly_every_card_would_take():
    houses = [(3, 4, 0), (7, 11, 0), (2, 10, 1), (9, 11, 1), (4, 15, 1)]
    houses += [(1, 14, 2), (5, 15, 2), (6, 15, 2), (8, 14, 3), (10, 15, 3), (11, 15, 3)]
    game = position("insure", stone=(0, 4), houses=houses, players=4, ruleset="contest")
    assert list(ask(Expert, game)) == [(3, 4)]


def test_the_answer_that_was_played_can_be_valued_too():
    game = position("insure", stone=(0, 4), houses=[(3, 4, 0), (7, 11, 0)], ruleset="contest")
    values = option_values(game.view(0), "insure", game.decision.options, Random(1), also=[[(7, 11)]])
    assert values[((7, 11),)] < values[()]


@pytest.mark.parametrize(("name", "players"), [("classic", 2), ("contest", 4), ("standard", 5)])
def test_its_forecast_of_a_turn_is_the_value_of_what_the_engine_then_does(play, name, players):
    """It settles many outcomes at once in NumPy, slides and payments included."""
    played = play([RandomBot] * players, "forecast", name)
    table, slides, checked = Replay(played.ruleset, players, played.first_stations), 0, 0
    for line in played.events:
        if line["type"] == "plan":
            turn, card, cover, builds = Turn(position_of(table.view(line["seat"]))), None, 0, False
        elif line["type"] in ("renew", "insure"):
            cover += sum(1 << cell for cell in table.numbers(line["cells"]))
        elif line["type"] == "move":
            card = played.ruleset.deck[line["card"] - 1]
            slides += len(line["path"]) > sum(card.action(number).steps for number in line["order"])
            orders = table.view(line["seat"]).orders(line["actions"])
            by_order = turn.order_points((cover, card.id, tuple(line["actions"])))
            forecast = by_order[orders.index(tuple(line["order"]))]
        builds = line["type"] == "build" or (table.turn > 0 and line["type"] == "settle" and builds)
        table.record(line)
        if line["type"] == "settle" and not (builds or line["bankrupt"]):
            assert [each / 2**24 for each in forecast] == value(table.view(0))
            checked += 1
    assert checked > 5
    assert slides or players != 4


def test_the_values_of_a_draw_tell_nothing_of_the_card_that_came():
    game = Game(3, "draw", "contest")
    game.play_out(Random(1), turns=9)
    mover = game.decision.seat
    values = draw_values(game)
    assert len(values) == 25 - 8
    assert values == draw_values(game.view(mover)) == draw_values(game.view((mover + 1) % 3))
    assert all(sum(each) == pytest.approx(1.5, abs=1e-5) for each in values.values())

    table = Replay(game.ruleset, 3, game.first_stations)
    for line in game.events[:-1]:
        table.record(line)
    assert values == draw_values(table.view(0))
    assert value(game) == value(table.view(0))


def test_a_finished_game_is_worth_its_points(play):
    game = play([RandomBot] * 5, "over")
    assert value(game) == pytest.approx([points(game, seat) for seat in range(5)], abs=1e-6)
    with pytest.raises(ValueError, match="only just before it"):
        draw_values(game)


@pytest.mark.slow
@pytest.mark.parametrize("ruleset_name", ["standard", "contest"])
def test_the_miser_cannot_starve_it_at_sea(play, ruleset_name):
    miser = runpy.run_path(str(Path(__file__).with_name("miser.py")))["Miser"]
    games = [play([Expert, miser], f"miser-{seed}", ruleset_name) for seed in range(8)]
    assert {game.result.end for game in games} == {"north"}
    assert sum(points(game, 0) for game in games) > 4


def sha256(data):
    return hashlib.sha256(data).hexdigest()[:16]


def test_the_tuned_decks_and_the_weights_never_change():
    """Stored tournaments name them. A better deck or bot gets a new name."""
    found = {path.stem: sha256(path.read_bytes()) for path in Path(expert.__file__).parent.glob("*.npz")}
    found |= {f"{name}.yaml": sha256(load_ruleset(name).json.encode()) for name in ("contest", "standard")}
    assert found == {
        "classic-casual": "36728bc618519ecc",
        "classic": "214161c651e78b5b",
        "contest-casual": "be83b7587e0767be",
        "contest": "4d1dc494b499e64e",
        "contest.yaml": "c4ddb67fd2d67fe6",
        "standard-casual": "21cf2f6a1b4824e3",
        "standard": "81961169b3cb5815",
        "standard.yaml": "140c373dbf2ac7c1",
    }


@pytest.mark.parametrize(
    ("name", "players", "turns", "log"),
    [
        ("classic", 2, 40, "a3f1b6b6f187cd28"),
        ("classic", 4, 40, "2425457001d2b392"),
        ("contest", 2, 40, "d21692e0db8e07a6"),
        ("contest", 3, 13, "b267783a1725c2cc"),
        ("contest", 5, 27, "75aa86ce35def9cb"),
        ("standard", 2, 13, "cc25914cb8883a01"),
        ("standard", 4, 21, "96c14bc3812eaafe"),
    ],
)
def test_its_games_are_the_same_on_every_machine_and_in_every_release(play, name, players, turns, log):
    rules = {**load_ruleset(name).as_dict(), "max_turns": 40}
    game = play([Expert, Expert, *[Greedy] * (players - 2)], "pinned", rules)
    assert (game.turn, sha256(json.dumps(game.events).encode())) == (turns, log)
