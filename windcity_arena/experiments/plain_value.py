"""A simple value function, which fits ordinary bots better than `expert`'s net does.

The net supposes expert play: under `classic`, for one, that the leader will stall. This one supposes that the
mover takes what pays best this turn, and then goes by the score and by what the next mover threatens:

    strength[s] = score[s] - 0.3 * sum(value * share of the cards that reach it, over s's uninsured houses)
    P(s beats r) = 1/2 + d / (2 * sqrt(d^2 + spread^2)),  d = strength[s] - strength[r]
    spread = (2.5 + 0.3 * rows that the stone has yet to go) plain houses

The three numbers were picked on 240 games of `search` against `greedy`, under `classic` at two seats.
"""

import math
from collections.abc import Iterable
from random import Random

from windcity_arena.builtin.danger import danger_of
from windcity_arena.game.feed import position_of
from windcity_arena.game.game import Game, resume
from windcity_arena.game.position import INSURED
from windcity_arena.game.view import View

_THREAT, _SPREAD, _SPREAD_A_ROW = 0.3, 2.5, 0.3


def plain_draw_values(before_draw: View, cards: Iterable[int]) -> dict[int, list[float]]:
    """For each card, each seat's expected points once the quick player has played it."""
    position, ties = position_of(before_draw), Random(0)
    size, values = len(position.board.cards), {}
    for card in cards:
        game = resume(position.copy(), "", position.turn // size, (card,) * size)
        if game.turn == position.turn + 1:  # a card that leaves no choice has played itself
            game.play_out(ties, 1)
        values[card] = _points(game)
    return values


def _points(game: Game) -> list[float]:
    position = position_of(game)
    board, seats, ruined = position.board, range(game.players), position.ruined
    strengths, spread = [float(score) for score in game.scores], 0.0
    if position.end() is None:
        threat, stone = danger_of(board.ruleset).threat, board.cells[position.stone]
        spread = (_SPREAD + _SPREAD_A_ROW * (board.rows - stone.row)) * max(1, board.house_value[0])
        for seat in seats:
            for cell in position.homes[seat] if seat != position.mover else ():
                if not position.squares[cell] & INSURED and (risk := threat(stone, board.cells[cell])):
                    strengths[seat] -= _THREAT * risk * board.house_value[position.premium(cell)]

    def edge(one: int, other: int) -> float:
        """From -1, if `one` is sure to finish behind, to 1."""
        if ruined[one] or ruined[other]:
            lasted = ruined[one] or math.inf, ruined[other] or math.inf
            return (lasted[0] > lasted[1]) - (lasted[0] < lasted[1])
        lead = strengths[one] - strengths[other]
        return lead and lead / math.sqrt(lead * lead + spread * spread)

    return [0.5 + math.fsum(edge(seat, other) for other in seats) / (2 * len(seats) - 2) for seat in seats]
