"""Dense algebra that uses symmetry, which NumPy's own does not. It is for large fields."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_SMALL = 256


def symmetric_product(left: Floats, right: Floats) -> Floats:
    """`left @ right`, which must be symmetric. Only the blocks on and above the diagonal are worked out."""
    product = np.empty((len(left), len(left)))
    for start in range(0, len(left), _SMALL):
        stop = start + _SMALL
        product[start:stop, start:] = left[start:stop] @ right[:, start:]
        product[stop:, start:stop] = product[start:stop, stop:].T
    return product


def positive_definite_inverse(matrix: Floats) -> Floats:
    """By halves: with X = A⁻¹B and S = C - BᵀX,

    [[A, B], [Bᵀ, C]]⁻¹ = [[A⁻¹ + XS⁻¹Xᵀ, -XS⁻¹], [-S⁻¹Xᵀ, S⁻¹]]
    """
    if len(matrix) <= _SMALL:
        return np.asarray(np.linalg.inv(matrix), dtype=np.float64)
    half = len(matrix) // 2
    first, across = positive_definite_inverse(matrix[:half, :half]), matrix[:half, half:]
    coupling = first @ across
    last = positive_definite_inverse(matrix[half:, half:] - symmetric_product(across.T, coupling))
    corner = -(coupling @ last)
    return np.block([[first - symmetric_product(corner, coupling.T), corner], [corner.T, last]])
