"""A logged game in the terminal, turn by turn."""

from collections.abc import Mapping, Sequence

from windcity_arena.cli.terminal.drawing import (
    LETTERS,
    card_text,
    cell_text,
    seat_names,
    show_board,
    show_legend,
    tell,
)
from windcity_arena.cli.terminal.output import say, show_table
from windcity_arena.cli.terminal.story import last_move, show_ending
from windcity_arena.game import (
    Cell,
    Forfeit,
    Log,
    Turn,
    forfeit_words,
    listing,
    read_turns,
    recheck,
    turn_words,
)
from windcity_arena.report import SeatOutput

_MARK = "!"


class TerminalReplay:
    """With a `seat`, the game's length and rivals' names, money, notes and forfeits are kept back."""

    def __init__(self, log: Log, seat: int | None, private: Mapping[int, SeatOutput] = {}) -> None:
        recheck(log)
        self._log = log
        self._seat = seat
        self._private = {at: output for at, output in private.items() if self._knows(at)}
        self._bots = [bot if self._knows(at) else f"seat {at}" for at, bot in enumerate(log.header.bots)]
        self._names = seat_names(self._bots)
        self._turns = list(read_turns(log))
        self._autopilot_from = {each.seat: turn.number for turn in self._turns for each in turn.forfeits}
        self.last = self._turns[-1].number

    def _knows(self, seat: int) -> bool:
        return self._seat in (None, seat)

    def show(self, first: int, last: int) -> None:
        show_legend()
        for turn in self._turns[first : last + 1]:
            self._show_turn(turn)
        if last == self.last:
            say()
            show_ending(self._log, self._seat)

    def _show_turn(self, turn: Turn) -> None:
        names = self._names
        sentences = [turn_words(turn, names, self._forfeit_words)]
        say()
        if turn.move is None:
            say(f"Set-up: {listing(names)}", bold=True)
            sentences.insert(0, "The stone and the houses are placed.")
        else:
            length = f" of {self.last}" if self._seat is None else ""
            plan = " ".join(map(str, turn.move.plan))
            say(f"Turn {turn.number}{length}: {names[turn.mover]} plans {plan}", bold=True)
            tell(card_text(turn.move.card))
        tell(" ".join(filter(None, sentences)))
        show_board(turn.after.view, *last_move([turn]), marks=self._show_notes(turn))
        rows = (self._account(turn, seat) for seat in range(len(names)))
        show_table(["", "Seat", "Bot", "Houses", "Money", "Score", ""], rows, left=["", "Bot"])

    def _forfeit_words(self, forfeit: Forfeit, names: Sequence[str]) -> str:
        return forfeit_words(forfeit, names) if self._knows(forfeit.seat) else ""

    def _show_notes(self, turn: Turn) -> dict[Cell, str]:
        """Returns the marks for the board."""
        marks: dict[Cell, str] = {}
        for seat, output in sorted(self._private.items()):
            for note in output.notes:
                if note.turn == turn.number:
                    cells = f" ({_MARK} marks {' '.join(map(cell_text, note.cells))})" if note.cells else ""
                    text = note.text.replace("\n", "\n    ")
                    say(f"{self._names[seat]} notes, at {note.decision}: {text}{cells}", fg="cyan")
                    marks |= {Cell(*cell): _MARK for cell in note.cells}
        return marks

    def _account(self, turn: Turn, seat: int) -> list[str]:
        table, known = turn.after, self._knows(seat)
        houses = sum(house.owner == seat for house in table.view.houses.values())
        figures = (table.money[seat], table.scores[seat]) if known else ("?", "?")
        states = ["bankrupt"] if table.bankrupt_in[seat] else []
        if known and self._autopilot_from.get(seat, self.last + 1) <= turn.number:
            states.append("autopilot")
        return [*map(str, [LETTERS[seat], seat, self._bots[seat], houses, *figures]), ", ".join(states)]
