"""Asks a bot the decisions that one seat had in a log. The game follows the log, whatever the bot answers."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from windcity_arena.base import Entrant, Fault, Limits, Note, count
from windcity_arena.game import Game, IllegalMove, Log, Step, steps
from windcity_arena.lab.pdb_tools import Debugger, Quit, Stuck, own_frames, watchdog
from windcity_arena.referee import (
    CommandLines,
    CommandSeat,
    GameRunner,
    InlineSeat,
    Job,
    Seat,
    illegal,
    new_game,
)
from windcity_arena.sdk import Bot

_SHORTEST_WATCHDOG = 2.0  # seconds; a debugger slows a bot down


@dataclass(frozen=True)
class Stop:
    """The decisions to look at: pdb opens before each, or where it cannot, the answers are shown."""

    turn: int
    kind: str | None = None

    def covers(self, step: Step) -> bool:
        return step.game.turn == self.turn and self.kind in (None, step.decision.kind)


def own_steps(log: Log, seat: int) -> Iterator[Step]:
    return (step for step in steps(log) if step.decision.seat == seat)


@contextmanager
def started_seat(runner: GameRunner, log: Log, seat: int, bot: Entrant, limits: Limits) -> Iterator[Seat]:
    """The bot, started as it would be in that seat of the log's game."""
    job = Job((bot,) * len(log.header.bots), log.header.seed, log.ruleset, limits)
    others = {other: Seat() for other in range(len(log.header.bots)) if other != seat}
    with runner.seats(job, new_game(job), others) as seats:
        try:
            yield seats[seat]
        finally:
            seats[seat].close()


def command_input(runner: GameRunner, log: Log, seat: int, bot: Entrant, limits: Limits) -> list[bytes]:
    """The lines that a command bot in this seat is sent.

    If `bot` is one, it is started, since its reply to the greeting can ask for shorter questions.
    """
    lines = CommandLines(seat)
    if bot.command:
        with started_seat(runner, log, seat, bot, limits) as started:
            assert isinstance(started, CommandSeat)
            lines = started.lines
    greeting = lines.greeting(Game(len(log.header.bots), log.header.seed, log.ruleset), bot.options)
    time_left = limits.move + limits.bank
    return [greeting, *(lines.question(each.game, each.decision, time_left) for each in own_steps(log, seat))]


