import math

import pytest

from windcity_arena.lab.estimate import Estimate, in_elo, mean_difference, t_quantile


@pytest.mark.parametrize(
    ("freedom", "point"), [(1, 12.706), (4, 2.776), (5, 2.571), (10, 2.228), (120, 1.980)]
)
def test_the_quantile_is_that_of_the_tables(freedom, point):
    assert t_quantile(freedom) == pytest.approx(point, abs=0.001)


def test_one_deal_rules_nothing_out():
    assert mean_difference([0.5]) == (0.5, -1, 1)


def test_a_share_of_three_quarters_is_191_elo():
    assert in_elo(Estimate(0.5, 0, 1)) == pytest.approx((190.85, 0, math.inf), abs=0.01)
