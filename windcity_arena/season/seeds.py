"""Every seed of a season follows from its one secret, and the journal commits to it in advance.

The batches' seeds are a hash chain that is used backwards: seed[n - 1] = SHA-256(seed[n]), and the journal
opens with seed[0]. So anyone can check a seed against the one before, and nobody can work out the next.
A `seeds` line starts a new chain in the same way. The final's secret never changes.
"""

from functools import lru_cache
from hashlib import sha256

from windcity_arena.base import InputError
from windcity_arena.game import digest

_STRIDE = 500
MAX_BATCHES = 500 * _STRIDE


def preceding(seed: str, steps: int = 1) -> str:
    for _ in range(steps):
        seed = sha256(seed.encode()).hexdigest()
    return seed


def batch_seed(secret: str, number: int, salt: str = "") -> str:
    """`salt` is that of the journal's latest `seeds` line, if it has one."""
    if number > MAX_BATCHES:
        raise InputError(f"A season has seeds for {MAX_BATCHES:,} batches, and all are used. Play the final.")
    strides, steps = divmod(MAX_BATCHES - number, _STRIDE)
    return preceding(_milestones(secret, salt)[strides], steps)


@lru_cache(maxsize=4)
def _milestones(secret: str, salt: str) -> list[str]:
    """Every 500th seed, from the last backwards."""
    seeds = [digest(secret, f"batches{salt}").hex()]
    for _ in range(MAX_BATCHES // _STRIDE):
        seeds.append(preceding(seeds[-1], _STRIDE))
    return seeds


def final_secret(secret: str) -> str:
    return digest(secret, "final").hex()
