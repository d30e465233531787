"""Judges a seat's decisions in two steps: a judge proposes better answers, and play-outs measure the cost.

The play-outs are fresh evidence, so a cost is not inflated by having picked the best of many answers.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from dataclasses import dataclass
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from windcity_arena.base import PARTS, Entrant, Fault, InputError, Limits, parts_won
from windcity_arena.builtin.valuation import option_values, value
from windcity_arena.game import Game, Log
from windcity_arena.lab.estimate import Estimate, mean_difference, mean_over_deals
from windcity_arena.lab.log_debugger import as_logged, own_steps, started_seat
from windcity_arena.lab.reviewing.moments import Moment, as_option, moments
from windcity_arena.referee import GameRunner, Job, new_game, referee

LEAST_COST = 0.01
_LOOKS = {"plan": 2, "insure": 3}  # `option_values` tries a sample of the unseen cards for these


class Proposal(NamedTuple):
    moment: Moment
    better: Any
    gain: float | None = None
    """What the judge expects the better answer to gain before any play-out, if it can tell."""


class Judge(ABC):
    """It is pickled, and does its work in a worker with that worker's `runner`."""

    @abstractmethod
    def propose(self, runner: GameRunner, seat_of_log: tuple[Log, int]) -> list[Proposal]:
        """The seat's decisions at which the judge would have answered otherwise."""

    @abstractmethod
    def _points(self, runner: GameRunner, moment: Moment, game: Game, rng: Random) -> float:
        """What the seat can expect from `game`, in which it has just answered."""

    def _mean(self, costs: list[float]) -> Estimate:
        return mean_difference(costs)

    def measure(self, runner: GameRunner, task: tuple[Proposal, range]) -> Estimate:
        """What the seat lost by not giving the better answer. Both answers meet the same numbered samples."""
        (moment, better, _), samples = task

        def points_after(answer: Any, seed: str) -> float:
            game = _possible_game(moment, Random(seed))
            game.apply(answer)
            return self._points(runner, moment, game, Random(f"{seed}/play"))

        seeds = [f"{moment.line}/sample/{sample}" for sample in samples]
        played = [0.0 if moment.fault else points_after(moment.played, seed) for seed in seeds]
        return self._mean([points_after(better, s) - own for s, own in zip(seeds, played, strict=True)])


class ExpertJudge(Judge):
    """`expert`'s net proposes. `expert` plays on through the next turn, and its net values the outcome."""

    def propose(self, runner: GameRunner, seat_of_log: tuple[Log, int]) -> list[Proposal]:
        proposals = map(experts_proposal, moments(*seat_of_log))
        return [each for each in proposals if (each.gain or 0) >= LEAST_COST]

    def _points(self, runner: GameRunner, moment: Moment, game: Game, rng: Random) -> float:
        _play_as_expert(game, moment.view.turn + 1, rng)
        return value(game)[moment.view.seat]


@dataclass(frozen=True)
class BotJudge(Judge):
    """Any bot proposes its own answers. From the next turn on, it plays every seat to the end of the game."""

    bot: Entrant
    limits: Limits

    def propose(self, runner: GameRunner, seat_of_log: tuple[Log, int]) -> list[Proposal]:
        log, number = seat_of_log
        found: list[Proposal] = []
        with started_seat(runner, log, number, self.bot, self.limits) as seat:
            for moment, step in zip(list(moments(log, number)), own_steps(log, number), strict=True):
                last = found[-1].moment if found else None
                planned_otherwise = last and (last.decision.kind, last.view.turn) == (
                    "plan",
                    moment.view.turn,
                )
                if moment.decision.kind in ("renew", "order") and planned_otherwise:
                    continue  # a bot may decide these with its plan, and its plan was not the one played
                try:
                    answer = as_logged(step, seat.ask(step.game, step.decision))
                except Fault as fault:
                    raise self._failed(fault, f"on line {step.line} of {log.source}") from None
                if answer != step.answer:
                    found.append(Proposal(moment, as_option(moment.decision.kind, answer)))
        return found

    def _points(self, runner: GameRunner, moment: Moment, game: Game, rng: Random) -> float:
        _play_as_expert(game, moment.view.turn, rng)  # a bot cannot be expected to take over in mid-turn
        if game.decision:
            job = Job((self.bot,) * game.players, moment.seed, game.ruleset, self.limits)
            with runner.seats(job, new_game(job)) as seats:
                reports = referee(job, seats, game).seats
            if forfeit := next((report.forfeit for report in reports if report.forfeit), None):
                raise self._failed(forfeit, "in a game that it took over after the set-up")
        result = game.result
        assert result is not None
        return parts_won(result.places, moment.view.seat, None) / PARTS

    def _mean(self, costs: list[float]) -> Estimate:
        return mean_over_deals(costs)  # results of whole games often agree by chance

    def _failed(self, fault: object, where: str) -> InputError:
        return InputError(f"--judge: {self.bot.name} failed {where}: {str(fault).rstrip()}\nMend that first.")


def experts_proposal(moment: Moment) -> Proposal:
    kind, _, options = moment.decision
    tried = [] if moment.fault else [moment.played]
    gains: defaultdict[Any, list[float]] = defaultdict(list)
    for look in range(_LOOKS.get(kind, 1)):
        values = option_values(moment.view, kind, options, Random(f"{moment.line}/look/{look}"), tried)
        played = 0.0 if moment.fault else values[moment.played]  # a forfeit earns nothing
        for answer, points in values.items():
            gains[answer].append(points - played)
        tried = list(dict.fromkeys([*tried, max(values, key=values.__getitem__)]))
    better = max(tried, key=lambda answer: fmean(gains[answer]))
    return Proposal(moment, better, fmean(gains[better]))


def _possible_game(moment: Moment, rng: Random) -> Game:
    """A game at this decision, with all that the seat could not know drawn afresh."""
    if moment.turn_start is None:
        return moment.view.sample(rng)
    # `sample` would give the mover a random plan. So the turn is played again, with `expert` planning.
    game = moment.turn_start.sample(rng)
    if game.decision and game.decision.kind == "plan":
        game.apply(_experts_answer(game, rng))
    for line in moment.view.history[len(moment.turn_start.history) :]:
        if line["type"] in ("renew", "insure"):
            game.apply(line["cells"])
    return game


def _play_as_expert(game: Game, last_turn: int, rng: Random) -> None:
    while game.decision and game.turn <= last_turn:
        game.apply(_experts_answer(game, rng))


def _experts_answer(game: Game, rng: Random) -> Any:
    assert game.decision is not None
    kind, seat, options = game.decision
    values = option_values(game.view(seat), kind, options, rng)
    return max(values, key=values.__getitem__)
