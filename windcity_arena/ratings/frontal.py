"""Solves with a sparse, symmetric, positive definite matrix by block elimination (the frontal method).

Unknowns are eliminated in order, a block at a time. Only the *front* is ever dense: the block, and the later
unknowns that it or an earlier block touches. The cost is unknowns x front^2, where a dense solver's is
unknowns^3. On a ladder a version meets only its contemporaries, so in order of retirement the front stays
about as large as the number of teams.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

BLOCK = 96


@dataclass(frozen=True)
class _Step:
    """With the front as [[A, B], [B', C]], where A is the block's: `inverse` = A^-1, `coupling` = A^-1 B."""

    block: slice
    later: Indices
    inverse: Floats
    coupling: Floats


class Factorisation:
    """Of the matrix with this `diagonal`, and `values` at (`rows`, `columns`) and its mirror image.

    `rows` must be sorted, each below its column, and no position may come twice.
    """

    def __init__(self, diagonal: Floats, rows: Indices, columns: Indices, values: Floats) -> None:
        self._size = len(diagonal)
        self._steps: list[_Step] = []
        later, schur = np.zeros(0, np.intp), np.zeros((0, 0))
        for start in range(0, self._size, BLOCK):
            block = slice(start, min(start + BLOCK, self._size))
            width = block.stop - start
            entries = slice(*np.searchsorted(rows, [start, block.stop]))
            in_front = np.zeros(self._size, bool)
            in_front[block] = in_front[later] = in_front[columns[entries]] = True
            place = np.cumsum(in_front) - 1

            front = np.zeros((place[-1] + 1, place[-1] + 1))
            front[np.ix_(place[later], place[later])] = schur
            i, j = place[rows[entries]], place[columns[entries]]
            front[i, j] += values[entries]
            front[j, i] += values[entries]
            front[range(width), range(width)] += diagonal[block]

            inverse = np.asarray(np.linalg.inv(front[:width, :width]), np.float64)
            coupling = inverse @ front[:width, width:]
            schur = front[width:, width:] - front[width:, :width] @ coupling
            later = np.flatnonzero(in_front)[width:]
            self._steps.append(_Step(block, later, inverse, coupling))

    def solve(self, right_side: Floats) -> Floats:
        x = right_side.copy()
        for step in self._steps:
            x[step.later] -= x[step.block] @ step.coupling
        for step in reversed(self._steps):
            x[step.block] = step.inverse @ x[step.block] - step.coupling @ x[step.later]
        return x

    def inverse_diagonal(self) -> Floats:
        """Exactly, by Takahashi's recursion: the inverse on each front follows from that on the next."""
        diagonal = np.zeros(self._size)
        front, inverse = np.zeros(0, np.intp), np.zeros((0, 0))
        for step in reversed(self._steps):
            place = np.searchsorted(front, step.later)
            known = inverse[np.ix_(place, place)]
            across = -step.coupling @ known
            own = step.inverse - across @ step.coupling.T
            diagonal[step.block] = own.diagonal()
            front = np.concatenate([np.arange(step.block.start, step.block.stop), step.later])
            inverse = np.block([[own, across], [across.T, known]])
        return diagonal
