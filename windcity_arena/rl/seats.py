"""Faster copies of the bots `random` and `greedy`, for the vector environment. They are compiled.

The bots themselves use only the public API, as examples. These read the position directly, and take and give
cells as numbers. The tests check that they play the same games.
"""

from collections.abc import Callable
from random import Random
from typing import Any

from windcity_arena.builtin.danger import danger_of
from windcity_arena.builtin.greedy import SAVED, Greedy
from windcity_arena.builtin.routes import DRIFT, DUPLEX_KEPT, ENDING, HASTE, RUIN
from windcity_arena.game import INSURE, INSURED, MOVE, OWNER, PLACE, PLAN, RENEW, Game, Position, open_cells
from windcity_arena.rl.legs import Leg, Legs
from windcity_arena.sdk import Bot, create


class Seat:
    """Asks any bot, through a view."""

    def __init__(self, bot: Bot) -> None:
        self.bot = bot

    def play(self, game: Game) -> None:
        """Answers the game's decision."""
        decision = game.decision
        assert decision is not None
        game.apply(getattr(self.bot, decision.kind)(game.view(decision.seat), decision.options))


class RandomSeat(Seat):
    def __init__(self, seed: int) -> None:
        self._random: Callable[[], float] = Random(seed).random

    def play(self, game: Game) -> None:
        position = game._position
        if position.phase != INSURE and position.phase != RENEW:
            game.apply(game._options[int(self._random() * len(game._options))])
            return
        prices, money = position.cover_prices(), position.money[position.asked]
        cells: list[int] = []
        if money >= min(prices[0], prices[1]):
            cells = [cell for cell in open_cells(position) if self._random() < 0.5]
        bill = position.cost(tuple(cells), prices)
        while bill > money:
            bill -= prices[position.premium(cells.pop(int(self._random() * len(cells))))]
        game._cover(tuple(cells))


class GreedySeat(Seat):
    """It leaves the rare decisions to `Greedy`. Its sums keep that bot's order, so that they round alike."""

    def __init__(self, seed: int) -> None:
        self.bot = create(Greedy, seed, {})

    def play(self, game: Game) -> None:
        position = game._position
        if position.phase == PLACE:
            game.apply(self._place(position, game._options))
        elif position.phase == PLAN or position.phase == MOVE:
            game.apply(_Mover(position).best(game._options))
        elif position.phase == INSURE:
            game._cover(_insure(position))
        else:
            super().play(game)

    def _place(self, position: Position, options: tuple[Any, ...]) -> Any:
        board, random = position.board, self.bot.rng.random
        width, homes = board.width, position.homes[position.asked]
        stride: int = danger_of(board.ruleset).stride
        best, most = options[0], float("-inf")
        for number, cell in enumerate(open_cells(position)):
            merit = (cell - board.beach) % board.strip_size // width
            if cell < board.inland:
                merit = 10 if board.players == 2 else -5
            if (cell % width - position.stone % width) % stride:
                merit += 2
            for home in homes:
                if home // width == cell // width and not 3 < abs(home - cell) < width - 3:
                    merit -= 1
            chance: float = random()
            if merit + chance > most:
                best, most = options[number], merit + chance
        return best


def _insure(position: Position) -> tuple[int, ...]:
    board, homes, rivals = position.board, position.homes[position.asked], position.solvent() - 1
    cells: list[Any] = board.cells
    threat_to = danger_of(board.ruleset).threat
    threats: list[float] = [threat_to(cells[position.stone], cells[home]) for home in homes]
    exposure = 0.0
    for threat in threats:
        exposure += threat
    bargains: list[tuple[float, int]] = []
    for number, home in enumerate(homes):
        threat, premium = threats[number], position.premium(home)
        saving = SAVED * threat * board.house_value[premium] / (1 + (exposure - threat) / rivals)
        if board.insurance[premium] < saving and not position.squares[home] & INSURED:
            bargains.append((board.insurance[premium] - saving, home))
    budget = max(position.money[position.asked] - board.ruleset.start_money // 4, 0)
    chosen: list[int] = []
    for _, home in sorted(bargains):
        if board.insurance[position.premium(home)] <= budget:
            budget -= board.insurance[position.premium(home)]
            chosen.append(home)
    return tuple(sorted(chosen))


class _Mover:
    """What builtin/routes.py does."""

    def __init__(self, position: Position) -> None:
        board = position.board
        self._position, self._rivals = position, position.solvent() - 1
        self._scores = [position.score(seat) for seat in range(board.players)]
        self._per_row: float = (DRIFT + HASTE * self._standing(self._scores)) * board.house_value[0]
        sites = [cell for cell in position.houses_of(position.mover, 0) if not position.premium(cell)]
        self._build_before = min(sites[-1] if sites else 0, board.no_buying) // board.width

    def best(self, options: tuple[Any, ...]) -> Any:
        """The best plan, or once there is one, its best order."""
        position = self._position
        card, row = position.board.cards[position.card], position.stone // position.board.width
        legs, best, most = Legs(position), options[0], float("-inf")
        for option in options if position.phase == PLAN else (position.known_plan().actions,):
            plan = card.by_actions[option]
            for order in plan.orders(row):
                worth = self._worth(legs.after(order), plan.price, plan.buys)
                if worth > most:
                    best, most = option if position.phase == PLAN else order, worth
        return best

    def _worth(self, leg: Leg, price: int, buys: bool) -> float:
        position, board = self._position, self._position.board
        row, income = leg.stone // board.width, leg.earned(board) - price
        worth = income + row * self._per_row
        for cell in leg.lost:
            value = board.house_value[position.premium(cell)]
            worth += (
                float(-value) if position.squares[cell] & OWNER == position.mover else value / self._rivals
            )
        if buys and row < self._build_before and (position.bank or leg.lost):
            worth += DUPLEX_KEPT * (board.house_value[1] - board.house_value[0])
        if position.money[position.mover] + income < 0:
            return worth - RUIN
        if row == board.rows:
            scores = self._scores.copy()
            scores[position.mover] += income
            for cell in leg.lost:
                scores[position.squares[cell] & OWNER] -= board.house_value[position.premium(cell)]
            worth += ENDING * board.house_value[0] * self._standing(scores)
        return worth

    def _standing(self, scores: list[int]) -> float:
        own, total = scores[self._position.mover], 0
        for seat, score in enumerate(scores):
            if score != own and not self._position.ruined[seat]:
                total += 1 if own > score else -1
        return total / self._rivals
