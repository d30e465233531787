"""A game in which one seat answers from a browser. One thread referees it, and others speak for the page."""

import threading
from collections.abc import Sequence
from typing import Any

import msgspec

from windcity_arena.base import InputError, printable
from windcity_arena.builtin import Greedy
from windcity_arena.game import Decision, Game, View, bot_seed, ending_words, position_of
from windcity_arena.lab.browser_play.questions import Question, question_for
from windcity_arena.referee import GameRunner, Job, Outcome, Seat, new_game, referee, watching
from windcity_arena.report import storyboard_so_far
from windcity_arena.sdk import create


class Abandoned(Exception):
    """The person did not answer in time, or the game was ended for them."""


class LiveGame(Seat):
    """A person's game. It is also their seat, which has no clock and gives only legal answers.

    Games that share a `thinking` lock take turns to compute. `patience` is the seconds allowed for an answer.
    """

    def __init__(
        self, job: Job, seat: int, thinking: "threading.Lock | None" = None, patience: float | None = None
    ) -> None:
        super().__init__()
        self.job, self.seat = job, seat
        self.outcome: Outcome | None = None
        self.is_over = False
        self._thinking, self._patience = thinking or threading.Lock(), patience
        self._game = new_game(job)
        self._adviser = create(Greedy, bot_seed(job.seed, seat), {})
        self._seats: Sequence[Seat] = ()
        self._changed = threading.Condition()
        self._answered = 0
        self._question: Question | None = None
        self._answer: Any = None
        self._is_abandoned = False
        self._shown = self._picture(self._game.view(seat))

    def play(self, runner: GameRunner) -> Outcome:
        """Referees the game. Unlike `GameRunner.play` it never starts again: the person has seen cards."""
        ending = ["The game has stopped, through no fault of yours."]
        try:
            with self._thinking, runner.seats(self.job, self._game, {self.seat: self}) as self._seats:
                self.outcome = referee(self.job, self._seats, self._game)
            ending = self._ending(self.outcome)
            return self.outcome
        except Abandoned:
            ending = ["The game was left for too long, and has been ended."]
            raise
        finally:
            with self._changed:
                self._shown = self._picture(self._game.view(self.seat)) | {"ending": ending}
                self._question, self.is_over = None, True
                self._changed.notify_all()

    def ask(self, game: Game, decision: Decision) -> Any:
        view = game.view(self.seat)
        question = question_for(view, decision, getattr(self._adviser, decision.kind)(view, decision.options))
        picture = self._picture(view)
        self._thinking.release()
        try:
            with watching(self._seats), self._changed:
                self._shown, self._question = picture, question
                self._changed.notify_all()
                self._changed.wait_for(lambda: not self._question or self._is_abandoned, self._patience)
                if self._question:
                    raise Abandoned
                return self._answer
        finally:
            self._thinking.acquire()

    def answer(self, number: int, chosen: Sequence[int]) -> None:
        """Raises `InputError` if it is not legal. An answer to an earlier question is ignored."""
        with self._changed:
            if self._question and number == self._answered:
                self._answer = self._question.answer(chosen)
                self._question, self._answered = None, number + 1
                self._changed.notify_all()

    def abandon(self) -> None:
        with self._changed:
            self._is_abandoned = True
            self._changed.notify_all()

    def state(self, wait: float) -> bytes:
        """What the page shows, as JSON. It waits up to `wait` seconds for the bots to move."""
        with self._changed:
            self._changed.wait_for(lambda: self._question or self.is_over, wait)
            return msgspec.json.encode(self._shown | {"number": self._answered, "question": self._question})

    def _picture(self, view: View) -> dict[str, Any]:
        """It is made from the seat's view alone, so it can hold no secret."""
        names = [printable(entrant.name) for entrant in self.job.entrants]
        return storyboard_so_far(view, self._game.first_stations) | {"bots": names, "seat": self.seat}

    def _ending(self, outcome: Outcome) -> list[str]:
        seats = range(len(outcome.seats))
        forfeited = [seat for seat in seats if outcome.seats[seat].fault]
        return ending_words(
            outcome.result,
            [f"{{{seat}}}" for seat in seats],
            position_of(self._game.view(self.seat)).ruined,
            forfeited,
        )


def read_answer(body: bytes) -> tuple[int, list[int]]:
    """What the page sends: the number of the question, and the indexes of the options that were chosen."""
    try:
        return msgspec.json.decode(body, type=tuple[int, list[int]])
    except ValueError:
        raise InputError("That is no answer. Reload the page.") from None
