"""The class that every bot extends."""

import os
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

    def __init_subclass__(cls, **kwargs: Any) -> None:
        """A `note` from a mixin comes before ours, even if the mixin is listed after `Bot`."""
        super().__init_subclass__(**kwargs)
        owners = [base for base in cls.__mro__ if "note" in vars(base)]
        if len(owners) > 1 and owners[0] is Bot:
            cls.note = vars(owners[1])["note"]  # type: ignore[method-assign]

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


def free_the_name_note(source: str) -> None:
    """Takes `note` off `Bot` in this process, if the entry at `source` assigns a `note` and calls none.

    Release 1.0 had no `Bot.note`, so a stored bot may have a dataclass field of that name, or test for it.
    """
    paths = [os.path.join(folder, name) for folder, _, names in os.walk(source) for name in names]
    text = b""
    for path in [path for path in paths if path.endswith(".py")] if paths else [source]:
        with open(path, "rb") as file:
            text += file.read()
    is_assigned = any(mark in text for mark in (b"note:", b"note =", b"note=", b'"note"', b"'note'"))
    if is_assigned and b".note(" not in text:
        del Bot.note


def create(bot_class: type[Bot], seed: int, options: dict[str, Any]) -> Bot:
    """An instance whose `rng` is seeded before its `__init__` runs."""
    # Seeding a generator is a good part of a seat's start-up, so skip `Bot.__new__` where it is all there is.
    plain = bot_class.__new__ is Bot.__new__ and bot_class.__mro__[-2] is Bot
    bot = object.__new__(bot_class) if plain else bot_class.__new__(bot_class, **options)
    bot.rng = random.Random(seed)
    bot_class.__init__(bot, **options)
    return bot
