"""Wind City Arena: a tournament runner for bots that play Wind City. These are its public names."""

from windcity_arena.faces import face_of, lazy_face
from windcity_arena.version import __version__ as __version__

TYPE_CHECKING = False  # `typing` is slow to import, and the command cannot catch Ctrl-C yet
if TYPE_CHECKING:
    from . import season as season
    from .api import load_results as load_results
    from .api import run_tournament as run_tournament
    from .api import strike as strike
    from .base import ArenaError as ArenaError
    from .base import CheckFailed as CheckFailed
    from .base import InputError as InputError
    from .game import Action as Action
    from .game import Card as Card
    from .game import Cell as Cell
    from .game import Decision as Decision
    from .game import Game as Game
    from .game import House as House
    from .game import IllegalMove as IllegalMove
    from .game import Preview as Preview
    from .game import Result as Result
    from .game import Ruleset as Ruleset
    from .game import View as View
    from .game import load_ruleset as load_ruleset
    from .lab import Comparison as Comparison
    from .lab import Tuning as Tuning
    from .lab import compare_bots as compare_bots
    from .lab import tune_bot as tune_bot
    from .results import Match as Match
    from .results import Results as Results
    from .results import Tallies as Tallies
    from .results import Tally as Tally
    from .sdk import Bot as Bot
    from .sdk import hookimpl as hookimpl
    from .season import Season as Season
    from .tournament import Field as Field
    from .tournament import Format as Format
    from .tournament import Round as Round
    from .tournament import SettingError as SettingError
else:
    _find, __dir__ = lazy_face(__name__)

    def __getattr__(name):
        if name == "__all__":
            # A star import gives only what a bot needs. The rest would load the whole arena into its seat.
            return [each for each, home in face_of(__name__).items() if home in (".game", ".sdk")]
        return _find(name)