class LogDebugger:
    """Says where the bot's answers differ from the log's, and shows its notes."""

    def __init__(
        self, log: Log, seat: int, entrant: Entrant, limits: Limits, say: Callable[[str], None]
    ) -> None:
        self._log = log
        self._seat = seat
        self._entrant = entrant
        self._limits = limits
        self._say = say

    def in_own_process(self, runner: GameRunner, stop: Stop | None) -> None:
        """Under the limits, and so without pdb."""
        with started_seat(runner, self._log, self._seat, self._entrant, self._limits) as seat:
            self._follow(seat, lambda step: seat.ask(step.game, step.decision), stop)

    def in_this_process(self, stop: Stop | None) -> None:
        """Without a `stop`, pdb opens at the fault."""
        with suppress(Quit):
            with watchdog(max(self._limits.startup, _SHORTEST_WATCHDOG)):
                seat = InlineSeat(self._entrant, self._seat, self._log.header.seed, self._limits, None)
            fault = self._follow(seat, lambda step: self._ask_with_pdb(seat, step, stop), stop)
            if fault and fault.__cause__ and (trace := own_frames(fault.__cause__, self._entrant)):
                self._say("pdb opens where it happened. `p NAME` prints, `w` shows the stack, `q` quits.")
                debugger = Debugger()
                with seat.surroundings():
                    debugger.post_mortem(trace)

    def _ask_with_pdb(self, seat: InlineSeat, step: Step, stop: Stop | None) -> Any:
        kind = step.decision.kind
        # After a crash, pdb opens on its traceback. Other faults leave none, so it stops before those.
        stops = seat.bot is not None and (stop.covers(step) if stop else step.fault not in (None, "crash"))
        if stops and getattr(getattr(seat.bot, kind), "__func__", None) is getattr(Bot, kind):
            self._say(f"{_place(step)}: the bot has no `{kind}` of its own to stop in.")
            stops = False
        if step.fault == "crash" and seat.bot is not None and not stops:
            # `os._exit` or a segmentation fault would take the debugger with it.
            again = f"--turn {step.game.turn} --kind {kind}"
            self._say(f"{_place(step)}: the log has a crash. To stop before it, add `{again}`.")
        try:
            with watchdog(max(self._limits.move + self._limits.bank, _SHORTEST_WATCHDOG)):
                if not stops:
                    return seat.ask(step.game, step.decision)
                logged = f"the fault `{step.fault}`" if step.fault else step.answer
                self._say(f"{_place(step)}: the log has {logged}. `n` steps, `c` goes on, `q` quits.")
                return seat.ask_through(Debugger().call, step.game, step.decision)
        except Fault as fault:
            if isinstance(error := fault.__cause__, Quit):
                raise error from None
            if isinstance(error, Stuck):
                stack = "".join(traceback.format_tb(own_frames(error, self._entrant)))
                raise Fault("timeout", f"{error}.\n{stack}") from error
            raise

    def _follow(self, seat: Seat, ask: Callable[[Step], Any], stop: Stop | None) -> Fault | None:
        asked = different = 0
        other_plan = -1  # the latest turn in which the bot would have planned otherwise
        for step in own_steps(self._log, self._seat):
            kind, turn = step.decision.kind, step.game.turn
            if stop and turn > stop.turn:
                break
            if kind == "order" and turn == other_plan and not (step.fault or (stop and stop.covers(step))):
                continue  # a bot may have settled on its order as it planned
            try:
                is_shown = stop is None or stop.covers(step)
                answer = as_logged(step, self._showing_notes(seat, ask, step) if is_shown else ask(step))
            except Fault as fault:
                verdict = (
                    "as in the log" if fault.reason == step.fault else "which the log does not have here"
                )
                self._say(f"{_place(step)}: fault `{fault.reason}`, {verdict}: {str(fault).rstrip()}")
                return fault
            asked += 1
            if answer != step.answer:
                different += 1
                other_plan = turn if kind == "plan" else other_plan
                logged = f"the fault `{step.fault}`" if step.fault else step.answer
                self._say(f"{_place(step)}: the log has {logged}, but the bot answers {answer}.")
            elif stop and stop.covers(step):
                self._say(f"{_place(step)}: the bot answers {answer}, as in the log.")
        self._say(f"No fault in {count(asked, 'decision')}; {different} not as in the log.")
        return None

    def _showing_notes(self, seat: Seat, ask: Callable[[Step], Any], step: Step) -> Any:
        shown = len(seat.notes)
        try:
            return ask(step)
        finally:
            for note in seat.notes[shown:]:
                self._say(f"{_place(step)}: note: {_in_words(note)}")


def _in_words(note: Note) -> str:
    cells = f"[marks {', '.join(map(str, note.cells))}]" if note.cells else ""
    return f"{note.text} {cells}".strip().replace("\n", "\n    ")


def _place(step: Step) -> str:
    when = f"Turn {step.game.turn}" if step.game.turn else "Set-up"
    return f"{when}, `{step.decision.kind}` (line {step.line})"


def as_logged(step: Step, answer: Any) -> Any:
    """A legal answer in the one form that a log gives it."""
    try:
        step.game.copy().apply(answer)
    except IllegalMove as error:
        raise illegal(step.decision, answer, error) from None
    if step.decision.kind in ("renew", "insure"):
        return [list(cell) for cell in step.decision.options if list(cell) in (answer or ())]
    return sorted(answer) if step.decision.kind == "plan" else answer
