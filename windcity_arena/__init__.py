"""Wind City Arena: a tournament runner for bots that play Wind City.

Names are imported on first use, so that a bot's process and `windcity --help` load only what they need.
"""

from importlib import import_module

from windcity_arena.version import __version__ as __version__

TYPE_CHECKING = False  # `typing` takes longer to import than all the rest of this file
if TYPE_CHECKING:
    from typing import Any

    from windcity_arena.api import load_results as load_results
    from windcity_arena.api import run_tournament as run_tournament
    from windcity_arena.api import strike as strike
    from windcity_arena.authoring.lab import compare_bots as compare_bots
    from windcity_arena.authoring.lab import tune_bot as tune_bot
    from windcity_arena.experiments.comparison import Comparison as Comparison
    from windcity_arena.experiments.tuning.tune import Tuning as Tuning
    from windcity_arena.game.game import Game as Game
    from windcity_arena.game.ruleset import Action as Action
    from windcity_arena.game.ruleset import Card as Card
    from windcity_arena.game.ruleset import Ruleset as Ruleset
    from windcity_arena.game.ruleset_reader import load_ruleset as load_ruleset
    from windcity_arena.game.values import Cell as Cell
    from windcity_arena.game.values import Decision as Decision
    from windcity_arena.game.values import House as House
    from windcity_arena.game.values import IllegalMove as IllegalMove
    from windcity_arena.game.values import Preview as Preview
    from windcity_arena.game.values import Result as Result
    from windcity_arena.game.view import View as View
    from windcity_arena.inputs.errors import ArenaError as ArenaError
    from windcity_arena.inputs.errors import CheckFailed as CheckFailed
    from windcity_arena.inputs.errors import InputError as InputError
    from windcity_arena.results.model import Results as Results
    from windcity_arena.results.tally import Match as Match
    from windcity_arena.results.tally import Tallies as Tallies
    from windcity_arena.results.tally import Tally as Tally
    from windcity_arena.sdk.bot import Bot as Bot
    from windcity_arena.sdk.hooks import hookimpl as hookimpl
    from windcity_arena.season.season import Season as Season
    from windcity_arena.tournament.formats.base import Field as Field
    from windcity_arena.tournament.formats.base import Format as Format
    from windcity_arena.tournament.formats.base import Round as Round
    from windcity_arena.tournament.formats.base import SettingError as SettingError

_HOMES = {
    "api": ("load_results", "run_tournament", "strike"),
    "authoring.lab": ("compare_bots", "tune_bot"),
    "experiments.comparison": ("Comparison",),
    "experiments.tuning.tune": ("Tuning",),
    "game.game": ("Game",),
    "game.ruleset": ("Action", "Card", "Ruleset"),
    "game.ruleset_reader": ("load_ruleset",),
    "game.values": ("Cell", "Decision", "House", "IllegalMove", "Preview", "Result"),
    "game.view": ("View",),
    "inputs.errors": ("ArenaError", "CheckFailed", "InputError"),
    "results.model": ("Results",),
    "results.tally": ("Match", "Tallies", "Tally"),
    "sdk.bot": ("Bot",),
    "sdk.hooks": ("hookimpl",),
    "season.season": ("Season",),
    "tournament.formats.base": ("Field", "Format", "Round", "SettingError"),
}

if not TYPE_CHECKING:
    # A star import gives a bot's names alone; the organiser's would load the whole arena into a seat.
    __all__ = [name for home, names in _HOMES.items() if home.startswith(("game", "sdk")) for name in names]


def __getattr__(name: str) -> "Any":
    if name == "season":
        return import_module(f"{__name__}.season")
    for home, names in _HOMES.items():
        if name in names:
            value = globals()[name] = getattr(import_module(f"{__name__}.{home}"), name)
            return value
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *(name for names in _HOMES.values() for name in names)})
