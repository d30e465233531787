"""The referee's loop."""

from collections.abc import Callable, Sequence

from windcity_arena.base import Fault, shorten
from windcity_arena.game import Decision, Game, IllegalMove, encode_log
from windcity_arena.referee.job import Job, Outcome, SeatReport
from windcity_arena.referee.seat import Seat


def new_game(job: Job) -> Game:
    return Game(len(job.entrants), job.seed, job.ruleset)


def referee(
    job: Job,
    seats: Sequence[Seat],
    game: Game | None = None,
    before_forfeit: Callable[[int], None] | None = None,
) -> Outcome:
    """Plays the game to its end and closes the seats. Pass `new_game(job)` as `game` to look at it after.

    `before_forfeit(seat)` may raise an `ArenaError` if the fault was not the seat's own.
    """
    game = game or new_game(job)
    reports = [SeatReport(seat.usage) for seat in seats]
    try:
        while (decision := game.decision) is not None:
            seat = seats[decision.seat]
            try:
                answer = seat.ask(game, decision)
                try:
                    game.apply(answer)
                except IllegalMove as error:
                    raise illegal(decision, answer, error) from None
            except Fault as fault:
                seat.close()
                if before_forfeit:
                    before_forfeit(decision.seat)
                reports[decision.seat].forfeit = fault.record(decision.kind, game.turn)
                game.forfeit(fault.reason)
    finally:
        for seat, report in zip(seats, reports, strict=True):
            report.printed = seat.close()
            report.notes = tuple(seat.notes)
    result = game.result
    assert result is not None
    return Outcome(
        encode_log(game, [entrant.name for entrant in job.entrants], job.labels), result, game.turn, reports
    )


def illegal(decision: Decision, answer: object, error: IllegalMove) -> Fault:
    options = shorten(str([list(option) for option in decision.options]), 400)
    hint = " Does the method return its answer?" if answer is None else ""
    return Fault(
        "illegal", f"{error}.{hint}\nThe answer: {shorten(repr(answer), 400)}\nThe options: {options}"
    )
