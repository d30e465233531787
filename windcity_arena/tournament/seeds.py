"""How the deals, the seats and the draw follow from a tournament's seed."""

from collections.abc import Iterable

from windcity_arena.game import digest


def game_seed(seed: str, round_: int, table: int, deal: int) -> str:
    """A hash, so that a published log tells nothing about other deals. With `same_deals`, `table` is 0."""
    return digest(seed, "game", round_, table, deal).hex()[:32]


def rotations(size: int, seed: str) -> list[list[int]]:
    """For each game of a deal, who sits in each seat. The circle differs by deal, so neighbours do too."""
    circle = sorted(range(size), key=lambda index: digest(seed, "seat", index))
    return [circle[turn:] + circle[:turn] for turn in range(size)]


def draw(bots: Iterable[str], seed: str) -> tuple[str, ...]:
    return tuple(sorted(bots, key=lambda bot: digest(seed, "draw", bot)))
