import numpy as np
import pytest

from windcity_arena.ratings.symmetric import positive_definite_inverse, symmetric_product


@pytest.mark.parametrize("size", [1, 256, 257, 601])
def test_the_results_are_those_of_numpy(size):
    factor = np.random.default_rng(size).normal(size=(size, size))
    matrix = factor @ factor.T / size + np.eye(size) / 4
    np.testing.assert_allclose(symmetric_product(factor, factor.T), factor @ factor.T, atol=1e-10)
    np.testing.assert_allclose(positive_definite_inverse(matrix), np.linalg.inv(matrix), atol=1e-10)
