import math
import random

import pytest

from windcity_arena.lab.estimate import Estimate, in_elo, mean_difference, mean_over_deals, t_quantile


@pytest.mark.parametrize(
    ("freedom", "point"), [(1, 12.706), (4, 2.776), (5, 2.571), (10, 2.228), (120, 1.980)]
)
def test_the_quantile_is_that_of_the_tables(freedom, point):
    assert t_quantile(freedom) == pytest.approx(point, abs=0.001)


def test_one_deal_rules_nothing_out():
    assert mean_difference([0.5]) == (0.5, -1, 1)


def test_two_deals_that_agree_prove_nothing():
    assert mean_over_deals([-1, -1]).high > 0


def test_with_many_deals_the_interval_is_close_to_students():
    deals = [-1, 0, 0, 1, 1] * 20
    assert mean_over_deals(deals) == pytest.approx(mean_difference(deals), abs=0.015)


@pytest.mark.parametrize("deals", [2, 4, 6, 8, 11, 20])
@pytest.mark.parametrize("values", [(-1, 0, 0, 1), (-1, 1), (-1, *[0] * 8, 1), (-1, *[0.125] * 8)])
def test_equal_bots_seldom_get_a_verdict_from_few_deals(deals, values):
    """Each of `values` has the mean 0. The last is a bot that is slightly ahead but for a rare disaster."""
    rng = random.Random(deals)
    intervals = [mean_over_deals(rng.choices(values, k=deals)) for _ in range(1000)]
    assert sum(low > 0 or high < 0 for _, low, high in intervals) <= 50


def test_a_share_of_three_quarters_is_191_elo():
    assert in_elo(Estimate(0.5, 0, 1)) == pytest.approx((190.85, 0, math.inf), abs=0.01)
