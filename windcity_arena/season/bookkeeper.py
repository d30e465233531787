"""The journal's names as the audit and the site still import them."""

from windcity_arena.season.journal import Journal as Bookkeeper
from windcity_arena.season.journal import advance
from windcity_arena.season.layout import write_if_changed

__all__ = ["Bookkeeper", "advance", "write_if_changed"]
