"""Each bot's chance of being the strongest, from draws that are the same on every machine."""

from collections import defaultdict

import numpy as np

from windcity_arena.ratings.frontal import Floats

_LARGE_FIELD = 200
_NUMBERS = 2**18
_FEWEST_DRAWS = 8192
_NUMBERS_AT_ONCE = 2**13


def chances_of_being_best(strengths: Floats, covariance: Floats, prune: bool) -> list[float]:
    """How often each bot is on top when all strengths are drawn together from their normal errors.

    With `prune`, a large field draws only for the bots that have a chance of over 1 in 30,000 (4 standard
    errors) of being stronger than the one with the highest rating.
    """
    if not prune or len(strengths) <= _LARGE_FIELD:
        return _drawn_chances(strengths, covariance)
    top = int(strengths.argmax())
    variances = covariance.diagonal() + covariance[top, top] - 2 * covariance[top]
    [near] = np.nonzero(strengths[top] - strengths <= 4 * np.sqrt(np.maximum(variances, 0)))
    chances = np.zeros(len(strengths))
    chances[near] = _drawn_chances(strengths[near], covariance[np.ix_(near, near)])
    return [float(chance) for chance in chances]


def _drawn_chances(strengths: Floats, covariance: Floats) -> list[float]:
    bots = len(strengths)
    draws = max(_FEWEST_DRAWS, _NUMBERS // bots)
    batch = max(128, _NUMBERS_AT_ONCE // bots)
    root = np.linalg.cholesky(covariance).T
    tops = np.zeros(bots, dtype=np.int64)
    for start in range(0, draws, batch):
        errors = _normals(start * bots, min(start + batch, draws) * bots).reshape(-1, bots) @ root
        for drawn in (strengths + errors, strengths - errors):
            tops += np.bincount(drawn.argmax(axis=1), minlength=bots)
    chances = [0.0] * bots
    for alike in _alike(strengths, covariance):
        shared = int(tops[alike].sum()) / (2 * draws * len(alike))
        for bot in alike:
            chances[bot] = shared
    return chances


def _alike(strengths: Floats, covariance: Floats) -> list[list[int]]:
    """Groups of bots that the fit treats the same. They pool their draws, so that luck cannot part them."""
    groups = defaultdict(list)
    variances = covariance.diagonal()
    for bot, row in enumerate(covariance):
        distances = np.sqrt(np.maximum(variances + row[bot] - 2 * row, 0))
        marks = strengths[bot], distances.mean(), distances @ strengths / len(row)
        groups[tuple(round(float(mark), 7) for mark in marks)].append(bot)
    return list(groups.values())


def _normals(start: int, stop: int) -> Floats:
    """Part of one fixed normal sequence, by SplitMix64 and Box-Muller. NumPy's own streams may change."""
    bits = np.arange(start + 1, stop + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    bits ^= bits >> np.uint64(31)
    radius = ((bits >> np.uint64(32)).astype(np.float64) + 0.5) / 2**32
    angle = (bits & np.uint64(0xFFFFFFFF)).astype(np.float64) / 2**32
    normals: Floats = np.sqrt(-2 * np.log(radius)) * np.cos(2 * np.pi * angle)
    return normals
