"""Turns a game into everything that the viewer draws, so that the page needs no rules.

A cell is `row * width + column` and a square is as in `game.position`. In sentences `{2}` stands for seat 2,
and `{!2}` for its forfeit, which lets the page hide both. static/frames.js reads what this writes.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import msgspec

from windcity_arena.base import printable
from windcity_arena.game import (
    DUPLEX,
    END_WORDS,
    HOUSE,
    INSURED,
    Board,
    Cell,
    Forfeit,
    House,
    Log,
    Snapshot,
    Turn,
    View,
    board_for,
    ending_words,
    follow_turns,
    forfeit_words,
    offer_words,
    seat_ending_words,
    storm_words,
    turn_words,
)
from windcity_arena.report.templating import rule_figures
from windcity_arena.report.viewer.extras import Extras, Mistake, Remark, SeatOutput

BANK = -1

Payment = tuple[str, int, int, int]
"""What for, from whom, to whom and how much."""

_SEATS = [f"{{{seat}}}" for seat in range(5)]


class HalfTurn(msgspec.Struct, array_like=True):
    """The part of a turn before the card is revealed, or after. Money and scores are those at its end."""

    text: str
    changes: list[int]
    """A cell, its new square, the next cell..."""
    payments: list[Payment]
    money: list[int]
    scores: list[int]
    bank: int


class DrawnTurn(msgspec.Struct, array_like=True):
    mover: int
    card: int
    plan: tuple[int, ...]
    order: list[int]
    path: list[int]
    legs: list[int]
    """How many cells of the path each move of `order` covers, with its slide; 0 if it was dropped."""
    offer: HalfTurn
    storm: HalfTurn
    eventful: bool
    """Whether something was lost or built."""


def storyboard(log: Log, turns: Sequence[Turn], extras: Extras) -> dict[str, Any]:
    """`turns` are all those of `log`."""
    board = board_for(log.ruleset, len(log.header.bots))
    last = turns[-1]
    assert last.result is not None
    faults = [
        (turn.number, forfeit.seat, forfeit_words(forfeit, _SEATS), forfeit.decision)
        for turn in turns
        for forfeit in turn.forfeits
    ]
    forfeited, seats = [seat for _, seat, *_ in faults], _SEATS[: board.players]
    return _board_and_turns(board, log.header.stations, turns) | {
        "title": printable(extras.title or log.header.id or ""),
        "bots": [printable(bot) for bot in log.header.bots],
        "seed": printable(log.header.seed) if extras.show_seed else "",
        "faults": faults,
        "ruined": last.after.bankrupt_in,
        "end": END_WORDS[last.result.end],
        "ending": ending_words(last.result, seats, last.after.bankrupt_in, forfeited),
        "seatEndings": [
            seat_ending_words(last.result, seats, last.after.bankrupt_in, seat, seat in forfeited)
            for seat in range(board.players)
        ],
        "places": last.result.places,
        "pages": extras.pages,
        "listing": extras.listing,
        "seat": extras.seat,
        "private": {seat: _shown(output) for seat, output in sorted(extras.private.items())},
        "mistakes": [_readable(mistake) for mistake in extras.mistakes],
    }


def storyboard_so_far(view: View, stations: Sequence[Sequence[int]]) -> dict[str, Any]:
    """A game that may be under way, as one seat knows it: the whole turns, and then the table `now`."""
    board = board_for(view.ruleset, view.players)
    turns = list(follow_turns(view.ruleset, view.players, stations, view.history))
    last = turns[-1]
    whole = turns[:-1] if last.number and not last.settlement else turns
    before = whole[-1].after.view
    gone = [cell for cell in (*before.houses, *before.stations) if cell not in (*view.houses, *view.stations)]
    changed: dict[Cell, House | None] = {**dict.fromkeys(gone), **view.houses}
    words = "" if last is whole[-1] else turn_words(last, _SEATS)
    stone = view.stone or Cell(0, 0)
    script = _board_and_turns(board, stations, whole)
    script["reach"] |= {stone.row: _reach(board, stone.row)} if stone.row < board.rows else {}
    return script | {
        "now": _half_turn(board, last.after, words, changed, []),
        "turn": view.turn,
        "hasStone": view.stone is not None,
        "stoneNow": stone.row * board.width + stone.column,
        "card": [(action.do, action.steps, action.price) for action in view.card.actions]
        if view.card
        else [],
    }


def _board_and_turns(
    board: Board, stations: Sequence[Sequence[int]], turns: Sequence[Turn]
) -> dict[str, Any]:
    setup, origins = turns[0], [turn.move.origin for turn in turns if turn.move]
    return {
        "rules": _rules(board),
        "stone": board.numbers[origins[0]] if origins else 0,
        "stations": [row * board.width + column for column, row in stations],
        "setup": _half_turn(board, setup.after, offer_words(setup, _SEATS, _mark), setup.placed, []),
        "turns": [_drawn(board, turn) for turn in turns[1:]],
        "reach": {cell.row: _reach(board, cell.row) for cell in origins},
    }


def encode_script(script: dict[str, Any]) -> bytes:
    """As JSON that can also stand inside a `<script>` element."""
    return msgspec.json.encode(script).replace(b"<", b"\\u003c")


def _mark(forfeit: Forfeit, _: Sequence[str]) -> str:
    return f"{{!{forfeit.seat}}}"


def _drawn(board: Board, turn: Turn) -> DrawnTurn:
    move, settlement, mover = turn.move, turn.settlement, turn.mover
    assert move is not None
    assert settlement is not None
    covered: dict[Cell, House | None] = {}
    premiums = []
    if turn.renewal:
        covered |= turn.renewal.lapsed
    for cover in filter(None, [turn.renewal, *turn.insurance]):
        covered |= cover.houses
        if cover.houses:
            what, payee = ("renewal", BANK) if cover is turn.renewal else ("premium", mover)
            premiums.append((what, cover.seat, payee, cover.paid))
    earnings = [("stations", BANK, mover, settlement.for_stations), ("bonus", BANK, mover, settlement.bonus)]
    payments = [*(payment for payment in earnings if payment[3]), ("plan", mover, BANK, settlement.paid)]
    struck: dict[Cell, House | None] = dict.fromkeys([*move.lost, *move.stations, *settlement.seized])
    if turn.built and not settlement.bankrupt:
        struck[turn.built] = House(mover, duplex=True, insured=False, premium=True)
    return DrawnTurn(
        mover=mover,
        card=move.card.id,
        plan=move.plan,
        order=[leg.number for leg in move.legs],
        path=[board.numbers[cell] for cell in move.path],
        legs=[len(leg.cells) for leg in move.legs],
        offer=_half_turn(board, turn.offered, offer_words(turn, _SEATS, _mark), covered, premiums),
        storm=_half_turn(board, turn.after, storm_words(turn, _SEATS, _mark), struck, payments),
        eventful=bool(move.lost or turn.built or settlement.bankrupt),
    )


def _half_turn(
    board: Board, table: Snapshot, text: str, changed: Mapping[Cell, House | None], payments: list[Payment]
) -> HalfTurn:
    changes: list[int] = []
    for cell, house in changed.items():
        square = HOUSE + house.owner + DUPLEX * house.duplex + INSURED * house.insured if house else 0
        changes += board.numbers[cell], square
    return HalfTurn(text, changes, payments, table.money, table.scores, table.view.bank)


def _shown(output: SeatOutput) -> SeatOutput:
    notes = [_readable(note) for note in output.notes]
    return SeatOutput(_harmless(output.printed), _harmless(output.fault), notes)


def _readable(mark: Remark | Mistake) -> Any:
    return msgspec.structs.replace(mark, text=_harmless(mark.text))


def _harmless(text: str) -> str:
    return printable(text.replace("\r\n", "\n"), keep="\n\t")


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
        "figures": rule_figures(ruleset),
    }
    return msgspec.Raw(msgspec.json.encode(rules))


@lru_cache(maxsize=1024)
def _reach(board: Board, row: int) -> str:
    """The cells in reach from the west end of a row, as bits of a hexadecimal number with cell 0 lowest."""
    return f"{sum(near << cell for cell, near in enumerate(board.reach(row * board.width))):x}"
