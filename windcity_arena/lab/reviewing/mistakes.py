"""A review's findings, as data and in words."""

from contextlib import closing
from dataclasses import dataclass
from typing import Any, Literal

from windcity_arena.execution import parallel_map
from windcity_arena.game import Cell, Log
from windcity_arena.lab.estimate import Estimate
from windcity_arena.lab.reviewing.judging import measure, propose
from windcity_arena.lab.reviewing.moments import Moment, moments
from windcity_arena.report import Mistake

LEAST_COST = 0.01


@dataclass(frozen=True)
class CostlyDecision:
    moment: Moment
    better: Any
    cost: Estimate
    """In points of this game, from 0 to 1."""

    @property
    def sure(self) -> Literal["clear", "doubtful"]:
        return "clear" if self.cost.low > 0 else "doubtful"

    def as_dict(self) -> dict[str, Any]:
        moment = self.moment
        return {
            "turn": moment.view.turn,
            "kind": moment.decision.kind,
            "played": moment.played,
            "better": self.better,
            "cost": round(self.cost.value, 4),
            "interval": [round(bound, 4) for bound in self.cost.interval],
            "sure": self.sure,
            "fault": moment.fault,
            "line": moment.line,
        }

    def played_words(self) -> str:
        fault = self.moment.fault
        return f"a forfeit ({fault})" if fault else self._words(self.moment.played)

    def better_words(self) -> str:
        return self._words(self.better)

    def cost_words(self) -> str:
        return f"{self.cost.value:.2f} points ({self.cost.low:.2f} to {self.cost.high:.2f}; {self.sure})"

    def mark(self) -> Mistake:
        """For the viewer. It marks the cells of the better answer, or its path."""
        view, kind = self.moment.view, self.moment.decision.kind
        text = f"Better than {self.played_words()}: {self.better_words()}. It cost {self.cost_words()}."
        cells = [self.better] if isinstance(self.better, Cell) else self.better
        if kind in ("plan", "order"):
            cells = view.preview(self.better).path if kind == "order" else ()
        return Mistake(view.seat, view.turn, kind, text, cells)

    def _words(self, answer: Any) -> str:
        kind, card = self.moment.decision.kind, self.moment.view.card
        if isinstance(answer, Cell):
            return f"({answer.column}, {answer.row})"
        if kind in ("renew", "insure") or card is None:
            return " and ".join(map(self._words, answer)) or "no house"
        actions = (card.actions[number - 1] for number in answer)
        moves = [f"{action.do} {action.steps}" if action.steps else action.do for action in actions]
        return f"{(' + ' if kind == 'plan' else ', then ').join(moves)} {list(answer)}"


def review(log: Log, seat: int, most: int, samples: int, workers: int | None) -> list[CostlyDecision]:
    """Up to `most` of the seat's costliest decisions, the worst first. The log must have been refereed."""
    decisions = list(moments(log, seat))
    proposals = zip(decisions, map(propose, decisions), strict=True)
    ranked = sorted(proposals, key=lambda each: -each[1].gain)
    # A few more than are shown, since the play-outs may clear some of the net's suspects.
    suspects = [(moment, better) for moment, (better, gain) in ranked if gain >= LEAST_COST][
        : most + most // 2
    ]
    tasks = [(moment, better, samples) for moment, better in suspects]
    with closing(parallel_map(measure, tasks, workers)) as costs:
        found = [CostlyDecision(*suspect, cost) for suspect, cost in zip(suspects, costs, strict=True)]
    found.sort(key=lambda each: -each.cost.value)
    return [each for each in found if each.cost.value >= LEAST_COST][:most]
