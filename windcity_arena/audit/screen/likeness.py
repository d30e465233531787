"""Finds bots that give the same *unusual* answers, as examiners look for shared wrong ones.

Good bots agree on good moves, and bots that grew from one starter agree on its moves. So an answer is unusual
only if few of the field give it, and no bot whose code everyone has. A pair's overlap is

    decisions where both give the same unusual answer / decisions where either gives an unusual one.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from windcity_arena.audit.screen.probes import Answer

UNUSUAL_SHARE = 0.25
"""The most of the field that can give an unusual answer. Two bots always can."""
LEAST_SHARED = 20
LEAST_OVERLAP = 0.7
TIMES_CLOSER = 2.5
"""1 - overlap must be this many times smaller than it is between a typical bot and the one most like it."""


@dataclass(frozen=True)
class Alike:
    bots: list[str]
    decisions: int
    """Those that both answered."""
    same: int
    unusual: int
    """Those in which either gave an unusual answer."""
    same_unusual: int
    overlap: float
    usual_overlap: float
    """The median, over the rest of the field, of a bot's overlap with the one most like it."""
    by_kind: dict[str, tuple[int, int]]
    """For each kind of decision: `same` and `decisions`."""


def alike_pairs(
    field: Mapping[str, Sequence[Answer]], public: Sequence[Sequence[Answer]], kinds: Sequence[str]
) -> Iterator[Alike]:
    """`field` and `public` hold each bot's answers to decisions of these `kinds`."""
    names = list(field)
    if len(names) < 2 or not kinds:
        return
    codes = _numbered([*field.values(), *public])
    codes, known = codes[: len(names)], codes[len(names) :]
    answered = codes > 0
    givers = np.column_stack([np.bincount(column)[column] for column in codes.T])
    unusual = answered & (givers <= max(2, UNUSUAL_SHARE * len(names)))
    for row in known:
        unusual &= codes != row
    shared = np.stack([((codes == codes[bot]) & unusual[bot]).sum(1) for bot in range(len(names))])
    own = unusual.astype(np.float32) @ answered.T.astype(np.float32)
    either = (own + own.T - (unusual.astype(np.float32) @ unusual.T.astype(np.float32))).astype(int)
    overlap = shared / np.maximum(either, 1)
    np.fill_diagonal(overlap, 0)
    nearest = overlap.max(1)
    for one, other in np.argwhere(np.triu((overlap >= LEAST_OVERLAP) & (shared >= LEAST_SHARED))):
        usual = float(np.median(np.delete(nearest, [one, other]))) if len(names) > 2 else 0.0
        if (1 - overlap[one, other]) * TIMES_CLOSER <= 1 - usual:
            both = answered[one] & answered[other]
            same = both & (codes[one] == codes[other])
            masks = {kind: np.array(kinds) == kind for kind in dict.fromkeys(kinds)}
            yield Alike(
                bots=[names[one], names[other]],
                decisions=int(both.sum()),
                same=int(same.sum()),
                unusual=int(either[one, other]),
                same_unusual=int(shared[one, other]),
                overlap=round(float(overlap[one, other]), 3),
                usual_overlap=round(usual, 3),
                by_kind={
                    kind: (int(same[mask].sum()), int(both[mask].sum())) for kind, mask in masks.items()
                },
            )


def _numbered(rows: Sequence[Sequence[Answer]]) -> NDArray[np.int32]:
    """In each column, equal answers get equal numbers from 1. No answer is 0."""
    columns = []
    for column in zip(*rows, strict=True):
        numbers: dict[Answer, int] = {None: 0}
        columns.append([numbers.setdefault(answer, len(numbers)) for answer in column])
    return np.array(columns, dtype=np.int32).T
