import json
from random import Random

import pytest

from windcity_arena import load_ruleset
from windcity_arena.lab.balance import FEWEST_GAMES, MOST_AT_THE_LIMIT, mean, share
from windcity_arena.lab.balance_games import Seating, play_seating

TINY = {
    **load_ruleset().as_dict(),
    "name": "tiny",
    "board": {"width": 6, "sea_rows": 1, "strip_rows": 3, "stations_per_part": 0},
    "setups": [{"players": 3, "strips": 1, "houses_per_strip": 2, "max_beach": 1}],
    "max_turns": 4,
    "deck": [{"id": 1, "actions": [{"do": "east", "steps": 1, "price": 1}]}],
}


def test_a_deck_that_never_goes_north_is_flagged_in_json_and_in_words(arena):
    arena.write("tiny.yaml", json.dumps(TINY))
    found = json.loads(arena("balance", "tiny.yaml", "--games", 9, "--workers", 1, "--json").stdout)
    [table] = found["tables"]
    assert (found["ruleset"], found["judged_by"], table["players"]) == ("tiny", "expert", 3)
    assert table["ends"]["turn_limit"] == {
        "value": 1,
        "low": pytest.approx(0.70, abs=0.01),
        "high": 1,
        "games": 9,
    }
    assert table["turns"] == table["turns_at_sea"] == {"value": 4, "low": 4, "high": 4, "games": 9}
    assert sum(seat["value"] for seat in table["seats"]) == pytest.approx(1.5)
    assert [gap["against"] for gap in found["bots"]] == ["search", "greedy", "random"]
    assert found["warnings"][0]["kind"] == "stalling"

    text = arena("balance", "tiny.yaml", "--bot", "Greedy", "--games", 9, "--workers", 1).stdout
    assert "Warning: With 3 seats, games stall: 100% ran to the limit of 4 turns" in text
    assert "The judge, greedy, took" in text
    assert "no table of 2" in arena("balance", "tiny.yaml", "--players", 2, status=2).stderr


def test_a_seat_that_does_without_really_does():
    contest = load_ruleset("contest")

    def total(never):
        games = [
            play_seating(Seating(contest, 2, str(seed), 0, "random", "random", never)) for seed in range(40)
        ]
        return sum(game.policies for game in games), sum(game.duplexes for game in games)

    policies, duplexes = total("")
    assert total("insures")[0] < 0.75 * policies
    assert total("builds")[1] < 0.75 * duplexes


@pytest.mark.parametrize("games", [10, 100])
@pytest.mark.parametrize("weights", [(1, 0, 0, 1), (1, 0, 0, 19), (1, 1, 1, 1), (1, 2, 4, 9)])
def test_the_interval_of_a_share_covers_the_truth(games, weights):
    rng, values = Random(1), (0, 1 / 3, 2 / 3, 1)
    truth = sum(value * weight for value, weight in zip(values, weights, strict=True)) / sum(weights)
    found = [share(rng.choices(values, weights, k=games)) for _ in range(500)]
    assert 0.89 < sum(each.low <= truth <= each.high for each in found) / 500 < 0.995


def test_a_mean_has_students_interval():
    found = mean([10, 12, 14, 16, 18, 20, 22, 24, 26, 28])
    assert (found.low, found.high) == pytest.approx((14.668, 23.332), abs=0.02)


def test_classic_is_flagged_by_one_of_the_games_that_balance_plays_by_default():
    seating = Seating(load_ruleset("classic"), 4, "balance/4/1", 1, "expert", "expert")
    assert play_seating(seating).end == "turn_limit"
    assert share([1] + [0] * (FEWEST_GAMES - 1)).low > MOST_AT_THE_LIMIT
