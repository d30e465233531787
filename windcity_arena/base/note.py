"""A bot's remark on one of its decisions."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Note:
    """Private to the bot's author, as its output is. It is no part of the log."""

    turn: int
    """0 during set-up."""
    decision: str
    """The kind of decision."""
    line: int
    """The line of the log that records the decision, counted from 1 at the header."""
    text: str
    """Without control characters, except for line breaks."""
    cells: tuple[tuple[int, int], ...] = ()
    """The cells that it marks, as (column, row). All are on the board, or in the first row outside."""
