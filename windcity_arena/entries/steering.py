"""Leads a check's game to a kind of decision that the bot's own play would never bring about."""

from collections import Counter
from typing import Any

from windcity_arena.game import Decision, Game, IllegalMove
from windcity_arena.referee import Seat, illegal

STEERED_BY = {"renew": "insure", "order": "plan", "build": "plan"}
"""The decision whose answer is replaced in order to reach each kind."""


class SteeredSeat(Seat):
    """Asks the bot every decision and counts them. With a `goal`, it replaces legal answers to get there."""

    def __init__(self, seat: Seat, goal: str | None) -> None:
        self.usage = seat.usage
        self.asked: Counter[str] = Counter()
        self.replaced = False
        self._seat = seat
        self._goal = goal

    def ask(self, game: Game, decision: Decision) -> Any:
        self.asked[decision.kind] += 1
        answer = self._seat.ask(game, decision)
        if self._goal is None or decision.kind != STEERED_BY[self._goal]:
            return answer
        try:
            game.copy().apply(answer)
        except IllegalMove as error:
            raise illegal(decision, answer, error) from None
        if self._goal == "renew":
            other = None if answer else _one_house(game, decision)
        else:
            other = _plan_towards(self._goal, game, decision)
        self.replaced |= other is not None
        return answer if other is None else other

    def close(self) -> str:
        return self._seat.close()


def _one_house(game: Game, decision: Decision) -> list[Any] | None:
    view = game.view(decision.seat)
    prices = {cell: view.ruleset.insurance.of(view.houses[cell]) for cell in decision.options}
    cheapest = min(prices, key=prices.__getitem__)
    return [cheapest] if prices[cheapest] <= view.money else None


def _plan_towards(goal: str, game: Game, decision: Decision) -> Any:
    """The cheapest plan after which the seat is next asked `goal`.

    So a plan for `build` has a single order. A bot may settle on its order while it plans, and could not be
    blamed for failing to order a plan that it never chose.
    """
    view = game.view(decision.seat)
    assert view.card is not None
    for plan in sorted(decision.options, key=view.card.price):
        trial = game.copy()
        trial.apply(plan)
        while (next_ := trial.decision) and next_.kind in ("renew", "insure") and trial.turn == game.turn:
            trial.apply(())
        if next_ and next_.kind == goal and trial.turn == game.turn:
            return plan
    return None
