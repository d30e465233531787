"""Compares bots by their answers: each entry with the public bots, and the entries with each other.

Two entries are alike if they give the same *unusual* answers, as examiners look for shared wrong ones.
Good bots agree on good moves, and bots that grew from one starter agree on its moves. So an answer is unusual
only if few of the field give it, and no bot whose code everyone has. A pair's overlap is

    decisions where both give the same unusual answer / decisions where either gives an unusual one.

Two honest authors often hit on one rule, as for placing houses, which then gives many equal answers. They
seldom hit on all the same rules. So a pair's distance is its share of different answers in the part of play
where that share is largest, and it must be far below the field's norm.

A bot may have few unusual answers, if each of its rules is a common one. So two entries are also alike if
they are *twins*: far closer to each other than either is to any public bot.
"""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from windcity_arena.audit.screening.probes import Answer

UNUSUAL_SHARE = 0.25
"""An answer is unusual if at most this share of the field gives it, or at most two bots."""
LEAST_SHARED = 20
LEAST_OVERLAP = 0.6
TIMES_CLOSER = 4
"""The distance must be this many times smaller than that from a typical bot to the one most like it."""
TWINS_CLOSER = 50
"""Twins differ from each public bot this many times as often as from each other."""
PLACING, STEERING, INSURING = ("start", "place"), ("plan", "order", "build"), ("insure", "renew")
PARTS_OF_PLAY = (PLACING, STEERING, INSURING)
SAME_PLAY = 0.98
"""An entry plays as a public bot if it gives this share of that bot's answers in each part of play."""
SAME_STEERING = 0.9
"""Or if it gives this share of a strong built-in bot's steering answers, where those are not `greedy`'s."""
_STRONG = ("search", "expert")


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
    distance: float
    usual_distance: float
    """The median, over the rest of the field, of the distance from a bot to the one most like it."""
    by_kind: dict[str, tuple[int, int]]
    """For each kind of decision: `same` and `decisions`."""
    files: list[str] = dataclasses.field(default_factory=list)
    """Each bot's stored copy."""


@dataclass(frozen=True)
class PlaysAs:
    bots: list[str]
    """One team, and any others that handed in the same code."""
    public: str
    decisions: int
    same: int
    by_kind: dict[str, tuple[int, int]]
    """For each kind of decision: `same` and `decisions`."""


def plays_as(
    teams: list[str], given: Sequence[Answer], public: Mapping[str, Sequence[Answer]], kinds: Sequence[str]
) -> PlaysAs | None:
    """The public bot whose answers are most like those `given`, if they are nearly the same.

    The test of steering alone finds a copy of a strong bot that was given new rules for placing or insuring.
    """
    own, *rows = _numbered([given, *public.values()])
    codes = dict(zip(public, rows, strict=True))
    parts = [np.isin(kinds, part) for part in PARTS_OF_PLAY]
    candidates = []
    for name, row in codes.items():
        both = (own > 0) & (row > 0)
        same = both & (own == row)
        telling = both & np.isin(kinds, STEERING) & (row != codes["greedy"])
        in_all = same.sum() >= LEAST_SHARED and all(_mostly(same, both & part, SAME_PLAY) for part in parts)
        in_steering = (
            name in _STRONG and telling.sum() >= LEAST_SHARED and _mostly(same, telling, SAME_STEERING)
        )
        if in_all or in_steering:
            candidates.append(
                PlaysAs(teams, name, int(both.sum()), int(same.sum()), _by_kind(same, both, kinds))
            )
    return max(candidates, key=lambda each: each.same, default=None)


def _mostly(same: NDArray[np.bool_], among: NDArray[np.bool_], share: float) -> bool:
    return bool(same[among].sum() >= share * among.sum())


def _by_kind(
    same: NDArray[np.bool_], both: NDArray[np.bool_], kinds: Sequence[str]
) -> dict[str, tuple[int, int]]:
    masks = {kind: np.array(kinds) == kind for kind in dict.fromkeys(kinds)}
    return {kind: (int(same[mask].sum()), int(both[mask].sum())) for kind, mask in masks.items()}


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
    distance = np.max([_distances(codes[:, np.isin(kinds, part)]) for part in PARTS_OF_PLAY], axis=0)
    np.fill_diagonal(distance, 1)
    nearest = distance.min(1)
    share_much = (overlap >= LEAST_OVERLAP) & (shared >= LEAST_SHARED)
    for one, other in np.argwhere(np.triu(share_much | _twins(codes, known), 1)):
        usual = float(np.median(np.delete(nearest, [one, other]))) if len(names) > 2 else 1.0
        if distance[one, other] * TIMES_CLOSER <= usual:
            both = answered[one] & answered[other]
            same = both & (codes[one] == codes[other])
            yield Alike(
                bots=[names[one], names[other]],
                decisions=int(both.sum()),
                same=int(same.sum()),
                unusual=int(either[one, other]),
                same_unusual=int(shared[one, other]),
                overlap=round(float(overlap[one, other]), 3),
                distance=round(float(distance[one, other]), 3),
                usual_distance=round(usual, 3),
                by_kind=_by_kind(same, both, kinds),
            )


def _twins(codes: NDArray[np.int32], public: NDArray[np.int32]) -> NDArray[np.bool_]:
    """For each pair. Where much of the field plays the same, as after a lesson, none of them are twins."""
    differing = np.stack([(codes != row).sum(1) for row in codes])
    own = np.array(
        [min((((row != known) & (row > 0)).sum() for known in public), default=0) for row in codes]
    )
    close = (own >= LEAST_SHARED) & (differing * TWINS_CLOSER <= own)
    twins: NDArray[np.bool_] = close & close.T & (close.sum(1) <= max(2, UNUSUAL_SHARE * len(codes)))
    return twins


def _distances(codes: NDArray[np.int32]) -> NDArray[np.float64]:
    """For each pair, the share of these decisions that both answered in which they differ."""
    differing = np.stack([((codes != row) & (codes > 0) & (row > 0)).sum(1) for row in codes])
    answered = (codes > 0).astype(np.float64)
    both: NDArray[np.float64] = answered @ answered.T
    return np.where(both > 0, differing / np.maximum(both, 1), float(codes.size > 0))


def _numbered(rows: Sequence[Sequence[Answer]]) -> NDArray[np.int32]:
    """In each column, equal answers get equal numbers from 1. No answer is 0."""
    columns = []
    for column in zip(*rows, strict=True):
        numbers: dict[Answer, int] = {None: 0}
        columns.append([numbers.setdefault(answer, len(numbers)) for answer in column])
    return np.array(columns, dtype=np.int32).T
