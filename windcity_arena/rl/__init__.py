"""Reinforcement learning: a PettingZoo environment to train a policy in, and a way to enter it as a bot.

Only `env` needs the extra `rl`. The rest needs NumPy alone, since it runs in a bot's seat.
"""

from typing import TYPE_CHECKING, Any

from windcity_arena.rl.adapter import PolicyBot, as_bot
from windcity_arena.rl.encoding import Encoding, Observation

if TYPE_CHECKING:
    from windcity_arena.rl.environment import WindCityEnv

__all__ = ["Encoding", "Observation", "PolicyBot", "as_bot", "env"]


def env(players: int = 4, ruleset: Any = None, *, render_mode: str | None = None) -> "WindCityEnv":
    """A PettingZoo AEC environment. `ruleset` is a `Ruleset`, a YAML file or data of that shape."""
    try:
        from windcity_arena.rl.environment import WindCityEnv
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in ("pettingzoo", "gymnasium"):
            raise
        raise ModuleNotFoundError(
            "The environment needs PettingZoo and Gymnasium. "
            'In a clone of Wind City Arena, run: pip install ".[rl]"',
            name=error.name,
        ) from None
    return WindCityEnv(players, ruleset, render_mode)
