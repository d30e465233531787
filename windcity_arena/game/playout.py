"""The quick player behind `Game.play_out`, which plays every seat.

It takes the plan that pays best this turn, likes to end the game when it is ahead, and buys no insurance.
"""

from typing import Final

from windcity_arena.game.board import DUPLEX, HOUSE, INSURED, OWNER, STATION
from windcity_arena.game.chance import QuickRandom
from windcity_arena.game.events import BUILD, PLACE
from windcity_arena.game.options import open_cells
from windcity_arena.game.position import Position, blow

# Worth is counted in twelfths of a coin, so that a rival's loss divides evenly among 1 to 4 rivals.
COIN: Final = 12
RUIN: Final = -(2**40)
NOTHING: Final = -(2**50)
ENDING: Final = 4  # ending the game ahead of every rival is worth this many plain houses

# What a route has done so far, as bits: bit n if it has used action n, and these three.
ASHORE: Final = 1 << 9
WRECKED: Final = 1 << 10
SHELTERED: Final = 1 << 11  # it met an insured house


class QuickPlayer:
    """Answers for whichever seat `position` is waiting for."""

    def __init__(self, position: Position, random: QuickRandom) -> None:
        self._position = position
        self._board = position.board
        self._random = random
        self._share = COIN  # what it is worth to the mover that one rival loses a coin
        self._buy = 0  # the number of the card's cheapest `buy`, if it has one
        self._buy_price = 0
        self._buy_worth = 0
        self._last_chance = 0  # a duplex can be built if the stone ends before this cell
        # The best route so far. Its order is written as the digits of a number, which costs no allocation.
        self._most: int = NOTHING
        self._digits = 0
        self._buying = False
        self._sheltered = False
        self._planned = 0  # the turn that the route is for

    def cell(self) -> int:
        """The answer to a `start`, `place` or `build`."""
        phase, options = self._position.phase, open_cells(self._position)
        if phase == BUILD:
            return options[-1]  # the northmost: the safest, and on the beach only if all of them are
        if phase == PLACE and options[0] < self._board.inland:
            options = tuple([cell for cell in options if cell < self._board.inland])
        return options[self._random.below(len(options))]

    def plan(self) -> tuple[int, ...]:
        position = self._position
        self._count_rivals()
        self._look_for_a_site()
        self._most = NOTHING
        self._planned = position.turn
        money = position.money[position.mover]
        if self._buy:
            self._weigh_buying(position.stone, 0, 0, money, 0)
        self._extend(position.stone, 0, 0, money, 0, ())
        actions = self._route()
        if self._buying:
            actions.append(self._buy)
        actions.sort()
        return tuple(actions)

    def order(self, options: tuple[tuple[int, ...], ...]) -> tuple[int, ...]:
        position = self._position
        # `plan` ignores slides, so the order that it found is kept only if it meets no insured house.
        if self._planned == position.turn and not self._sheltered:
            return tuple(self._route())
        self._count_rivals()
        best, most = options[0], NOTHING
        for order in options:
            move = blow(position, self._board.cards[position.card], order)
            money = position.money[position.mover] + move.earned - position.known_plan().price
            worth = money * COIN if money >= 0 else RUIN
            for cell in move.lost:
                worth += self._wreck(cell)
            if move.cells and move.cells[-1] >= self._board.outside:
                worth += self._ending(move.lost, money)
            if worth > most:
                best, most = order, worth
        return best

    def _route(self) -> list[int]:
        order: list[int] = []
        digits = self._digits
        while digits:
            order.append(digits % 10)
            digits //= 10
        order.reverse()
        return order

    def _count_rivals(self) -> None:
        self._share = COIN // (self._position.solvent() - 1)

    def _look_for_a_site(self) -> None:
        position, board = self._position, self._board
        self._buy = self._last_chance = 0
        for index, move in enumerate(board.cards[position.card].moves):
            if move.steps == 0 and (self._buy == 0 or move.price < self._buy_price):
                self._buy, self._buy_price = index + 1, move.price
        if self._buy:
            for cell in reversed(position.homes[position.mover]):
                if cell >= board.inland and not position.squares[cell] & DUPLEX:
                    self._last_chance = min(cell - cell % board.width, board.no_buying)
                    break
            # A quarter off, since the storm may yet take the duplex.
            self._buy_worth = (board.house_value[1] - board.house_value[0]) * (COIN * 3 // 4)

    def _extend(
        self, stone: int, digits: int, done: int, money: int, worth: int, hit: tuple[int, ...]
    ) -> None:
        """Weighs every route that goes on from one that has left the stone at `stone`.

        This is a second copy of the movement rule, without slides. Routes share their first moves, and no
        path is stored; the benchmark `playout` measures what that saves.
        """
        position, board = self._position, self._board
        squares, outside = position.squares, board.outside
        number = 0
        for move in board.cards[position.card].moves:
            number += 1
            if move.steps == 0 or done & (1 << number) or stone < move.depth * board.width:
                continue
            cell, now_hit, now_worth = stone, hit, worth
            now_done, now_money = done | 1 << number, money - move.price
            ahead = board.neighbours[move.way]
            if ahead[cell] >= board.beach:
                now_done |= ASHORE
            for _ in range(move.steps):
                cell = ahead[cell]
                square = squares[cell]
                if square and cell not in now_hit:
                    if square & INSURED and square & OWNER != position.mover:  # its own cover will lapse
                        now_done |= SHELTERED
                        continue
                    now_hit += (cell,)
                    if square & STATION:
                        now_money += board.station_value
                    else:
                        now_done |= WRECKED
                        now_worth += self._wreck(cell)
            if cell >= board.beach:
                now_done |= ASHORE

            now_digits = digits * 10 + number
            left = now_money
            if now_done & (ASHORE | WRECKED | SHELTERED) == ASHORE:
                left += board.bonus
            # Other things being equal the stone goes north, so that games end.
            total = now_worth + cell // board.width + (left * COIN if left >= 0 else RUIN)
            if cell >= outside:
                total += self._ending(now_hit, left)
            if total >= self._most:
                self._offer(total, now_digits, now_done, False)
            if now_digits < 100 and cell < outside:
                if cell < self._last_chance:
                    self._weigh_buying(cell, now_digits, now_done, left, now_worth)
                self._extend(cell, now_digits, now_done, now_money, now_worth, now_hit)

    def _weigh_buying(self, stone: int, digits: int, done: int, money: int, worth: int) -> None:
        money -= self._buy_price
        worth += stone // self._board.width + (money * COIN if money >= 0 else RUIN)
        if stone < self._last_chance and (self._position.bank or done & WRECKED):
            worth += self._buy_worth
        if worth >= self._most:
            self._offer(worth, digits, done, True)

    def _offer(self, worth: int, digits: int, done: int, buying: bool) -> None:
        """Keeps a route that is better than the best so far. A tie is settled by the toss of a coin."""
        if worth > self._most or self._random.below(2):
            self._most, self._digits, self._buying = worth, digits, buying
            self._sheltered = done & SHELTERED != 0

    def _wreck(self, cell: int) -> int:
        """What the loss of this house is worth to the mover."""
        position = self._position
        value = self._board.house_value[position.premium(cell)]
        return -(value * COIN) if position.squares[cell] & OWNER == position.mover else value * self._share

    def _ending(self, hit: tuple[int, ...], money: int) -> int:
        """What it is worth to the mover to end the game with this much money, having entered these cells."""
        position, board = self._position, self._board
        scores = [position.score(seat) for seat in range(board.players)]
        scores[position.mover] += money - position.money[position.mover]
        for cell in hit:
            if position.squares[cell] & HOUSE:
                scores[position.squares[cell] & OWNER] -= board.house_value[position.premium(cell)]
        stake = ENDING * board.house_value[0] * self._share
        worth, own = 0, scores[position.mover]
        for seat, score in enumerate(scores):
            if not position.ruined[seat] and score != own:
                worth += stake if score < own else -stake
        return worth
