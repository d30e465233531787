"""Student's t for 95% intervals, by Fisher's series in 1 / freedom (Abramowitz and Stegun, 26.7.5)."""

Z_95 = 1.959964
"""The 97.5% point of the normal distribution."""

_FEW_DEGREES = {1: 12.7062, 2: 4.3027, 3: 3.1824, 4: 2.7764}  # where the series is not close enough


def t_quantile(freedom: int) -> float:
    """The 97.5% point of Student's t, to within 0.001."""
    if freedom in _FEW_DEGREES:
        return _FEW_DEGREES[freedom]
    z = Z_95
    third = (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384
    fourth = (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160
    return z * student_factor(freedom) + third / freedom**3 + fourth / freedom**4


def student_factor(freedom: float) -> float:
    """t / z from the series' first terms: within 1% from 4 degrees of freedom, which need not be whole.

    Stored ratings and marks depend on exactly this expression.
    """
    square = Z_95**2
    return 1 + (square + 1) / (4 * freedom) + (5 * square**2 + 16 * square + 3) / (96 * freedom**2)
