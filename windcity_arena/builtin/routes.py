"""What each way of playing the card is worth to the mover, this turn."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from windcity_arena import Preview, View

Actions = tuple[int, ...]

RUIN = 1e12  # more than any ruleset can put at stake
ENDING = 4  # ending the game ahead of every rival is worth this many plain houses
DUPLEX_KEPT = 0.75  # the storm may yet take a new duplex
# What a row to the north is worth, in plain houses: to everyone, so that games end, and more to a leader.
DRIFT = 0.03
HASTE = 0.02


class Route(NamedTuple):
    """A plan with one of its orders. `worth` is in money, gained on the average rival."""

    worth: float
    plan: Actions
    order: Actions
    move: Preview


def routes(view: View, plans: Sequence[Actions], rng: Random) -> list[Route]:
    """Every legal order of these plans of the mover's card, the best first."""
    card = view.card
    assert card is not None
    judge = _Judge(view, rng)
    found = []
    for plan in plans:
        price = card.price(plan)
        for order in view.orders(plan):
            move = view.preview(order)
            found.append(Route(judge.worth(move, price, len(order) < len(plan)), plan, order, move))
    found.sort(key=lambda route: -route.worth)
    return found


class _Judge:
    """Reads the view once, for all the routes of a decision."""

    def __init__(self, view: View, rng: Random) -> None:
        assert view.stone is not None
        self.rules, self.houses, self.seat = view.ruleset, view.houses, view.seat
        self.money, self.bank, self.row, self.outside = view.money, view.bank, view.stone.row, view.rows
        self.rivals = [seat for seat in range(view.players) if seat not in (view.seat, *view.bankrupt)]
        self.scores = view.sample(rng).scores  # payments are public, so every sample has the true scores
        self.per_row = (DRIFT + HASTE * self._standing(self.scores)) * self.rules.house_value.plain
        sites = [
            cell.row
            for cell, house in self.houses.items()
            if house.owner == self.seat and not house.premium and not house.insured
        ]
        self.build_before = min(max(sites, default=0), self.outside - self.rules.no_buy_rows)

    def worth(self, move: Preview, price: int, buys: bool) -> float:
        values = self.rules.house_value
        row = move.path[-1].row if move.path else self.row
        income = move.bonus + len(move.stations) * self.rules.station_value - price
        worth = income + row * self.per_row
        for cell in move.lost:
            house = self.houses[cell]
            worth += -values.of(house) if house.owner == self.seat else values.of(house) / len(self.rivals)
        if buys and row < self.build_before and (self.bank or move.lost):
            worth += DUPLEX_KEPT * (values.premium - values.plain)
        if self.money + income < 0:
            return worth - RUIN
        if row == self.outside:
            worth += ENDING * values.plain * self._standing(self._scores_after(move, income))
        return worth

    def _scores_after(self, move: Preview, income: int) -> list[int]:
        scores = self.scores.copy()
        scores[self.seat] += income
        for cell in move.lost:
            scores[self.houses[cell].owner] -= self.rules.house_value.of(self.houses[cell])
        return scores

    def _standing(self, scores: list[int]) -> float:
        """From -1, behind every rival, to 1, ahead of them all."""
        own = scores[self.seat]
        return sum((own > scores[seat]) - (own < scores[seat]) for seat in self.rivals) / len(self.rivals)
