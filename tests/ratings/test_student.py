import math

import numpy as np
import pytest

from windcity_arena.ratings.student import t_quantile


@pytest.mark.parametrize("freedom", [*range(1, 12), 30, 1000])
def test_the_quantile_is_within_a_thousandth_of_where_the_density_puts_it(freedom):
    def mass_up_to(t):
        x = (np.arange(100_000) + 0.5) * t / 100_000
        scale = math.exp(math.lgamma((freedom + 1) / 2) - math.lgamma(freedom / 2))
        density = scale / math.sqrt(freedom * math.pi) * (1 + x**2 / freedom) ** (-(freedom + 1) / 2)
        return 0.5 + density.mean() * t

    assert mass_up_to(t_quantile(freedom) - 0.001) < 0.975 < mass_up_to(t_quantile(freedom) + 0.001)
