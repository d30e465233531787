"""A review's findings, as data and in words."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from windcity_arena.execution import LocalExecutor
from windcity_arena.game import KINDS, Cell, Log
from windcity_arena.lab.estimate import Estimate, mean_difference
from windcity_arena.lab.reviewing.judging import LEAST_COST, Judge, Proposal
from windcity_arena.lab.reviewing.moments import Moment
from windcity_arena.referee import GameRunner
from windcity_arena.report import Mistake

Item = TypeVar("Item")
Value = TypeVar("Value")
_MOST_COST_OF_A_GAME = 10.0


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
            "log": moment.source,
            "seat": moment.view.seat,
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


@dataclass(frozen=True)
class KindCost:
    """What one kind of decision cost a bot over many games."""

    kind: str
    questioned: int
    """How often the judge would have answered otherwise."""
    total: float
    per_game: Estimate

    def as_dict(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "questioned": self.questioned,
            "total": round(self.total, 4),
            "cost": round(self.per_game.value, 4),
            "interval": [round(bound, 4) for bound in self.per_game.interval],
        }


@dataclass(frozen=True)
class Reviewer:
    """Its logs must have been refereed. `progress` hears how many of a step's tasks are done."""

    judge: Judge
    executor: LocalExecutor
    most: int
    samples: int
    progress: Callable[[int, int], None]

    def one_game(self, log: Log, seat: int) -> list[CostlyDecision]:
        """Up to `most` of the seat's costliest decisions, the worst first."""
        [proposals] = self._map(self.judge.propose, [(log, seat)])
        if all(each.gain is not None for each in proposals):
            proposals = self._likeliest(proposals)
        return self._costliest(proposals)

    def many_games(self, seats: Sequence[tuple[Log, int]]) -> tuple[list[KindCost], list[CostlyDecision]]:
        """The cost of each kind of decision, and the costliest decisions of all. The worst come first."""
        by_game = self._map(self.judge.propose, seats)
        proposals = [(game, each) for game, found in enumerate(by_game) for each in found]
        # A sum needs few samples of each decision. They differ from those that then measure the costliest.
        few = range(self.samples, self.samples + max(2, self.samples // 4))
        costs = self._map(self.judge.measure, [(each, few) for _, each in proposals])
        sums = {kind: [0.0] * len(seats) for kind in KINDS}
        for (game, each), cost in zip(proposals, costs, strict=True):
            sums[each.moment.decision.kind][game] += cost.value
        counts = Counter(each.moment.decision.kind for _, each in proposals)
        kinds = [
            KindCost(kind, counts[kind], sum(sums[kind]), mean_difference(sums[kind], _MOST_COST_OF_A_GAME))
            for kind in KINDS
        ]
        measured = [each._replace(gain=cost.value) for (_, each), cost in zip(proposals, costs, strict=True)]
        return sorted(kinds, key=lambda each: -each.total), self._costliest(self._likeliest(measured))

    def _likeliest(self, proposals: list[Proposal]) -> list[Proposal]:
        """A few more than are shown, since the play-outs may clear some of them."""
        return sorted(proposals, key=lambda each: -(each.gain or 0))[: self.most + self.most // 2]

    def _costliest(self, proposals: list[Proposal]) -> list[CostlyDecision]:
        costs = self._map(self.judge.measure, [(each, range(self.samples)) for each in proposals])
        found = [CostlyDecision(p.moment, p.better, cost) for p, cost in zip(proposals, costs, strict=True)]
        found.sort(key=lambda each: -each.cost.value)
        return [each for each in found if each.cost.value >= LEAST_COST][: self.most]

    def _map(self, task: Callable[[GameRunner, Item], Value], items: Sequence[Item]) -> list[Value]:
        done: dict[int, Value] = {}
        for index, value in self.executor.map(task, enumerate(items)):
            done[index] = value
            self.progress(len(done), len(items))
        return [done[index] for index in range(len(items))]
