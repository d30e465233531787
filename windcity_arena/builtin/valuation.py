"""What a position is worth to each seat, by `expert`'s net. It needs NumPy.

A value is a seat's expected points, from 0 (last) to 1 (first). It follows from public information alone, and
is the same on every machine.
"""

from collections.abc import Iterable

import numpy as np

from windcity_arena.builtin.expert.decisions import option_values
from windcity_arena.builtin.expert.forecasts import MOVERS, forecasts
from windcity_arena.builtin.expert.net import EXPERTS, WIN, Company, Judge, Variations
from windcity_arena.builtin.expert.turn import Turn, as_cover
from windcity_arena.game import BUILD, DRAW, OVER, PLAN, Cell, Game, Position, View, position_of

__all__ = ["Company", "draw_forecasts", "draw_values", "option_values", "value"]


def value(table: Game | View | Position, company: Company = EXPERTS) -> list[float]:
    """By seat. Before the stone has moved, it is as if the mover had yet to draw. Forfeits play no part."""
    position = position_of(table)
    board, money, unplaced = position.board, position.money.copy(), [0] * position.board.players
    if BUILD <= position.phase < OVER:
        judge = Turn(position, company).judge
        money[position.mover] += position.earned - position.known_plan().price
    else:
        if position.phase < DRAW:
            unplaced = [board.strips * board.houses_per_strip - len(homes) for homes in position.homes]
        played = position.turn - (DRAW < position.phase < OVER)
        judge = Judge(position, np.array(position.squares), position.mover, played, unplaced, company)
    none = np.arange(0)
    stones, bank = np.array([max(position.stone, 0)]), np.array([position.bank])
    points: list[float] = (
        judge.points(Variations(stones, np.array([money]), bank, none, none, none))[0] / WIN
    ).tolist()
    return points


def draw_values(table: Game | View | Position) -> dict[int, list[float]]:
    """For each card that could come in this turn, the values after its best route if nobody buys insurance.

    Call it just before the draw, or at the turn's first decision. The answer does not depend on the card
    that did come.
    """
    return draw_forecasts(table)["expert"]


def draw_forecasts(
    table: Game | View | Position, insured: Iterable[Cell] = ()
) -> dict[str, dict[int, list[float]]]:
    """As `draw_values`, for each kind of mover that `expert.forecasts` describes.

    `insured` are the houses that rivals insure once the plan is made.
    """
    position = position_of(table)
    if position.last is None or not (position.phase == DRAW or DRAW <= position.last.kind <= PLAN):
        raise ValueError("a draw has values only just before it, or at its turn's first decision")
    shown = set(position.shown_cards()) - {position.card}
    cards = [card for card in position.board.cards if card not in shown] or list(position.board.cards)
    start = position.copy()
    start.phase = min(position.phase, PLAN)
    cover = as_cover(position.board.numbers[cell] for cell in insured)
    by_mover = zip(MOVERS, forecasts(start, cards, cover).tolist(), strict=True)
    return {mover: dict(zip(cards, values, strict=True)) for mover, values in by_mover}
