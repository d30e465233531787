"""File names for users' names, and for the numbered pages of a long list."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

PAGE_ROWS = 240


def slug(number: int, name: str) -> str:
    """The number keeps names apart that differ only in case, or in what a file name cannot hold."""
    return "-".join([str(number), *re.findall("[a-z0-9]+", name.lower()[:32])])


@dataclass(frozen=True)
class Pager:
    """One of the numbered pages of a long list."""

    folder: str
    number: int
    last: int

    def address(self, number: int) -> str:
        return f"{self.folder}/{number}.html"

    def nearby(self) -> list[int]:
        """The pages to link to: neighbours, and ever longer jumps to either end."""
        jumps = (0, 1, 2, 10, 100, 1000, 10_000)
        numbers = {1, self.last, *(self.number + sign * jump for jump in jumps for sign in (-1, 1))}
        return sorted(number for number in numbers if 1 <= number <= self.last)


def paginate(folder: str, rows: int) -> Iterator[tuple[Pager, slice]]:
    last = max(1, -(-rows // PAGE_ROWS))
    for number in range(1, last + 1):
        yield Pager(folder, number, last), slice((number - 1) * PAGE_ROWS, number * PAGE_ROWS)


def page_of(folder: str, row: int) -> str:
    """The address of the page that has this row, counted from 0."""
    return f"{folder}/{row // PAGE_ROWS + 1}.html"
