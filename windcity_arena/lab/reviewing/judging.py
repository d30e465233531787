"""Judges one decision in two steps: `expert`'s net proposes a better answer, and play-outs measure the cost.

The play-outs are fresh evidence, so a cost is not inflated by having picked the best of many answers.
"""

from collections import defaultdict
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from windcity_arena.builtin.valuation import option_values, value
from windcity_arena.game import Game
from windcity_arena.lab.estimate import Estimate, mean_difference
from windcity_arena.lab.reviewing.moments import Moment

_LOOKS = {"plan": 2, "insure": 3}  # `option_values` tries a sample of the unseen cards for these


class Proposal(NamedTuple):
    better: Any
    gain: float
    """By the net alone."""


def propose(moment: Moment) -> Proposal:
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
    return Proposal(better, fmean(gains[better]))


def measure(task: tuple[Moment, Any, int]) -> Estimate:
    """What the seat lost by not giving the better answer. Both answers meet the same samples."""
    moment, better, samples = task
    costs = []
    for sample in range(samples):
        seed = f"{moment.line}/sample/{sample}"
        game = _possible_game(moment, Random(seed))
        played = 0.0 if moment.fault else _play_on(game.copy(), moment.played, seed)
        costs.append(_play_on(game, better, seed) - played)
    return mean_difference(costs)


def _possible_game(moment: Moment, rng: Random) -> Game:
    """A game at this decision, with all that the seat could not know drawn afresh."""
    if moment.turn_start is None:
        return moment.view.sample(rng)
    # `sample` would give the mover a random plan, where a real one aims. So its turn is played again.
    game = moment.turn_start.sample(rng)
    if game.decision and game.decision.kind == "plan":
        game.apply(_experts_answer(game, rng))
    for line in moment.view.history[len(moment.turn_start.history) :]:
        if line["type"] in ("renew", "insure"):
            game.apply(line["cells"])
    return game


def _play_on(game: Game, answer: Any, seed: str) -> float:
    """The seat's expected points once it has answered and `expert` has played on through the next turn."""
    assert game.decision is not None
    seat, last_turn, rng = game.decision.seat, game.turn + 1, Random(f"{seed}/play")
    game.apply(answer)
    while game.decision and game.turn <= last_turn:
        game.apply(_experts_answer(game, rng))
    return value(game)[seat]


def _experts_answer(game: Game, rng: Random) -> Any:
    assert game.decision is not None
    kind, seat, options = game.decision
    values = option_values(game.view(seat), kind, options, rng)
    return max(values, key=values.__getitem__)
