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
_ROW, _PRESSING, _ENDING, _RUIN = 0.2, 0.3, 40, 1000  # merits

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
    card = endings.card_of_plan
    return np.array([_means(card, _shares(card, merits), points) for merits, points in choices]) / WIN


def after_reply(turn: Turn, cards: list[int]) -> list[int]:
    """Each seat's mean points, by the turn's own net, once a careful mover that presses on has played."""
    endings = turn.endings(cards)
    merits = _merits(turn, endings.tables)[0] + _PRESSING * (endings.tables.stones // turn.board.width)
    best = _best_orders(endings, merits)
    shares = _shares(endings.card_of_plan, merits[best] / 2)
    likely = np.flatnonzero(shares)
    points = turn.judge.points(endings.tables.only(best[likely]))
    means: list[int] = (
        _means(endings.card_of_plan[likely], shares[likely], points).sum(0) // len(cards)
    ).tolist()
    return means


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


def _shares(cards: Ints, merits: Floats | Ints) -> Ints:
    """By plan, as `cards` and `merits` are. The best plan of each card gets 1024."""
    closeness = np.maximum(1 - (np.maximum.reduceat(merits, _firsts(cards))[cards] - merits) / 4, 0)
    closeness *= closeness
    shares: Ints = (closeness * closeness * 1024).astype(np.int64)
    return shares


def _means(cards: Ints, shares: Ints, points: Ints) -> Ints:
    """By card and seat, from the points by plan and seat."""
    firsts, weights = _firsts(cards), shares[:, None]
    means: Ints = np.add.reduceat(weights * points, firsts) // np.add.reduceat(weights, firsts)
    return means


def _firsts(cards: Ints) -> Ints:
    return np.flatnonzero(np.diff(cards, prepend=-1))
