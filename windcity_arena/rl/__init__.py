"""Reinforcement learning: environments to train a policy in, and a way to enter it as a bot.

Only `env` and `vector_env` need the extra `rl`. The rest needs NumPy alone, since it runs in a bot's seat.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from windcity_arena.rl.adapter import PolicyBot, as_bot
from windcity_arena.rl.encoding import Encoding, Observation

if TYPE_CHECKING:
    from windcity_arena.rl.environment import WindCityEnv
    from windcity_arena.rl.opponents import Opponent
    from windcity_arena.rl.vector import WindCityVectorEnv

__all__ = ["Encoding", "Observation", "PolicyBot", "as_bot", "env", "vector_env"]


def env(players: int = 4, ruleset: Any = None, *, render_mode: str | None = None) -> "WindCityEnv":
    """A PettingZoo AEC environment. `ruleset` is a `Ruleset`, a name, a YAML file or data of that shape."""
    with _needs_the_extra():
        from windcity_arena.rl.environment import WindCityEnv
    return WindCityEnv(players, ruleset, render_mode)


def vector_env(
    num_envs: int,
    players: int = 2,
    ruleset: Any = None,
    *,
    opponents: "Opponent | Sequence[Opponent]" = "greedy",
    seat: int | None = None,
) -> "WindCityVectorEnv":
    """A Gymnasium vector environment: the learner has one seat in each game, and `opponents` the others.

    An opponent is a built-in bot's name, a Python bot's file or folder, or a `Bot` class (see `as_bot`).
    Each game draws its bots from them, and the learner's seat too unless `seat` fixes it.
    """
    with _needs_the_extra():
        from windcity_arena.rl.vector import WindCityVectorEnv
    return WindCityVectorEnv(num_envs, players, ruleset, opponents, seat)


@contextmanager
def _needs_the_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in ("pettingzoo", "gymnasium"):
            raise
        raise ModuleNotFoundError(
            "The environment needs PettingZoo and Gymnasium. "
            'In a clone of Wind City Arena, run: pip install ".[rl]"',
            name=error.name,
        ) from None
