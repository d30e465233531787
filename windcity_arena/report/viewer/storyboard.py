"""Turns a refereed log into everything that the viewer draws, so that the page needs no rules.

A cell is `row * width + column` and a square is as in `game.position`. In sentences `{2}` stands for seat 2,
which lets the page hide names. static/frames.js reads what this writes.
"""

from functools import lru_cache
from operator import add
from typing import Any

import msgspec

from windcity_arena.game.board import Board, board_for
from windcity_arena.game.events import BUILD, DRAW, INSURE, MOVE, PLACE, PLAN, RENEW, SETTLE, START, Event
from windcity_arena.game.position import INSURED, OWNER, opening
from windcity_arena.game.storm import blow
from windcity_arena.inputs.text import printable
from windcity_arena.report.style import Style
from windcity_arena.report.words import END_WORDS, Line, fault_words, offer_words, storm_words
from windcity_arena.results.logs import JSON_ERRORS, Log
from windcity_arena.results.recheck import recheck

BANK = -1

_decoder = msgspec.json.Decoder(dict[str, Any])


class Beat(msgspec.Struct, array_like=True):
    """Half a turn: up to the reveal, or from there on. Money and scores are those at its end."""

    text: str
    changes: list[int]
    """A cell, its new square, the next cell..."""
    payments: list[tuple[str, int, int, int]]
    """What for, from whom, to whom and how much."""
    money: list[int]
    scores: list[int]
    bank: int


class Turn(msgspec.Struct, array_like=True):
    mover: int
    card: int
    plan: tuple[int, ...]
    order: tuple[int, ...]
    path: tuple[int, ...]
    legs: list[int]
    """How many cells of the path each move of `order` covers, with its slide; 0 if it was dropped."""
    offer: Beat
    storm: Beat


