"""A standing ladder: its journal, matchmaking, ratings over time, final, audit and site."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from windcity_arena.season.layout import is_season
    from windcity_arena.season.season import Season

__all__ = ["Season", "is_season"]


def __getattr__(name: str) -> Any:
    """Loads a name when it is first used, since many commands only ask whether a folder is a season's."""
    from importlib import import_module

    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{'layout' if name == 'is_season' else 'season'}"), name)
