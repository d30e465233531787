"""What each card would be worth, in the hands of four kinds of mover.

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
from windcity_arena.game import Position

MOVERS = ("expert", "careful", "grabbing", "hasty")
_ROW, _PRESSING, _ENDING, _RUIN = 0.2, 0.3, 40, 1000  # merits

Floats = NDArray[np.float64]


def forecasts(position: Position, cards: list[int], cover: int) -> Floats:
    """Expected points, by kind of mover, card and seat. The mover plans, and then rivals insure `cover`."""
    turn = Turn(position)
    planned = turn.endings([(0, card, None) for card in cards])
    card_of_plan = planned.question_of_plan
    _, merits = _by_mover(turn, planned)
    tried = [_best_orders(planned, each) for each in merits[:-1]] + [
        planned.table_of_order[planned.first_order]
    ]
    shares = np.array(
        [_shares(card_of_plan, each[tables]) for each, tables in zip(merits, tried, strict=True)]
    )

    likely = np.flatnonzero(shares.any(0))
    played = turn.endings([(cover, cards[card_of_plan[plan]], planned.plans[plan]) for plan in likely])
    expert, merits = _by_mover(turn, played)
    casual = Turn(position, Company(casual=True)).judge.points(played.tables)
    means = [
        _means(card_of_plan[likely], share[likely], points[_best_orders(played, merit)])
        for share, merit, points in zip(shares, merits, (expert, casual, casual, casual), strict=True)
    ]
    return np.array(means) / WIN


def _by_mover(turn: Turn, endings: Endings) -> tuple[Ints, list[Floats | Ints]]:
    """By table, the net's points and each mover's merits. The expert's leave a second best no share."""
    points, (careful, grabbing) = turn.judge.points(endings.tables), _merits(turn, endings.tables)
    return points, [points[:, turn.mover], careful, grabbing, grabbing]


def after_reply(turn: Turn, cards: list[int]) -> list[int]:
    """Each seat's mean points, by the turn's own net, once a careful mover that presses on has played."""
    endings = turn.endings([(0, card, None) for card in cards])
    merits = _merits(turn, endings.tables)[0] + _PRESSING * (endings.tables.stones // turn.board.width)
    best = _best_orders(endings, merits)
    shares = _shares(endings.question_of_plan, merits[best] / 2)
    likely = np.flatnonzero(shares)
    points = turn.judge.points(endings.tables.only(best[likely]))
    means: list[int] = (
        _means(endings.question_of_plan[likely], shares[likely], points).sum(0) // len(cards)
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
