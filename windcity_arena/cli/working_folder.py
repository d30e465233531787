"""Notices a command that was typed in a subfolder of an arena."""

from pathlib import Path

from windcity_arena.base import InputError


def is_in_a_subfolder() -> bool:
    """Whether the working folder is an arena's `bots/`, `configs/` or `results/`."""
    is_part = Path.cwd().name in ("bots", "configs", "results")
    return is_part and Path("../bots").is_dir() and Path("../configs").is_dir()


def refuse_a_second_bots_folder() -> None:
    if is_in_a_subfolder() and not Path("bots").is_dir():
        raise InputError(f"This is the arena's {Path.cwd().name}/. Run the command in the arena: `cd ..`.")
