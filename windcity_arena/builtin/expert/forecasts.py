"""What each card would be worth, in the hands of four kinds of mover. Nobody is supposed to buy insurance.

| Mover | Chooses by | The table that it leaves is valued by |
|---|---|---|
| expert | the net | the net |
| careful | its lead on the average rival, going north, and ending ahead | the casual net |
| grabbing | money gained and rivals' houses wrecked, as the starter bots do | the casual net |
| hasty | the same, but it tries only one order of each plan | the casual net |

A bot follows none of these exactly, so a plan that is nearly the best gets a share:

    share ~ max(0, 1 - (best merit - merit) / 4)^4, with merit in tenths of a plain house

That is close to a softmax, and needs no `exp`, whose last digit differs between machines.
"""

import numpy as np
from numpy.typing import NDArray

from windcity_arena.builtin.expert.net import WIN, Company, Ints, Variations
from windcity_arena.builtin.expert.turn import Endings, Turn
from windcity_arena.game.position import Position

MOVERS = ("expert", "careful", "grabbing", "hasty")
_ROW, _ENDING, _RUIN = 0.2, 40, 1000  # merits

Floats = NDArray[np.float64]


def forecasts(position: Position, cards: list[int]) -> Floats:
    """Expected points, by kind of mover, card and seat."""
    turn = Turn(position)
    endings = turn.endings(cards)
    expert = turn.judge.points(endings.tables)
    casual = Turn(position, Company(casual=True)).judge.points(endings.tables)
    careful, grabbing = _merits(turn, endings.tables)

    by_net, by_care, by_gain = (
        _best_orders(endings, each) for each in (expert[:, turn.mover], careful, grabbing)
    )
    first_orders = endings.table_of_order[endings.first_order]
    choices = [
        (expert[by_net, turn.mover], expert[by_net]),  # one step of these integers leaves a plan little share
        (careful[by_care], casual[by_care]),
        (grabbing[by_gain], casual[by_gain]),
        (grabbing[first_orders], casual[by_gain]),
    ]
    return np.array([_mean_by_card(endings.card_of_plan, *choice) for choice in choices]) / WIN


def _merits(turn: Turn, tables: Variations) -> tuple[Floats, Floats]:
    """By table, for the careful mover and for the grabbing one."""
    board, scores = turn.board, turn.judge.scores(tables)
    tenths = 10 / max(board.house_value[0], 1)
    own, rivals = scores[:, turn.mover], scores[:, turn.rivals]
    leads, ruin = own[:, None] - rivals, _RUIN * (tables.money[:, turn.mover] < 0)
    ending = _ENDING * (tables.stones >= board.outside) * np.sign(leads).mean(1)
    careful = tenths * leads.mean(1) + _ROW * (tables.stones // board.width) + ending
    return careful - ruin, tenths * (own - rivals.sum(1)) - ruin


def _best_orders(endings: Endings, merits: Floats | Ints) -> Ints:
    """By plan, the table that its best order leaves."""
    ranked = np.lexsort((-merits[endings.table_of_order], endings.plan_of_order))
    tables: Ints = endings.table_of_order[ranked[endings.first_order]]
    return tables


def _mean_by_card(cards: Ints, merits: Floats | Ints, points: Ints) -> Floats:
    """All three go by plan."""
    firsts = np.flatnonzero(np.diff(cards, prepend=-1))
    shares = np.maximum(1 - (np.maximum.reduceat(merits, firsts)[cards] - merits) / 4, 0)
    shares *= shares
    shares = (shares * shares * 1024).astype(np.int64)[:, None]
    means: Floats = np.add.reduceat(shares * points, firsts) / np.add.reduceat(shares, firsts)
    return means
