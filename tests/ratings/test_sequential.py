import math
import random
from statistics import fmean

import pytest

from windcity_arena.base import InputError
from windcity_arena.ratings.sequential import SequentialTest


def decide(chances, runs, **settings):
    rng = random.Random(repr(chances))
    tests = [SequentialTest(**settings) for _ in range(runs)]
    for test in tests:
        while test.verdict == "undecided":
            test.add(rng.choices(list(chances), list(chances.values()))[0])
    return tests


def share(tests, verdict):
    return fmean(test.verdict == verdict for test in tests)


@pytest.mark.parametrize(
    "chances",
    [{-1: 0.25, 0: 0.5, 1: 0.25}, {-1: 0.5, 1: 0.5}, {-1: 0.01, 0: 0.98, 1: 0.01}, {-1: 0.2, 0.25: 0.8}],
)
def test_an_equal_bot_is_rarely_called_stronger(chances):
    assert share(decide(chances, 600, margin=0.3), "stronger") <= 0.05


@pytest.mark.parametrize(
    "chances", [{-1: 0.1225, 0: 0.455, 1: 0.4225}, {-1: 0.35, 1: 0.65}, {0: 0.7, 1: 0.3}]
)
def test_a_bot_stronger_by_the_margin_is_rarely_missed(chances):
    assert share(decide(chances, 600, margin=0.3), "not_stronger") <= 0.05


def test_alpha_and_beta_each_govern_their_own_error():
    settings = {"margin": 0.3, "alpha": 0.3, "beta": 0.01}
    assert 0.1 < share(decide({-1: 0.5, 1: 0.5}, 400, **settings), "stronger") <= 0.3
    assert share(decide({-1: 0.35, 1: 0.65}, 400, **settings), "not_stronger") <= 0.01


@pytest.mark.parametrize(
    ("difference", "verdict", "deals"), [(0, "not_stronger", 46), (1, "stronger", 7), (-1, "not_stronger", 6)]
)
def test_a_pair_without_luck_is_settled_soon(difference, verdict, deals):
    (test,) = decide({difference: 1}, 1)
    assert (test.verdict, test.deals, test.mean, test.progress) == (verdict, deals, difference, 1)


def test_interval_covers_when_the_test_stops_and_agrees_with_the_verdict():
    tests = decide({-1: 0.2, 0: 0.45, 1: 0.35}, 300, margin=0.3)
    assert 0.2 < share(tests, "stronger") < 0.8
    covered = []
    for test in tests:
        low, high = test.interval
        assert -1 <= low <= test.mean <= high <= 1
        assert (low > 0) == (test.verdict == "stronger")
        assert high < 0.3 or test.verdict == "stronger"
        covered.append(low < 0.15 < high)
    assert fmean(covered) >= tests[0].confidence == pytest.approx(0.9)


def test_nothing_is_known_before_the_first_deal():
    test = SequentialTest()
    assert (test.deals, test.mean, test.interval, test.progress) == (0, 0, (-1, 1), 0)
    assert test.verdict == "undecided"


def test_progress_rises_with_the_evidence():
    test, steps = SequentialTest(), [0]
    while test.verdict == "undecided":
        test.add(0.5)
        assert steps[-1] < test.progress <= 1
        steps.append(test.progress)
    assert steps[-1] == 1


def test_deals_after_the_verdict_change_nothing():
    (test,) = decide({1: 1}, 1)
    interval = test.interval
    for _ in range(100):
        test.add(-1)
    assert (test.verdict, test.deals, test.interval) == ("stronger", 7, interval)


@pytest.mark.parametrize("name", ["margin", "alpha", "beta"])
@pytest.mark.parametrize("value", [0, -0.1, 1, 5, math.nan, math.inf])
def test_impossible_settings_are_named(name, value):
    with pytest.raises(InputError, match=name):
        SequentialTest(**{name: value})


@pytest.mark.parametrize("difference", [1.5, -2, math.nan])
def test_a_difference_out_of_range_is_refused(difference):
    with pytest.raises(ValueError, match="from -1 to 1"):
        SequentialTest().add(difference)
