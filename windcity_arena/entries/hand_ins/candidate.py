"""Something in a hand-in that could be its bot."""

from dataclasses import dataclass, field

from windcity_arena.entries.hand_ins.file_roles import Files

LONE = ""
"""The key of a one-file entry's file, as in `entry_files`."""


@dataclass(frozen=True)
class Candidate:
    main: str
    """The file that makes it a bot, by its path in the hand-in."""
    files: Files
    """The entry's files, by the path that each will have."""
    top: str
    """The file or folder of the hand-in that becomes the entry."""
    written: dict[str, str] = field(default_factory=dict)
    """The text of files that the entry needs and the hand-in lacks."""
    needs_recipe: bool = False
    """Whether it is several source files that need a bot.yaml to say how they are built."""
    note: str = ""
    """What was changed so that it can play."""
