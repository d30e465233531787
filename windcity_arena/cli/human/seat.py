"""Seats for people at the terminal. All that they are shown comes from their seat's view."""

import contextlib
import sys
import threading
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

import click

from windcity_arena.builtin.greedy import Greedy
from windcity_arena.cli.human.questions import CellQuestion, Question, Slip, question_for
from windcity_arena.cli.terminal import story
from windcity_arena.cli.terminal.drawing import cell_text, seat_names, show_board, show_legend, tell
from windcity_arena.cli.terminal.output import say
from windcity_arena.game.chance import bot_seed
from windcity_arena.game.game import Game
from windcity_arena.game.values import Cell, Decision
from windcity_arena.game.view import View
from windcity_arena.inputs.errors import ArenaError
from windcity_arena.referee.game_runner import GameRunner
from windcity_arena.referee.job import Job, Outcome
from windcity_arena.referee.play import new_game, referee
from windcity_arena.referee.processes.seats import ProcessSeat
from windcity_arena.referee.processes.watch import TICK, Watch
from windcity_arena.referee.seat import Seat
from windcity_arena.report.words import turn_words
from windcity_arena.results.turns import follow_turns
from windcity_arena.sdk.bot import create

_LONGEST_LINE = 4096
_HELP = "Enter takes the suggestion in brackets. Also: board, options, help, quit."


def play_with_people(runner: GameRunner, job: Job, people: Collection[int]) -> Outcome:
    """Unlike `GameRunner.play` this never starts again, since a person would then know the cards."""
    game, keyboard = new_game(job), Keyboard()
    names = seat_names([entrant.name for entrant in job.entrants])
    taken = {
        seat: HumanSeat(keyboard, names, bot_seed(job.seed, seat), game.first_stations) for seat in people
    }
    with runner.seats(job, game, taken) as seats:
        keyboard.watches = [seat.watch for seat in seats if isinstance(seat, ProcessSeat)]
        show_legend()
        say(_HELP, dim=True)
        outcome = referee(job, seats, game)
    behind = min(taken, key=lambda seat: taken[seat].told)
    say()
    taken[behind].catch_up(game.view(behind), {})
    return outcome


class Keyboard:
    """The one terminal that all the people at the table share."""

    def __init__(self) -> None:
        self.watches: Sequence[Watch] = ()
        self._holder: str | None = None
        self._live = bool(sys.stdin and sys.stdin.isatty())
        if hasattr(sys.stdin, "reconfigure"):
            sys.stdin.reconfigure(errors="replace")

    def hand_to(self, name: str, secrets: bool) -> None:
        """Takes one person's card and money off the screen before the next one looks."""
        if secrets and self._live and self._holder not in (None, name):
            click.clear()
            self.read(f"Pass the keyboard to {name}, and press Enter. ")
        self._holder = name

    def read(self, prompt: str) -> str:
        """A line in lower case. Raises `click.Abort` at `quit` or the end of the input."""
        say(prompt, nl=False, bold=True)
        try:
            with self._bots_watched():
                line = sys.stdin.readline(_LONGEST_LINE) if sys.stdin else ""
        except KeyboardInterrupt:
            say()
            raise
        text = line.lstrip("\ufeff").strip().lower()
        if not (self._live and line):
            say(text)  # which a terminal would have echoed
        if not line or text in ("quit", "q", "exit"):
            say(
                f"{'You left' if line else 'The input ended'} before the game's end. No log is written.",
                err=True,
            )
            raise click.Abort
        return text

    @contextlib.contextmanager
    def _bots_watched(self) -> Iterator[None]:
        """A bot's threads can run while a person thinks, and this thread is blocked until they answer."""
        answered = threading.Event()

        def look() -> None:
            with contextlib.suppress(ArenaError):  # the referee meets it again as it goes on
                while not answered.wait(TICK):
                    for watch in self.watches:
                        watch.look_in()

        with contextlib.ExitStack() as stack:
            for watch in self.watches:
                stack.enter_context(watch.excused())
            thread = threading.Thread(target=look, daemon=True)
            thread.start()
            try:
                yield
            finally:
                answered.set()
                thread.join()


class HumanSeat(Seat):
    """It has no clock and gives only legal answers, so it never forfeits."""

    def __init__(
        self, keyboard: Keyboard, names: Sequence[str], seed: int, stations: list[list[int]]
    ) -> None:
        super().__init__()
        self.told = 0
        """How many turns have been told in full."""
        self._keyboard = keyboard
        self._names = names
        self._stations = stations
        self._last_move: tuple[list[Cell], list[Cell]] = [], []
        self._adviser = create(Greedy, seed, {})
        self._plots: list[Cell] = []  # typed ahead
        self._auto_place = False

    def ask(self, game: Game, decision: Decision) -> Any:
        view = game.view(decision.seat)
        suggestion = getattr(self._adviser, decision.kind)(view, decision.options)
        if decision.kind == "place":
            if self._auto_place:
                return suggestion
            if self._plots and self._plots[0] in decision.options:
                return self._plots.pop(0)
            if self._plots:
                say(f"You cannot build on {cell_text(self._plots[0])}, so the rest of your list is dropped.")
                self._plots = []
        self._keyboard.hand_to(self._names[view.seat], secrets=view.turn > 0)
        question = question_for(view, decision)
        answer = self._put(question, suggestion)
        if isinstance(question, CellQuestion):
            self._plots = question.later
        return answer

    def _put(self, question: Question, suggestion: Any) -> Any:
        self._show(question)
        while True:
            text = self._keyboard.read(f"{question.kind} [{question.typed(suggestion)}]> ")
            if not text:
                return suggestion
            if text == "auto" and question.kind == "place":
                self._auto_place = True
                return suggestion
            if text == "board":
                show_board(question.view, *self._last_move, question.marks)
            elif text == "options":
                question.show()
            elif text in ("help", "h", "?"):
                show_legend()
                say(f"{question.how}\n{_HELP}")
            else:
                try:
                    if (answer := question.read(text)) is not None:
                        return answer
                except Slip as slip:
                    say(str(slip), fg="yellow")

    def _show(self, question: Question) -> None:
        view = question.view
        say()
        self.catch_up(view, question.marks)
        when = f"Turn {view.turn}" if view.turn else "Set-up"
        you = f"You are {self._names[view.seat]}, with {view.money} money"
        say(f"{when}. {you}. Houses in the bank: {view.bank}.", bold=True)
        question.show()
        say(question.how, dim=True)

    def catch_up(self, view: View, marks: Mapping[Cell, str]) -> None:
        """Tells what has happened since the last time, and draws the board."""
        lines = view.history
        turns = list(follow_turns(view.ruleset, view.players, self._stations, lines))
        for turn in turns[self.told :]:
            if turn.number == 0:
                for seat in sorted({house.owner for house in turn.placed.values()}):
                    plots = " ".join(
                        cell_text(at) for at, house in turn.placed.items() if house.owner == seat
                    )
                    say(f"{self._names[seat]} builds on {plots}.")
            elif sentence := turn_words(turn, self._names):
                tell(f"Turn {turn.number}{'' if turn.settlement else ' so far'}: {sentence}")
        self.told = len(turns) - (turns[-1].settlement is None)
        self._last_move = story.last_move(turns)
        show_board(view, *self._last_move, marks)
