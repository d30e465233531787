"""Designs in which every pair meets exactly once."""

from collections.abc import Iterator
from itertools import combinations, product

_MOST_BOTS = 100
_STEPS = 60_000

Table = tuple[int, ...]


def triples(bots: int) -> Iterator[Table]:
    """Tables of three for 6n + 3 bots (Bose's construction) or 6n + 1 (Skolem's).

    The bots stand in three rows. Two of one row sit with their "midpoint" in the next row.
    """
    width, spare = divmod(bots, 3)
    half = (width + 1) // 2

    def at(row: int, column: int) -> int:
        return row % 3 * width + column

    for column in range(half if spare else width):
        yield at(0, column), at(1, column), at(2, column)
    for row in range(3):
        if spare:
            for column in range(half):
                yield bots - 1, at(row, half + column), at(row + 1, column)
        for left, right in combinations(range(width), 2):
            midpoint, odd = divmod((left + right) % width, 2)
            yield at(row, left), at(row, right), at(row + 1, midpoint + odd * half)


def exact_by_differences(bots: int, size: int) -> list[Table] | None:
    """Search a few groups for base tables that hold each difference once; their shifts are a design."""
    if bots > _MOST_BOTS:
        return None
    # The group moves all the bots, or all but one, which then sits with each coset of a subgroup.
    for order, subgroup_order in ((bots, 1), (bots, size), (bots - 1, size - 1)):
        if order % subgroup_order or (order - subgroup_order) % (size * (size - 1)):
            continue
        for shape in _shapes(order):
            group = _Group(shape)
            subgroup = group.subgroup(subgroup_order)
            if subgroup and (bases := _Family(group, size).find(subgroup)) is not None:
                tables = [table for base in bases for table in group.shifts(base)]
                if subgroup_order > 1:
                    tables += [(*coset, *range(order, bots)) for coset in group.shifts(subgroup)]
                return tables
    return None


def _shapes(order: int) -> Iterator[tuple[int, ...]]:
    """Products of cyclic groups that have this order."""
    yield (order,)
    for prime in (3, 5, 7):
        if order % prime**2 == 0:
            yield prime, order // prime
        if order % prime**3 == 0:
            yield prime, prime, order // prime**2


class _Group:
    def __init__(self, shape: tuple[int, ...]) -> None:
        members = list(product(*map(range, shape)))
        number = {member: index for index, member in enumerate(members)}
        self.order = len(members)
        self.minus = [
            [number[tuple((x - y) % m for x, y, m in zip(a, b, shape, strict=True))] for b in members]
            for a in members
        ]

    def subgroup(self, order: int) -> Table | None:
        for step in range(self.order):
            members = [0]
            while following := self.minus[members[-1]][step]:
                members.append(following)
            if len(members) == order:
                return tuple(members)
        return None

    def shifts(self, base: Table) -> list[Table]:
        shifted = (tuple(sorted(self.minus[bot][by] for bot in base)) for by in range(self.order))
        return list(dict.fromkeys(shifted))


class _Family:
    """Backtracking: each new base table starts with the first difference that none holds yet."""

    def __init__(self, group: _Group, size: int) -> None:
        self._order, self._size, self._steps = group.order, size, _STEPS
        everyone = range(group.order)
        self._apart = [[1 << group.minus[a][b] | 1 << group.minus[b][a] for b in everyone] for a in everyone]

    def find(self, subgroup: Table) -> list[Table] | None:
        return self._start((1 << self._order) - 1 - sum(1 << member for member in subgroup))

    def _start(self, missing: int) -> list[Table] | None:
        if not missing:
            return []
        first = (missing & -missing).bit_length() - 1
        return self._grow((0, first), missing & ~self._apart[0][first], first + 1)

    def _grow(self, base: Table, missing: int, start: int) -> list[Table] | None:
        if len(base) == self._size:
            rest = self._start(missing)
            return None if rest is None else [base, *rest]
        for bot in range(start, self._order):
            self._steps -= 1
            if self._steps < 0:
                break
            left = missing
            for other in base:
                both_ways = self._apart[bot][other]
                if (left & both_ways).bit_count() != 2:
                    break
                left ^= both_ways
            else:
                if found := self._grow((*base, bot), left, bot + 1):
                    return found
        return None
