"""Seats for people at the terminal. All that they are shown comes from their seat's view."""

import sys
from collections.abc import Collection, Sequence
from typing import Any

import click

from windcity_arena.builtin.greedy import Greedy
from windcity_arena.cli.human.questions import CellQuestion, NotAnAnswer, Question, question_for
from windcity_arena.cli.human.screens import screen_for, show_help
from windcity_arena.cli.terminal.drawing import cell_text, seat_names, show_board, tell
from windcity_arena.cli.terminal.output import say
from windcity_arena.cli.terminal.story import last_move
from windcity_arena.game import Cell, Decision, Game, View, bot_seed, follow_turns, turn_words
from windcity_arena.referee import GameRunner, Job, Outcome, Seat, new_game, referee, watching
from windcity_arena.sdk import create

_LONGEST_LINE = 4096
_REQUESTS = {"board": "show_board", "options": "show_options", "more": "show_more", "news": "show_news"}


def play_with_people(runner: GameRunner, job: Job, people: Collection[int]) -> Outcome:
    """Unlike `GameRunner.play` this never starts again, since a person would then know the cards."""
    game, keyboard = new_game(job), Keyboard()
    names = seat_names([entrant.name for entrant in job.entrants])
    taken = {
        seat: HumanSeat(keyboard, names, bot_seed(job.seed, seat), game.first_stations) for seat in people
    }
    with runner.seats(job, game, taken) as seats:
        keyboard.seats = seats
        show_help(game.view(0))
        outcome = referee(job, seats, game)
    behind = min(taken, key=lambda seat: taken[seat].told)
    say()
    taken[behind].show_end(game.view(behind))
    return outcome


class Keyboard:
    """The one terminal that all the people at the table share."""

    def __init__(self) -> None:
        self.seats: Sequence[Seat] = ()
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
            with watching(self.seats):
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
        self._houses_told = 0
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
        view = question.view
        say()
        news = self.catch_up(view)
        when = f"Turn {view.turn}" if view.turn else "Set-up"
        you = f"You are {self._names[view.seat]}, with {view.money} money"
        status = f"{when}. {you}. Houses in the bank: {view.bank}."
        screen = screen_for(question, status, news, self._last_move)
        screen.show()
        while True:
            text = self._keyboard.read(f"{question.kind} [{question.typed(suggestion)}]> ")
            if not text:
                return suggestion
            if text == "auto" and question.kind == "place":
                self._auto_place = True
                return suggestion
            if text in ("help", "h", "?"):
                show_help(view)
                tell(question.how.replace("\n", " "))
            elif text in _REQUESTS:
                getattr(screen, _REQUESTS[text])()
            else:
                try:
                    if (answer := question.read(text)) is not None:
                        return answer
                    screen.show_request()
                except NotAnAnswer as slip:
                    screen.show_slip(str(slip))

    def catch_up(self, view: View) -> list[str]:
        """What has happened since the last time. A turn that is under way is told again when it is over."""
        turns = list(follow_turns(view.ruleset, view.players, self._stations, view.history))
        news = []
        for turn in turns[self.told :]:
            if turn.number == 0:
                placed = [*turn.placed.items()][self._houses_told :]
                self._houses_told += len(placed)
                for seat in sorted({house.owner for _, house in placed}):
                    plots = " ".join(cell_text(cell) for cell, house in placed if house.owner == seat)
                    news.append(f"{self._names[seat]} builds on {plots}.")
            elif sentence := turn_words(turn, self._names):
                news.append(f"Turn {turn.number}{'' if turn.settlement else ' so far'}: {sentence}")
        self.told = len(turns) - (turns[-1].settlement is None)
        self._last_move = last_move(turns)
        return news

    def show_end(self, view: View) -> None:
        for line in self.catch_up(view):
            tell(line)
        show_board(view, *self._last_move)
