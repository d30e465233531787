"""The engine. A `Game` offers a decision, takes the answer, and plays on to the next decision."""

import os
from operator import index
from typing import Any, Final, SupportsIndex

from windcity_arena.game.board import board_for
from windcity_arena.game.chance import QuickRandom, deal_lap, deal_stations
from windcity_arena.game.events import DRAW, INSURE, MOVE, OVER, PLACE, PLAN, RENEW, SETTLE, Event, pairs
from windcity_arena.game.options import FreeLand, open_cells, pick_cell, pick_cells, pick_order, pick_plan
from windcity_arena.game.playout import QuickPlayer
from windcity_arena.game.position import Position, blow, flatten_position, opening, restore_position
from windcity_arena.game.ruleset import Ruleset
from windcity_arena.game.ruleset_reader import load_ruleset
from windcity_arena.game.values import FAULTS, Decision, IllegalMove, Result
from windcity_arena.game.view import ViewFields, fill_in

_KIND_BY_PHASE: Final = ["start", "place", "", "plan", "renew", "insure", "order", "build"]
_new_tuple: Final[Any] = tuple.__new__  # a named tuple's own constructor is three times as slow


class View(ViewFields):
    """What one seat may know. It is read-only, and does not change as the game goes on."""

    def sample(self, rng: Any) -> "Game":
        """A game that agrees with this view, with all that is hidden drawn from `rng`."""
        position, seed, lap, deck = fill_in(self._seen(), rng)
        return resume(position, seed, lap, deck)

    def __copy__(self) -> "View":
        return self

    def __deepcopy__(self, memo: Any) -> "View":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return restore_view, (self._seat, self._time_left, flatten_position(self._seen()))


