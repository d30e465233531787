"""A policy from the environment as a `Bot`."""

from collections.abc import Callable, Sequence
from typing import Any, SupportsIndex

from windcity_arena.game import Cell, View
from windcity_arena.rl.encoding import Encoding, Observation
from windcity_arena.rl.steps import Steps
from windcity_arena.sdk import Actions, Bot


class PolicyBot(Bot):
    """Override `act`. It meets the same observations, step for step, as an agent in the environment."""

    encoding: Encoding
    """The layout for this game's ruleset and table size. It is ready in `act`, not in `__init__`."""

    def act(self, observation: Observation) -> SupportsIndex:
        """An action that `observation["action_mask"]` allows."""
        raise NotImplementedError(f"{type(self).__name__} needs a method act(self, observation)")

    def start(self, view: View, options: Sequence[Cell]) -> Any:
        return self._decide("start", view, options)

    def place(self, view: View, options: Sequence[Cell]) -> Any:
        return self._decide("place", view, options)

    def plan(self, view: View, options: Sequence[Actions]) -> Any:
        return self._decide("plan", view, options)

    def renew(self, view: View, options: Sequence[Cell]) -> Any:
        return self._decide("renew", view, options)

    def insure(self, view: View, options: Sequence[Cell]) -> Any:
        return self._decide("insure", view, options)

    def order(self, view: View, options: Sequence[Actions]) -> Any:
        return self._decide("order", view, options)

    def build(self, view: View, options: Sequence[Cell]) -> Any:
        return self._decide("build", view, options)

    def _decide(self, kind: str, view: View, options: Sequence[Any]) -> Any:
        known = getattr(self, "encoding", None)
        if known is None or (known.players, known.ruleset) != (view.players, view.ruleset):
            self.encoding = Encoding(view.players, view.ruleset)
        steps = Steps(self.encoding, view, kind, options)
        while not steps.finished:
            steps.take(self.act(steps.observe()))
        return steps.answer


def as_bot(policy: Callable[[Observation], SupportsIndex]) -> type[PolicyBot]:
    """A `Bot` class that plays `policy`, a function from an observation to an action."""

    class Adapted(PolicyBot):
        def act(self, observation: Observation) -> SupportsIndex:
            return policy(observation)

    return Adapted
