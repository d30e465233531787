"""Dividing a field into tables."""

from collections.abc import Sequence


def even_sizes(bots: int, table_size: int) -> list[int]:
    """The fewest tables that seat `bots`, differing by at most one seat, the larger first."""
    tables = -(-bots // table_size)
    size, larger = divmod(bots, tables)
    return [size + 1] * larger + [size] * (tables - larger)


def snake(seeded: Sequence[str], count: int) -> list[tuple[str, ...]]:
    """Deals bots, the best first, into `count` piles and back: 1, 2, 3, 3, 2, 1, 1, ..."""
    piles: list[list[str]] = [[] for _ in range(count)]
    for index, bot in enumerate(seeded):
        lap, place = divmod(index, count)
        piles[count - 1 - place if lap % 2 else place].append(bot)
    return [tuple(pile) for pile in piles]