class Game:
    """One game of Wind City. `ruleset` is a `Ruleset`, a name, a YAML file or data of that shape."""

    def __init__(
        self, players: int = 4, seed: object = None, ruleset: Any = None, *, _at: Position | None = None
    ) -> None:
        self._seed: str = (
            seed if isinstance(seed, str) else os.urandom(16).hex() if seed is None else str(seed)
        )
        self._lap = -1
        self._deck: tuple[int, ...] = ()
        self._faults: tuple[tuple[int, int, str], ...] = ()  # (events before it, seat, reason)
        self._forfeited = 0  # a bit for each seat
        self._options: tuple[Any, ...] = ()  # for `renew` and `insure`, filled in by `_houses_on_offer`
        self._free_land: FreeLand | None = None
        self._decision: Decision | None = None
        if _at is None:
            board = board_for(load_ruleset(ruleset), players)
            self._position = opening(board, deal_stations(self._seed, board))
            self._advance()
        else:
            self._position = _at

    @property
    def players(self) -> int:
        return self._position.board.players

    @property
    def seed(self) -> str:
        return self._seed

    @property
    def ruleset(self) -> Ruleset:
        return self._position.board.ruleset

    @property
    def turn(self) -> int:
        """The turn being played, from 1; 0 during set-up."""
        return self._position.turn

    @property
    def decision(self) -> Decision | None:
        """What the game waits for, or None when it is over."""
        position = self._position
        if self._decision is None and position.phase != OVER:
            insuring = position.phase == INSURE or position.phase == RENEW
            options = self._houses_on_offer() if insuring else self._options
            self._decision = _new_tuple(Decision, (_KIND_BY_PHASE[position.phase], position.asked, options))
        return self._decision

    @property
    def scores(self) -> list[int]:
        """By seat, the score if the game ended now."""
        return [self._position.score(seat) for seat in range(self.players)]

    @property
    def faults(self) -> list[str | None]:
        """By seat, why it forfeited, else None."""
        reasons = {seat: reason for _, seat, reason in self._faults}
        return [reasons.get(seat) for seat in range(self.players)]

    @property
    def result(self) -> Result | None:
        """None until the game is over."""
        position = self._position
        if position.phase != OVER:
            return None
        scores = self.scores
        merits = [
            (0, 0) if self._forfeited >> seat & 1 else (1, turn) if turn else (2, scores[seat])
            for seat, turn in enumerate(position.ruined)
        ]
        places = [1 + len([other for other in merits if other > merit]) for merit in merits]
        return Result(position.end() or "", scores, places)

    @property
    def events(self) -> list[dict[str, Any]]:
        """The lines of the log so far, after its header. They hold every secret."""
        lines = [event.as_dict(self._position.board) for event in self._position.events()]
        for before, seat, reason in reversed(self._faults):
            lines.insert(before, {"type": "fault", "seat": seat, "reason": reason})
        result = self.result
        if result is not None:
            lines.append(
                {"type": "result", "end": result.end, "scores": result.scores, "places": result.places}
            )
        return lines

    @property
    def first_stations(self) -> list[list[int]]:
        """Where the seed put the stations, as a log's header has them."""
        return pairs(deal_stations(self._seed, self._position.board), self._position.board)

    def apply(self, answer: Any) -> None:
        """Answers the decision. An illegal answer raises `IllegalMove` and changes nothing."""
        position = self._position
        phase = position.phase
        if phase == PLAN:
            self._plan(pick_plan(answer, self._options))
        elif phase == MOVE:
            self._move(pick_order(answer, self._options))
        elif phase == INSURE or phase == RENEW:
            cells = pick_cells(answer, self._houses_on_offer(), position.board)
            cost = position.cost(cells, position.cover_prices())
            if cost > position.money[position.asked]:
                raise IllegalMove(f"that costs {cost}, but the seat has {position.money[position.asked]}")
            position.record(Event(phase, position.asked, cells))
        elif phase == OVER:
            raise IllegalMove("the game is over")
        else:
            self._choose_cell(pick_cell(answer, self._options, position.board))
        self._advance()

    def play_out(self, rng: Any, turns: SupportsIndex | None = None) -> None:
        """Plays every seat, quickly and sensibly, until the game is over or `turn` has grown by `turns`.

        It stops at the first decision of that turn. It draws one number from `rng`, to place houses and
        break ties; the cards to come are the game's own, so take a new sample for each playout.
        """
        position = self._position
        stop = position.board.max_turns + 1 if turns is None else position.turn + index(turns)
        if stop < position.turn:
            raise ValueError(f"`turns` is 0 or more, or None for the whole game, not {turns}")
        player = QuickPlayer(position, QuickRandom(rng.random()))
        while position.phase != OVER and position.turn < stop:
            if position.phase == PLAN:
                self._plan(player.plan())
            elif position.phase == MOVE:
                self._move(player.order(self._options))
            elif position.phase == INSURE or position.phase == RENEW:
                position.record(Event(position.phase, position.asked))
            else:
                self._choose_cell(player.cell())
            self._advance()

    def forfeit(self, reason: str) -> None:
        """The seat that has the decision forfeits, and the autopilot plays it from here on."""
        if self._position.phase == OVER:
            raise IllegalMove("the game is over")
        if reason not in FAULTS:
            raise IllegalMove(f"a fault's reason is one of {', '.join(FAULTS)}")
        self._faults = (*self._faults, (self._position.length, self._position.asked, reason))
        self._forfeited |= 1 << self._position.asked
        self._advance()

    def view(self, seat: int, time_left: float = float("inf")) -> View:
        """What `seat` may know now. It does not change as the game goes on."""
        if not 0 <= seat < self.players:
            raise ValueError(f"the seats are 0 to {self.players - 1}, not {seat}")
        return view_of(self._position, seat, time_left)

    def copy(self) -> "Game":
        twin = Game(0, self._seed, _at=self._position.copy())
        twin._lap = self._lap
        twin._deck = self._deck
        twin._faults = self._faults
        twin._forfeited = self._forfeited
        twin._options = self._options
        twin._decision = self._decision
        return twin

    def __copy__(self) -> "Game":
        return self.copy()

    def __deepcopy__(self, memo: Any) -> "Game":
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        state = flatten_position(self._position)
        return restore_game, (state, self._seed, self._lap, self._deck, self._faults)

    def __repr__(self) -> str:
        return f"<Game of {self.players}, turn {self.turn}>"

    def _advance(self) -> None:
        """Plays on until a seat has to be asked."""
        position = self._position
        self._decision = None
        while position.phase != OVER:
            phase = position.phase
            if phase == DRAW:
                self._draw()
            elif phase == SETTLE:
                self._settle()
            elif phase == INSURE or phase == RENEW:
                self._options = ()
                if not self._forfeited >> position.asked & 1:
                    return
                position.record(Event(phase, position.asked))
            else:
                options = self._options = self._list_options()
                if len(options) > 1 and not self._forfeited >> position.asked & 1:
                    return
                # There is one option, or the seat has forfeited and the autopilot takes the first.
                if phase == PLAN:
                    self._plan(options[0])
                elif phase == MOVE:
                    self._move(options[0])
                else:
                    self._choose_cell(position.board.numbers[options[0]])

    def _list_options(self) -> tuple[Any, ...]:
        position = self._position
        if position.phase == PLACE:
            if self._free_land is None:
                self._free_land = FreeLand(position)
            return self._free_land.plots(position)
        row = position.stone // position.board.width
        if position.phase == PLAN:
            return position.board.cards[position.card].plans(row)
        if position.phase == MOVE:
            return position.known_plan().orders(row)
        return position.board.named(open_cells(position))

    def _houses_on_offer(self) -> tuple[Any, ...]:
        """The options of a `renew` or `insure`. They are listed only on demand: playouts never ask."""
        if not self._options:
            self._options = self._position.board.named(open_cells(self._position))
        return self._options

    def _cover(self, cells: tuple[int, ...]) -> None:
        """Answers a `renew` or `insure`, unchecked, with cell numbers in ascending order."""
        self._position.record(Event(self._position.phase, self._position.asked, cells))
        self._advance()

    def _choose_cell(self, cell: int) -> None:
        position = self._position
        if position.phase == PLACE and self._free_land is not None:
            self._free_land.take(cell)
        position.record(Event(position.phase, position.asked, (cell,)))

    def _draw(self) -> None:
        position = self._position
        size = len(position.board.cards)
        if self._lap != position.turn // size:
            self._lap = position.turn // size
            self._deck = deal_lap(self._seed, self._lap, position.board)
        event = Event(DRAW, position.mover)
        event.card = self._deck[position.turn % size]
        position.record(event)

    def _plan(self, actions: tuple[int, ...]) -> None:
        event = Event(PLAN, self._position.mover)
        event.actions = actions
        self._position.record(event)

    def _move(self, order: tuple[int, ...]) -> None:
        position = self._position
        event = blow(position, position.board.cards[position.card], order)
        event.actions = position.known_plan().actions
        position.record(event)

    def _settle(self) -> None:
        position = self._position
        event = Event(SETTLE, position.mover)
        event.earned = position.earned
        event.owed = position.known_plan().price
        event.bankrupt = position.money[position.mover] + event.earned < event.owed
        position.record(event)


