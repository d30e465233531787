import sys
from collections.abc import Iterator
from itertools import islice
from math import inf
from pathlib import Path

import click

from windcity_arena.cli import common
from windcity_arena.cli.files import prepare_file, write_file
from windcity_arena.cli.terminal import story
from windcity_arena.cli.terminal.drawing import LETTERS, card_text, seat_names, show_board, show_legend, tell
from windcity_arena.cli.terminal.output import say, show_table
from windcity_arena.game.board import board_for
from windcity_arena.game.chance import deal_stations
from windcity_arena.game.events import DRAW
from windcity_arena.game.feed import events_since
from windcity_arena.game.position import Position, opening
from windcity_arena.game.values import Cell
from windcity_arena.game.view import View
from windcity_arena.inputs.errors import InputError
from windcity_arena.report.words import fault_words, listing, turn_sentence
from windcity_arena.results.logs import Log, read_log
from windcity_arena.results.recheck import recheck

_BACK = ("b", "p", "\x7f", "\x1b[D", "\x1bOD", "\xe0K")  # with the left arrow, as terminals send it
_JUMPS = {"g": -inf, "G": inf}


@click.command("replay")
@click.argument("path", metavar="LOG", type=common.PATH)
@click.option("--turn", type=click.IntRange(0), metavar="N", help="Show only this turn; 0 is the set-up.")
@click.option("--seat", type=click.IntRange(0), metavar="N", help="Show only what this seat could know.")
@click.option("--step", is_flag=True, help="In a terminal, show a turn at a time, from --turn if given.")
@click.option("--html", type=common.PATH, metavar="FILE", help="Write the viewer, as one web page, instead.")
def command(path: Path, turn: int | None, seat: int | None, step: bool, html: Path | None) -> None:
    """Shows a game from its log: the board after each turn, what happened, the money and the result.

    \b
    Example:
      windcity replay game.jsonl --step
      windcity replay game.jsonl --html game.html
    """
    if html is not None and (turn is not None or seat is not None or step):
        raise InputError("--html writes a page with its own controls. Leave out --turn, --seat and --step.")
    with common.as_bad_input():
        log = read_log(path)
        if html is not None:
            return _write_viewer(log, html)
        replay = _Replay(log, seat)
    if seat is not None and seat >= len(log.header.bots):
        raise InputError(f"{path}: the seats are 0 to {len(log.header.bots) - 1}. Give --seat one of those.")
    if turn is not None and turn > replay.last:
        raise InputError(f"{path}: the turns are 0 to {replay.last}. Give --turn one of those.")
    if step and sys.stdin and sys.stdin.isatty() and sys.stdout.isatty():
        _step(replay, turn or 0)
    else:
        replay.show(turn or 0, replay.last if turn is None else turn)


def _write_viewer(log: Log, target: Path) -> None:
    from windcity_arena.report.viewer.page import viewer_html

    if target.exists() and target.samefile(log.source):
        raise InputError(f"{target}: this is the log itself. Give --html another file.")
    page = viewer_html(log).encode()
    prepare_file(target, "--html", "a web page", _is_a_page)
    write_file(target, page)
    say(f"Wrote {target}. Open it in a browser.", err=target.is_symlink() or not target.is_file())


def _is_a_page(path: Path) -> bool:
    with open(path, "rb") as file:
        start = file.read(2)
    return start[:1] == b"<" or (
        path.suffix.lower() in (".html", ".htm") and start not in (b'{"', b"\x1f\x8b")
    )


class _Replay:
    """With a `seat`, rivals' names, money, scores and forfeits are left out until the result."""

    def __init__(self, log: Log, seat: int | None) -> None:
        self._game = recheck(log)
        self._header = log.header
        self._seat = seat
        self._bots = [bot if self._knows(at) else f"seat {at}" for at, bot in enumerate(log.header.bots)]
        self._names = seat_names(self._bots)
        self._turns = story.by_turn(
            line for line in self._game.events if line["type"] != "fault" or self._knows(line["seat"])
        )
        self._owners = story.owners(self._turns[0])
        self.last = self._game.turn

    def _knows(self, seat: int) -> bool:
        return self._seat in (None, seat)

    def show(self, first: int, last: int) -> None:
        show_legend()
        for position, origin in islice(self._positions(), first, last + 1):
            self._show_turn(position, origin)
        if last == self.last:
            result = self._game.result
            assert result is not None
            say()
            story.show_result(result, self.last, self._header.seed, self._header.bots, self._game.faults)

    def _positions(self) -> Iterator[tuple[Position, int]]:
        """The table after the set-up and after each turn, with where the stone stood before."""
        board = board_for(self._game.ruleset, self._game.players)
        position, origin = opening(board, deal_stations(self._game.seed, board)), -1
        for event in events_since(self._game, 0):
            if event.kind == DRAW:
                yield position.copy(), origin
                origin = position.stone
            position.record(event)
        yield position, origin

    def _show_turn(self, position: Position, origin: int) -> None:
        view, lines = View(0, inf, position, None, 0), self._turns[position.turn]
        route: list[Cell] = []
        lost: list[Cell] = []
        say()
        if position.turn == 0:
            say(f"Set-up: {listing(self._names)}", bold=True)
            say(f"The stone and the houses are placed. {fault_words(lines, self._names)}".rstrip())
        else:
            move = next(line for line in lines if line["type"] == "move")
            route = [position.board.cells[origin], *story.cells(move["path"])]
            lost = story.cells(move["lost"])
            plan = " ".join(map(str, move["actions"]))
            say(f"Turn {position.turn} of {self.last}: {self._names[move['seat']]} plans {plan}", bold=True)
            tell(card_text(position.board.cards[move["card"]].card))
            tell(turn_sentence(lines, self._names, view.ruleset, self._owners))
        show_board(view, route, lost)
        rows = (self._account(position, seat) for seat in range(view.players))
        show_table(["", "Seat", "Bot", "Houses", "Money", "Score", ""], rows, left=["", "Bot"])

    def _account(self, position: Position, seat: int) -> list[str]:
        figures = (position.money[seat], position.score(seat)) if self._knows(seat) else ("?", "?")
        row = [LETTERS[seat], seat, self._bots[seat], len(position.homes[seat]), *figures]
        return [*map(str, row), "bankrupt" if position.ruined[seat] else ""]


def _step(replay: _Replay, turn: int) -> None:
    while True:
        click.clear()
        replay.show(turn, turn)
        say("Space or Enter: next   b: back   g: first   G: last   q: quit", dim=True)
        try:
            key = click.getchar()
        except EOFError:
            return
        if key in ("", "q", "Q", "\x1b"):
            return
        change = -1 if key in _BACK else _JUMPS.get(key, 1)
        if change == 1 and turn == replay.last:
            return
        turn = int(min(max(turn + change, 0), replay.last))
