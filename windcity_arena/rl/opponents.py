"""The bots that a vector environment seats against the learner."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from windcity_arena.builtin import windcity_bots
from windcity_arena.game import KINDS
from windcity_arena.rl.seats import GreedySeat, RandomSeat, Seat
from windcity_arena.sdk import Bot, OwnModules, create, load_bots

Opponent = str | os.PathLike[str] | type[Bot]
Maker = Callable[[int], Seat]
"""Makes an opponent for one game, from its seed."""


def load_opponents(opponents: Opponent | Sequence[Opponent]) -> list[Maker]:
    several = isinstance(opponents, Sequence) and not isinstance(opponents, str)
    makers = [_load(each) for each in (opponents if several else [opponents])]  # type: ignore[union-attr]
    if not makers:
        raise ValueError("opponents is empty; give at least one")
    return makers


def _load(opponent: object) -> Maker:
    if isinstance(opponent, type) and issubclass(opponent, Bot):
        return _maker(opponent)
    if not isinstance(opponent, str | os.PathLike):
        raise TypeError(
            f"an opponent is a name, a path or a subclass of Bot, not {opponent!r:.60}; see as_bot"
        )
    if opponent in ("random", "greedy"):
        return RandomSeat if opponent == "random" else GreedySeat
    built_in = windcity_bots()
    if isinstance(opponent, str) and opponent in built_in:
        return _maker(built_in[opponent])
    source = Path(opponent).resolve()
    if not (source.is_file() or (source / "bot.py").is_file()):
        raise ValueError(
            f"{opponent} is no bot's file or folder, and none of the built-in bots: {', '.join(built_in)}"
        )
    kind = "folder" if source.is_dir() else "file"
    modules = OwnModules(kind, str(source))
    with modules.active():
        bots = load_bots(kind, str(source))
    if len(bots) != 1:
        raise ValueError(f"{opponent} offers {len(bots)} bots; import the class of one, and give that")
    [bot] = bots.values()

    def make(seed: int) -> Seat:
        """A folder's bot may import its modules, or open its files by relative paths, at any time."""
        with modules.active():
            made = create(bot, seed, {})
        for decision in KINDS:
            setattr(made, decision, modules.active()(getattr(made, decision)))
        return Seat(made)

    return make if kind == "folder" else _maker(bot)


def _maker(bot: type[Bot]) -> Maker:
    return lambda seed: Seat(create(bot, seed, {}))
