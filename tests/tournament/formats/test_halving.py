import hashlib
from collections import Counter
from itertools import pairwise

import pytest

from windcity_arena import InputError


@pytest.mark.parametrize("size", [2, 3, 4, 5])
@pytest.mark.parametrize(("bots", "budget"), [(5, 90), (6, 200), (11, 500), (32, 700), (13, 3000)])
def test_the_budget_is_spent_evenly_on_the_bots_that_are_left(made_up, bots, budget, size):
    results = made_up(bots, format="halving", games=budget, table_size=size)
    assert budget - size < len(results.games) <= budget
    seated = [Counter(bot for match in played.matches for bot in match.bots) for played in results.rounds]
    assert all(len(set(counts.values())) == 1 for counts in seated)
    assert (len(seated[0]), len(seated[-1])) == (bots, size)
    for played, (before, after) in zip(results.rounds, pairwise(seated), strict=False):
        assert set(played.through) == set(after) < set(before)
        assert len(after) == max(size, (len(before) + 1) // 2)
    assert {len(game.bots) for game in results.games} == {size}
    assert results.standings[0]["bot"] == f"b{bots - 1}"
    assert {row["bot"] for row in results.standings[:size]} == set(seated[-1])


@pytest.mark.parametrize("size", [2, 3, 4, 5])
@pytest.mark.parametrize(("bots", "budget"), [(6, 150), (7, 700), (10, 1000), (40, 4000)])
def test_with_same_deals_no_game_is_repeated_and_no_round_rests_on_one_deal(made_up, bots, budget, size):
    results = made_up(bots, format="halving", games=budget, table_size=size, same_deals=True)
    assert budget - size < len(results.games) <= budget
    games = [(game.slot.round, game.slot.deal, game.bots) for game in results.games]
    assert len(set(games)) == len(games)
    for played in results.rounds:
        deals = {deal for round_, deal, _ in games if round_ == played.number}
        assert len(deals) > 1 or len(played.matches) < 4 * bots


def test_a_budget_that_is_too_small_is_refused_with_the_least_that_will_do(made_up):
    with pytest.raises(InputError, match=r"games: .* at least `games: 26`"):
        made_up(8, format="halving", games=25, table_size=2)
    assert len(made_up(8, format="halving", games=26, table_size=2).games) == 26
    with pytest.raises(InputError, match="needs a budget"):
        made_up(8, format="halving")


def test_a_released_version_keeps_its_pairings(made_up):
    def luck(bot, fixture):
        return hashlib.sha256(f"{bot}{fixture.slot.id}".encode()).digest()[0]

    games = [
        (game.slot.id, game.bots)
        for size in (2, 4)
        for game in made_up(21, luck, format="halving", same_deals=False, games=900, table_size=size).games
    ]
    assert hashlib.sha256(repr(games).encode()).hexdigest()[:16] == "0cd0e51cdfb74315"


@pytest.mark.parametrize("seed", ["one", "two", "three"])
def test_bots_that_a_cut_parts_by_the_draw_share_a_rank(made_up, ranks, seed):
    strengths = {"a1": 9, "a2": 9, "a3": 9, "b1": 5, "b2": 5}
    results = made_up(list(strengths), lambda bot, _: strengths[bot], seed=seed, format="halving", games=500)
    assert ranks(results) == {"a1": 1, "a2": 1, "a3": 1, "b1": 4, "b2": 4}
    assert sum("level with a" in row["ranked_by"] for row in results.standings) == 1
