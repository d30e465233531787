"""What each card would be worth, in the hands of four kinds of mover.

| Mover | Chooses by | The position that it leaves is valued by |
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

from windcity_arena.builtin.expert.net import WIN, Company, Floats, Ints, Variations
from windcity_arena.builtin.expert.turn import Endings, Turn
from windcity_arena.game import Position

MOVERS = ("expert", "careful", "grabbing", "hasty")
# Merits, in tenths of a plain house.
_ROW = 0.2  # a row to the north
_PRESSING = 0.3  # more for a row, to a mover that pushes north
_ENDING = 40  # ending the game ahead of every rival
_RUIN = 1000


def forecasts(position: Position, cards: list[int], cover: int) -> Floats:
    """Expected points, by kind of mover, card and seat. The mover plans, and then rivals insure `cover`."""
    turn = Turn(position)
    played = planned = turn.endings([(0, card, None) for card in cards])
    card_of_plan = _question_of_plan(planned)
    expert, merits = _by_mover(turn, planned)
    tried = [*map(planned.best, merits[:-1]), planned.orders[:, 0]]
    shares = np.array([_shares(card_of_plan, each[best]) for each, best in zip(merits, tried, strict=True)])

    likely = rows = np.flatnonzero(shares.any(0))
    if cover:
        plans = [(cover, card, plan) for card, its in zip(cards, planned.plans, strict=True) for plan in its]
        played, rows = turn.endings([plans[plan] for plan in likely.tolist()]), np.arange(len(likely))
        expert, merits = _by_mover(turn, played)
    casual = turn.judge_for(Company(casual=True)).points(played.variations)
    means = [
        _means(card_of_plan[likely], share[likely], points[played.best(merit)[rows]])
        for share, merit, points in zip(shares, merits, (expert, casual, casual, casual), strict=True)
    ]
    return np.array(means) / WIN


def _by_mover(turn: Turn, endings: Endings) -> tuple[Ints, list[Floats | Ints]]:
    """By variation, the net's points and each mover's merits.

    The expert's merits are those points, whose scale is so large that only its best plans get a share.
    """
    points, (careful, grabbing) = turn.judge.points(endings.variations), _merits(turn, endings.variations)
    return points, [points[:, turn.mover], careful, grabbing, grabbing]


def after_reply(turn: Turn, cards: list[int]) -> list[int]:
    """Each seat's mean points, by the turn's own net, after a careful mover that pushes north has played."""
    endings = turn.endings([(0, card, None) for card in cards])
    variations, card_of_plan = endings.variations, _question_of_plan(endings)
    merits = _merits(turn, variations)[0] + _PRESSING * (variations.stones // turn.board.width)
    best = endings.best(merits)
    shares = _shares(card_of_plan, merits[best] / 2)
    likely = shares.nonzero()[0]
    played, places = variations.only(best[likely])
    points = turn.judge.points(played)[places]
    means: list[int] = (_means(card_of_plan[likely], shares[likely], points).sum(0) // len(cards)).tolist()
    return means


def _question_of_plan(endings: Endings) -> Ints:
    return np.arange(len(endings.plans)).repeat([len(plans) for plans in endings.plans])


def _merits(turn: Turn, variations: Variations) -> tuple[Floats, Floats]:
    """By variation, for the careful mover and for the grabbing one."""
    board, scores = turn.board, turn.judge.scores(variations)
    tenths = 10 / max(board.house_value[0], 1)
    own, rivals = scores[:, turn.mover], scores[:, turn.rivals]
    leads, ruin = own[:, None] - rivals, _RUIN * (variations.money[:, turn.mover] < 0)
    ending = _ENDING * (variations.stones >= board.outside) * np.sign(leads).mean(1)
    careful = tenths * leads.mean(1) + _ROW * (variations.stones // board.width) + ending
    return careful - ruin, tenths * (own - rivals.sum(1)) - ruin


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
    """Where each card's plans begin."""
    return cards.searchsorted(np.arange(cards[-1] + 1))