class Storyboard:
    """`script` is for the viewer; `styles` has each seat's part in this game."""

    def __init__(self, log: Log) -> None:
        players = len(log.header.bots)
        self.styles = [Style(games=1) for _ in range(players)]
        self._board = board_for(log.ruleset, players)
        self._seats = [f"{{{seat}}}" for seat in range(players)]
        self._turns: list[Turn] = []
        self._faults: list[tuple[int, int, str]] = []
        self._reach: dict[int, str] = {}
        try:
            self.script = self._read(log)
        except (*JSON_ERRORS, LookupError, TypeError, AssertionError):
            recheck(log)  # names the line, if the file has changed since it was refereed
            raise

    def _read(self, log: Log) -> dict[str, Any]:
        board = self._board
        stations = self._cells(log.header.stations)
        position = self._position = opening(board, stations)
        *lines, result = map(_decoder.decode, log.lines)
        starts = [index for index, line in enumerate(lines) if line["type"] == "draw"]
        houses = self._set_up(lines[: starts[0]])
        self._worth = [position.score(seat) - position.money[seat] for seat in range(board.players)]
        script = {
            "bots": [printable(bot) for bot in log.header.bots],
            "seed": printable(log.header.seed),
            "rules": _rules(board),
            "stone": position.stone,
            "stations": stations,
            "setup": self._beat("", houses, []),
        }
        for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
            self._turns.append(self._turn(lines[start:end]))
        return script | {
            "turns": self._turns,
            "reach": self._reach,
            "faults": self._faults,
            "ruined": position.ruined,
            "end": END_WORDS[result["end"]],
            "places": result["places"],
        }

    def _set_up(self, lines: list[Line]) -> list[int]:
        houses = []
        for line in lines:
            if line["type"] == "fault":
                self._fault(line)
                continue
            column, row = line["cell"]
            cell = row * self._board.width + column
            if line["type"] == "start":
                self._position.record(Event(START, 0, (cell,)))
            else:
                self._position.record(Event(PLACE, line["seat"], (cell,)))
                houses.append(cell)
        return houses

    def _turn(self, lines: list[Line]) -> Turn:
        position, width = self._position, self._board.width
        row = position.stone // width
        if row not in self._reach:
            self._reach[row] = _reach(self._board, row)
        offer, line = self._offer(lines)
        move = Event(MOVE, position.mover, self._cells(line["path"]))
        move.card, move.actions, move.order = line["card"], tuple(line["actions"]), tuple(line["order"])
        move.lost, move.stations = self._cells(line["lost"]), self._cells(line["stations"])
        legs = self._legs(move)
        storm = self._storm(lines, move)
        return Turn(move.seat, move.card, move.actions, move.order, move.cells, legs, offer, storm)

    def _offer(self, lines: list[Line]) -> tuple[Beat, Line]:
        """Plays up to the turn's `move` line, which it also returns."""
        position, styles = self._position, self.styles
        mover = position.mover
        touched: list[int] = []
        payments = []
        for line in lines:
            kind, seat = line["type"], line["seat"]
            if kind == "insure" or kind == "renew":
                cells, had = self._cells(line["cells"]), position.money[seat]
                touched += cells if kind == "insure" else position.houses_of(seat, INSURED)
                position.record(Event(INSURE if kind == "insure" else RENEW, seat, cells))
                paid = had - position.money[seat]
                if cells and kind == "insure":
                    styles[seat].premiums_paid += paid
                    styles[mover].premiums_earned += paid
                    payments.append(("premium", seat, mover, paid))
                elif cells:
                    styles[seat].renewals += paid
                    payments.append(("renewal", seat, BANK, paid))
            elif kind == "draw":
                event = Event(DRAW, seat)
                event.card = line["card"]
                position.record(event)
            elif kind == "plan":
                event = Event(PLAN, seat)
                event.actions = tuple(line["actions"])
                position.record(event)
            elif kind == "fault":
                self._fault(line)
            else:
                break
        return self._beat(offer_words(lines, self._seats), touched, payments), line

    def _legs(self, move: Event) -> list[int]:
        card, squares = self._board.cards[move.card], self._position.squares
        legs = [card.moves[number - 1].steps for number in move.order]
        if sum(legs) == len(move.cells) and not any(squares[cell] & INSURED for cell in move.cells):
            return legs
        ends = [len(blow(self._position, card, move.order[:done]).cells) for done in range(1, len(legs))]
        return [end - start for start, end in zip([0, *ends], [*ends, len(move.cells)], strict=True)]

    def _storm(self, lines: list[Line], move: Event) -> Beat:
        position, board, mover = self._position, self._board, move.seat
        owners: dict[tuple[int, int], int] = {}
        for cell in move.lost:
            owner = owners[board.cells[cell]] = position.squares[cell] & OWNER
            self.styles[owner].houses_lost += 1
            self.styles[mover].houses_destroyed += owner != mover
        position.record(move)
        touched = [*move.lost, *move.stations]
        if lines[-2]["type"] == "build":
            if lines[-3]["type"] == "fault":
                self._fault(lines[-3])
            site = self._cells([lines[-2]["cell"]])
            position.record(Event(BUILD, mover, site))
            touched += site
            self.styles[mover].duplexes += 1
        if lines[-1]["bankrupt"]:
            touched += position.homes[mover]
        payments = self._settle(lines[-1], len(move.stations))
        if touched:
            for seat in {mover, *owners.values()}:
                self._worth[seat] = position.score(seat) - position.money[seat]
        return self._beat(storm_words(lines, self._seats, board.ruleset, owners), touched, payments)

    def _settle(self, line: Line, stations: int) -> list[tuple[str, int, int, int]]:
        position, mover = self._position, line["seat"]
        event = Event(SETTLE, mover)
        event.earned, event.owed, event.bankrupt = line["earned"], line["owed"], line["bankrupt"]
        paid = min(event.owed, position.money[mover] + event.earned)
        position.record(event)
        collected = stations * self._board.station_value
        style = self.styles[mover]
        style.plans += paid
        style.stations += stations
        style.bankruptcies += event.bankrupt
        payments = []
        if stations:
            payments.append(("stations", BANK, mover, collected))
        if event.earned > collected:
            style.bonuses += 1
            payments.append(("bonus", BANK, mover, event.earned - collected))
        payments.append(("plan", mover, BANK, paid))
        return payments

    def _fault(self, line: Line) -> None:
        self._faults.append((self._position.turn, line["seat"], fault_words([line], self._seats)))

    def _beat(self, text: str, touched: list[int], payments: list[tuple[str, int, int, int]]) -> Beat:
        position = self._position
        changes: list[int] = []
        for cell in touched:
            changes += cell, position.squares[cell]
        money = position.money.copy()
        return Beat(text, changes, payments, money, list(map(add, money, self._worth)), position.bank)

    def _cells(self, pairs: list[list[int]]) -> tuple[int, ...]:
        width = self._board.width
        return tuple([row * width + column for column, row in pairs]) if pairs else ()


@lru_cache(maxsize=16)
def _rules(board: Board) -> msgspec.Raw:
    ruleset = board.ruleset
    rules = {
        "name": printable(ruleset.name),
        "width": board.width,
        "rows": board.rows,
        "seaRows": ruleset.board.sea_rows,
        "stripRows": ruleset.board.strip_rows,
        "cards": {card.id: [(act.do, act.steps, act.price) for act in card.actions] for card in ruleset.deck},
    }
    return msgspec.Raw(msgspec.json.encode(rules))


@lru_cache(maxsize=1024)
def _reach(board: Board, row: int) -> str:
    """The cells in reach from the west end of a row, as bits of a hexadecimal number with cell 0 lowest."""
    return f"{sum(near << cell for cell, near in enumerate(board.reach(row * board.width))):x}"


def encode_script(script: dict[str, Any]) -> bytes:
    """As JSON that can also stand inside a `<script>` element."""
    return msgspec.json.encode(script).replace(b"<", b"\\u003c")
