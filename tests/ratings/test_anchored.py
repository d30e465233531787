import math
import random

import numpy as np
import pytest

from windcity_arena.ratings.anchored import PairTotals, fit_anchored
from windcity_arena.ratings.duels import FORFEIT
from windcity_arena.ratings.frontal import BLOCK, Factorisation

WIN, SPLIT, LOSS = ((1, 2), (1, 2)), ((1, 2), (2, 1)), ((2, 1), (2, 1))


@pytest.mark.parametrize("size", [1, 2, BLOCK, BLOCK + 1, 3 * BLOCK + 7])
def test_the_frontal_solver_agrees_with_a_dense_one(size):
    rng = np.random.default_rng(size)
    near = {(i, j) for i in range(size) for j in rng.integers(i, i + 30, 4) if i < j < size}
    far = {(i, size - 1) for i in range(0, size - 1, 50)}
    rows, columns = np.array(sorted(near | far), np.intp).reshape(-1, 2).T
    values = -rng.random(len(rows))
    matrix = np.zeros((size, size))
    matrix[rows, columns] = matrix[columns, rows] = values
    diagonal = 0.1 - matrix.sum(axis=0)
    matrix += np.diag(diagonal)
    factors, right_side = Factorisation(diagonal, rows, columns, values), rng.normal(size=size)
    assert factors.solve(right_side) == pytest.approx(np.linalg.solve(matrix, right_side))
    assert factors.inverse_diagonal() == pytest.approx(np.linalg.inv(matrix).diagonal())


def totals_of(deals):
    totals = PairTotals()
    for players, places in deals:
        totals.add_deal(players, places)
    return totals


def random_deals(strengths, number, seed):
    rng = random.Random(seed)
    for _ in range(number):
        a, b = rng.sample(range(len(strengths)), 2)
        chance = 1 / (1 + math.exp(strengths[b] - strengths[a]))
        yield (a, b), tuple((1, 2) if rng.random() < chance else (2, 1) for _ in range(2))


def test_three_wins_in_four_are_log_three_with_the_binomial_error():
    deals = [((1, 0), WIN)] * 900 + [((0, 1), SPLIT)] * 600 + [((0, 1), WIN)] * 100
    fitted = fit_anchored(totals_of(deals), anchor=0)
    assert fitted[0] == (0, 0)
    assert fitted[1] == pytest.approx((math.log(3), 1 / math.sqrt(3200 * 3 / 16)), rel=0.005)


def test_deals_whose_games_always_agree_count_as_one_game():
    fitted = fit_anchored(totals_of([((0, 1), WIN), ((0, 1), LOSS)] * 1000), anchor=0)
    assert fitted[1] == pytest.approx((0, 1 / math.sqrt(2000 / 4)), rel=0.01)


def test_it_agrees_with_choix():
    choix = pytest.importorskip("choix")
    deals = list(random_deals([0, 1, -1, 0.5, 2, 1.5], 6000, seed=1))
    duels = [pair if game[0] == 1 else pair[::-1] for pair, games in deals for game in games]
    expected, fitted = choix.ilsr_pairwise(6, duels), fit_anchored(totals_of(deals), anchor=2)
    assert [fitted[player][0] for player in range(6)] == pytest.approx(expected - expected[2], abs=0.01)


def test_neither_the_order_of_games_nor_the_start_matters():
    deals = list(random_deals(np.linspace(0, 5, 150), 2000, seed=2))
    one = fit_anchored(totals_of(deals), anchor=0)
    other = fit_anchored(
        totals_of(reversed(deals)), anchor=0, start={player: 7.0 * (player % 3) for player in one}
    )
    assert np.array([one[player] for player in range(150)]) == pytest.approx(
        np.array([other[player] for player in range(150)]), abs=1e-3
    )


def test_a_large_strong_field_is_not_pulled_towards_the_anchor():
    deals = [((1 + a, 1 + b), places) for (a, b), places in random_deals([0] * 600, 6000, seed=3)]
    deals += [((player, 0), SPLIT if player % 5 == 0 else WIN) for player in range(1, 601)]
    fitted = fit_anchored(totals_of(deals), anchor=0)
    assert np.mean([fitted[player][0] for player in range(1, 601)]) == pytest.approx(math.log(9), abs=0.1)


def test_a_perfect_score_is_finite_and_players_left_out_count_for_nothing():
    deals = [((1, 0), WIN)] * 50
    alone = fit_anchored(totals_of(deals), anchor=0)
    assert 3 < alone[1][0] < 10
    assert fit_anchored(totals_of(deals + [((2, 1), WIN)] * 30), anchor=0, without=[2]) == alone
    assert fit_anchored(PairTotals(), anchor=0) == {0: (0, 0)}


def test_version_2_learns_nothing_from_a_double_forfeit_and_gives_the_anchor_an_error():
    def fitted(version, double_forfeits):
        totals = PairTotals(f"anchored-bradley-terry/{version}")
        for places in [((2, 1), (2, 1))] * 10 + [((FORFEIT, FORFEIT),) * 2] * double_forfeits:
            totals.add_deal([0, 1], places)
        return fit_anchored(totals, 0)

    assert fitted(2, 50) == fitted(2, 0)
    assert fitted(1, 50)[1][0] < fitted(1, 0)[1][0] / 2
    assert fitted(1, 0)[1] == fitted(2, 0)[1]
    assert fitted(1, 0)[0] == (0, 0)
    assert fitted(2, 0)[0][0] == 0 < fitted(2, 0)[0][1]


def test_players_who_have_only_forfeited_together_stay_at_the_anchor():
    totals = PairTotals("anchored-bradley-terry/2")
    totals.add_deal([0, 1], ((FORFEIT, FORFEIT),) * 2)
    strength, error = fit_anchored(totals, 0)[1]
    assert strength == 0
    assert error > 1
