"""The class that every bot extends."""

import random
from collections.abc import Iterable, Sequence
from typing import Any, Self

from windcity_arena.game import Cell, View
from windcity_arena.sdk.notes import add_note

Actions = tuple[int, ...]


class Bot:
    """One instance plays one game. Every method has a legal default; override those you care about."""

    rng: random.Random
    """Seeded for this seat of this game, and ready in `__init__`."""

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        bot = super().__new__(cls)
        bot.rng = random.Random(0)  # for a bot made by hand; `create` seeds it properly
        return bot

    def __init__(self) -> None:
        """A config's `options` arrive as keyword arguments."""

    def start(self, view: View, options: Sequence[Cell]) -> Cell:
        """Where in row 0 the stone starts."""
        return options[0]

    def place(self, view: View, options: Sequence[Cell]) -> Cell:
        """Where the next house goes."""
        return options[0]

    def plan(self, view: View, options: Sequence[Actions]) -> Actions:
        """Which actions of `view.card` to pay for."""
        return options[0]

    def renew(self, view: View, options: Sequence[Cell]) -> Iterable[Cell] | None:
        """Which insured houses stay insured."""
        return ()

    def insure(self, view: View, options: Sequence[Cell]) -> Iterable[Cell] | None:
        """Which houses to insure before the mover shows its plan."""
        return ()

    def order(self, view: View, options: Sequence[Actions]) -> Actions:
        """In which order the plan's moves are made."""
        return options[0]

    def build(self, view: View, options: Sequence[Cell]) -> Cell:
        """Which house becomes a duplex."""
        return options[0]

    def note(self, text: object, cells: Iterable[Sequence[int]] = ()) -> None:
        """Remarks on the decision being made, and marks `cells`. Replays and `debug` show the note."""
        add_note(self, text, cells)


def create(bot_class: type[Bot], seed: int, options: dict[str, Any]) -> Bot:
    """An instance whose `rng` is seeded before its `__init__` runs."""
    # Seeding a generator is a good part of a seat's start-up, so skip `Bot.__new__` where it is all there is.
    plain = bot_class.__new__ is Bot.__new__ and bot_class.__mro__[-2] is Bot
    bot = object.__new__(bot_class) if plain else bot_class.__new__(bot_class, **options)
    bot.rng = random.Random(seed)
    bot_class.__init__(bot, **options)
    return bot
