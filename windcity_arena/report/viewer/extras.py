"""What a viewer can show besides the log."""

from collections.abc import Mapping, Sequence

from msgspec import Struct, field


class Remark(Struct, frozen=True):
    """A bot's note on one of its decisions. Turn 0 is the set-up, and a cell is (column, row)."""

    turn: int
    decision: str
    text: str
    cells: Sequence[tuple[int, int]] = ()


class SeatOutput(Struct, frozen=True):
    """What is private to one seat's team."""

    printed: str = ""
    fault: str = ""
    """The whole explanation of its forfeit, with any traceback."""
    notes: Sequence[Remark] = ()


class Mistake(Struct, frozen=True):
    """A decision that a review marks. `text` says what was better, and `cells` are marked on the board."""

    seat: int
    turn: int
    decision: str
    text: str
    cells: Sequence[tuple[int, int]] = ()


class Extras(Struct, frozen=True, kw_only=True):
    title: str = ""
    pages: Sequence[str | None] = ()
    """By seat, the address that the bot's name links to."""
    listing: str | None = None
    """The address that the title links to."""
    show_seed: bool = True
    """Off while a run is unfinished, since a game's seed would let anyone test guesses at the run's seed."""
    seat: int | None = None
    """The seat whose view the page opens with. It hides nothing from someone who reads the page's data."""
    private: Mapping[int, SeatOutput] = field(default_factory=dict)
    """By seat. Whoever gets the page can read all that is put here."""
    mistakes: Sequence[Mistake] = ()
