"""The engine as a PettingZoo AEC environment. It needs the extra `rl`."""

import os
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from windcity_arena.game import Cell, Game, Result
from windcity_arena.rl.encoding import LIMIT, Encoding, Observation
from windcity_arena.rl.steps import Steps


class WindCityEnv(AECEnv):  # type: ignore[misc]
    """Agent `seat_n` plays seat `n`. A bankrupt agent ends with the rest, when its place is known."""

    metadata = {"name": "wind_city_v0", "render_modes": ["ansi"], "is_parallelizable": False}  # noqa: RUF012

    def __init__(self, players: int, ruleset: Any, render_mode: str | None) -> None:
        super().__init__()
        if render_mode not in (None, "ansi"):
            raise ValueError(f'render_mode is None or "ansi", not {render_mode!r}')
        self.render_mode = render_mode
        self.encoding = Encoding(players, ruleset)
        self.possible_agents = [f"seat_{seat}" for seat in range(players)]
        self.observation_spaces = {agent: self._new_observation_space() for agent in self.possible_agents}
        self.action_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Discrete(self.encoding.actions) for agent in self.possible_agents
        }
        self._seed = os.urandom(16).hex()
        self._episode = 0
        self._game: Game | None = None
        self._steps: Steps | None = None

    def _new_observation_space(self) -> spaces.Dict:
        return spaces.Dict(
            observation=spaces.Box(-LIMIT, LIMIT, (self.encoding.size,), np.float32),
            action_mask=spaces.Box(0, 1, (self.encoding.actions,), np.int8),
        )

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    @property
    def game(self) -> Game:
        """The game being played, secrets included: for logging and evaluation, not for a policy."""
        if self._game is None:
            raise RuntimeError("there is no game yet; call reset() first")
        return self._game

    def reset(self, seed: int | str | None = None, options: dict[str, Any] | None = None) -> None:
        """Deals the game of `Game(players, seed)`. With no seed, the game follows from the last one."""
        if seed is None:
            self._episode += 1
        else:
            self._seed, self._episode = str(seed), 0
        deal = f"{self._seed}/{self._episode}" if self._episode else self._seed
        self._game = Game(self.encoding.players, deal, self.encoding.ruleset)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._next_decision()

    def observe(self, agent: str) -> Observation:
        if self._steps is not None and agent == self.agent_selection:
            return self._steps.observe()
        return self.encoding.observe(self.game.view(self.possible_agents.index(agent)))

    def step(self, action: Any) -> None:
        game = self.game
        if self._steps is not None:
            self._steps.take(action)
            if self._steps.finished:
                game.apply(self._steps.answer)
                self._next_decision()
        elif self.agents:
            self._was_dead_step(action)
        else:
            raise RuntimeError("the game is over; call reset() for another")

    def _next_decision(self) -> None:
        game = self.game
        while (decision := game.decision) is not None:
            self._steps = Steps(self.encoding, game.view(decision.seat), decision.kind, decision.options)
            if not self._steps.finished:
                self.agent_selection = self.possible_agents[decision.seat]
                return
            game.apply(self._steps.answer)  # the seat can afford no house
        assert game.result is not None
        self._finish(game.result)

    def _finish(self, result: Result) -> None:
        self._steps = None
        for agent, score, place in zip(self.agents, result.scores, result.places, strict=True):
            behind = sum(other > place for other in result.places)
            self.rewards[agent] = (behind - (place - 1)) / (len(self.agents) - 1)
            self.terminations[agent] = True  # the turn limit too is a rule, not a truncation
            self.infos[agent] = {"score": score, "place": place, "end": result.end}
        self._accumulate_rewards()
        self.agent_selection = self.agents[0]

    def render(self) -> str | None:
        """The board, north at the top: `@` the stone, `*` a station, and a house as its owner's seat."""
        if self.render_mode is None:
            return None
        view = self.game.view(0)
        signs = dict.fromkeys(view.stations, "*")
        for cell, house in view.houses.items():
            signs[cell] = f"{house.owner}{'d' * house.duplex}{'i' * house.insured}"
        if view.stone is not None:
            signs[view.stone] = "@" + signs.get(view.stone, "")
        lines = [f"turn {view.turn}, scores {self.game.scores}"]
        for row in reversed(range(view.rows + 1)):
            ground = "~" if row < view.ruleset.board.sea_rows else "." if row < view.rows else ""
            line = (signs.get(Cell(column, row), ground).ljust(4) for column in range(self.encoding.width))
            lines.append("".join(line).rstrip())
        return "\n".join(lines)

    def close(self) -> None:
        """There is nothing to release."""