def resume(position: Position, seed: str, lap: int, deck: tuple[int, ...]) -> Game:
    """A game that goes on from `position`, with `deck` for this lap and `seed` for later ones."""
    game = Game(0, seed, _at=position)
    game._lap = lap
    game._deck = deck
    game._advance()
    return game


def view_of(position: Position, seat: int, time_left: float) -> View:
    """What `seat` may know of a position that holds the mover's secrets."""
    seen = position.copy()
    if seat != seen.mover and PLAN <= seen.phase < MOVE:
        seen.hide_secrets()
    return View(seat, time_left, seen, None, 0)


def restore_game(
    state: dict[str, Any],
    seed: str,
    lap: int,
    deck: tuple[int, ...],
    faults: tuple[tuple[int, int, str], ...],
) -> Game:
    game = resume(restore_position(state), seed, lap, deck)
    game._faults = faults
    for fault in faults:
        game._forfeited |= 1 << fault[1]
    return game


def restore_view(seat: int, time_left: float, state: dict[str, Any]) -> View:
    return View(seat, time_left, restore_position(state), None, 0)


# What the rest of the arena may read of a game beyond its public members: raw events and numbered cells.


def events_since(game: Game, known: int) -> list[Event]:
    return game._position.events(known)


def news_for(seat: int, game: Game, known: int) -> list[list[Any]]:
    """What a seat may see of the events after the first `known`, packed for its process."""
    return [event.seen_by(seat).packed() for event in events_since(game, known)]


def lines_so_far(game: Game) -> int:
    """`len(game.events)` for a game that is not over, without building them."""
    return game._position.length + len(game._faults)


def numbered_options(game: Game) -> tuple[object, ...]:
    """The decision's options, with cells as the engine's numbers."""
    position = game._position
    return game._options if position.phase in (PLAN, MOVE) else open_cells(position)


def position_of(source: Game | View | Position) -> Position:
    """The position inside a game or a view, to read and not to change. A game's holds the mover's secrets."""
    if isinstance(source, Position):
        return source
    return source._position if isinstance(source, Game) else source._seen()
