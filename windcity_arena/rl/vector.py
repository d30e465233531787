"""Many games at once, as a Gymnasium vector environment. It needs the extra `rl`."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces, vector
from numpy.typing import NDArray

from windcity_arena.game import Game, IllegalMove, bot_seed, digest
from windcity_arena.rl.batch import BatchEncoder
from windcity_arena.rl.encoding import LIMIT, Encoding, Observation
from windcity_arena.rl.opponents import Opponent, load_opponents
from windcity_arena.rl.table import Table, take_all

Array = NDArray[Any]


class WindCityVectorEnv(vector.VectorEnv[Observation, Array, Array]):
    """The learner has one seat at each of `num_envs` tables, and bots play the others in this process.

    A table whose game has ended is dealt anew by the next `step`, which ignores its action.
    """

    metadata = {"render_modes": [], "autoreset_mode": vector.AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int,
        players: int,
        ruleset: Any,
        opponents: Opponent | Sequence[Opponent],
        seat: int | None,
    ) -> None:
        if num_envs < 1:
            raise ValueError(f"num_envs is 1 or more, not {num_envs}")
        self.encoding = Encoding(players, ruleset)
        if seat is not None and seat not in range(players):
            raise ValueError(f"seat is 0 to {players - 1}, or None for any, not {seat!r}")
        self.num_envs = num_envs
        self.single_observation_space = self._observation_space(())
        self.observation_space = self._observation_space((num_envs,))
        self.single_action_space = spaces.Discrete(self.encoding.actions)
        self.action_space = spaces.MultiDiscrete(np.full(num_envs, self.encoding.actions))
        self.set_opponents(opponents)
        self._seat = seat
        self._encoder = BatchEncoder(self.encoding)
        self._seeds = [os.urandom(16).hex() for _ in range(num_envs)]
        self._episodes = [0] * num_envs  # dealt at each table since it was seeded
        self._tables: list[Table] = []
        self._masks = np.zeros((num_envs, self.encoding.actions), np.int8)
        self._ended = np.zeros(num_envs, np.bool_)

    def _observation_space(self, batch: tuple[int, ...]) -> spaces.Space[Any]:
        return spaces.Dict(
            observation=spaces.Box(-LIMIT, LIMIT, (*batch, self.encoding.size), np.float32),
            action_mask=spaces.Box(0, 1, (*batch, self.encoding.actions), np.int8),
        )

    def set_opponents(self, opponents: Opponent | Sequence[Opponent]) -> None:
        """Games that are dealt from now on draw their bots from these."""
        self._opponents = load_opponents(opponents)

    @property
    def games(self) -> list[Game]:
        """The games being played, secrets included: for logging and evaluation, not for a policy."""
        return [table.game for table in self._tables]

    @property
    def seats(self) -> list[int]:
        """The learner's seat in each."""
        return [table.seat for table in self._tables]

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Table `n` deals the game of `Game(players, seed + n)`, or of the `n`th of a list of seeds.

        With `options={"reset_mask": mask}`, only the tables where the mask is true are seeded and dealt anew.
        """
        numbers = self._tables_to_reset((options or {}).get("reset_mask"))
        if seed is not None:
            seeds = seed if isinstance(seed, Sequence) else range(seed, seed + self.num_envs)
            if len(seeds) != self.num_envs:
                raise ValueError(f"give one seed, or one for each of the {self.num_envs} tables")
            for number in numbers:
                if seeds[number] is not None:
                    self._seeds[number], self._episodes[number] = str(seeds[number]), 0
        tables = dict(enumerate(self._tables)) | {number: self._deal(number) for number in numbers}
        self._tables = list(tables.values())
        self._ended[numbers] = False
        return self._observe(), {}

    def _tables_to_reset(self, mask: object) -> list[int]:
        if mask is None:
            return list(range(self.num_envs))
        flags = np.asarray(mask)
        if flags.shape != (self.num_envs,) or flags.dtype != np.bool_:
            raise ValueError(
                f"reset_mask needs {self.num_envs} booleans, not {flags.dtype} of shape {flags.shape}"
            )
        if not self._tables and not flags.all():
            raise RuntimeError("there are no games yet; call reset() without a reset_mask first")
        numbers: list[int] = np.flatnonzero(flags).tolist()
        return numbers

    def step(self, actions: Array) -> tuple[Observation, Array, Array, Array, dict[str, Any]]:
        """An action that a mask does not allow raises `IllegalMove`, and no table changes."""
        if not self._tables:
            raise RuntimeError("there are no games yet; call reset() first")
        endings = take_all(self._tables, self._checked(np.asarray(actions)).tolist())
        rewards, ended = np.zeros(self.num_envs), np.zeros(self.num_envs, np.bool_)
        infos: dict[str, Any] = {}
        for number in np.flatnonzero(self._ended).tolist():
            self._tables[number] = self._deal(number)
        for number in endings:
            table = self._tables[number]
            if result := table.game.result:
                place = result.places[table.seat]
                behind = sum(other > place for other in result.places)
                rewards[number], ended[number] = (behind - (place - 1)) / (len(result.places) - 1), True
                info = {"score": result.scores[table.seat], "place": place, "end": result.end}
                infos = self._add_info(infos, info, number)
        self._ended = ended.copy()
        return self._observe(), rewards, ended, np.zeros(self.num_envs, np.bool_), infos

    def _checked(self, actions: Array) -> Array:
        if actions.shape != (self.num_envs,) or actions.dtype.kind not in "iu":
            raise IllegalMove(
                f"give {self.num_envs} whole numbers, not {actions.dtype} of shape {actions.shape}"
            )
        known = (actions >= 0) & (actions < self.encoding.actions)
        allowed = self._ended | (known & (self._masks[np.arange(self.num_envs), actions * known] == 1))
        if not allowed.all():
            number = allowed.argmin()
            raise IllegalMove(f"the action mask of table {number} does not allow {actions[number]}")
        return actions

    def _observe(self) -> Observation:
        observation = self._encoder.observe(self._tables)
        self._masks = observation["action_mask"].copy()  # the learner may write to its own
        return observation

    def _deal(self, number: int) -> Table:
        players, episode = self.encoding.players, self._episodes[number]
        seed = f"{self._seeds[number]}/{episode}" if episode else self._seeds[number]
        self._episodes[number] += 1
        draws = int.from_bytes(digest(seed, "table"), "big")
        draws, own = divmod(draws, players)
        bots: list[Any] = []
        for seat in range(players):
            draws, pick = divmod(draws, len(self._opponents))
            learns = seat == (own if self._seat is None else self._seat)
            bots.append(None if learns else self._opponents[pick](bot_seed(seed, seat)))
        return Table(self._encoder.layout, Game(players, seed, self.encoding.ruleset), bots)
