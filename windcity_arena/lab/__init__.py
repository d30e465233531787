"""An author's tools: compare, tune, balance, review and debug."""

from typing import TYPE_CHECKING

from windcity_arena.faces import lazy_face

if TYPE_CHECKING:
    from .api import DEFAULT_MAX_GAMES, compare_bots, tune_bot
    from .balance import LADDER, Balance, Measurement, TableBalance, measure_balance
    from .browser_play.live_game import Abandoned, LiveGame, read_answer
    from .compare import Listener, RunningComparison
    from .comparison import Breakdown, Comparison
    from .contenders import bots_to_check, find_bot, playable, playable_specs
    from .doctor import diagnose
    from .estimate import Estimate
    from .log_bots import Origin
    from .log_debugger import LogDebugger, Stop, command_input, own_steps
    from .reviewing.judging import LEAST_COST, BotJudge, ExpertJudge, Judge
    from .reviewing.logs import seat_of, seats_to_review
    from .reviewing.mistakes import CostlyDecision, KindCost, Reviewer
    from .tuning.plot import PLOT
    from .tuning.ranges import Number, parse_ranges
    from .tuning.tune import DEFAULT_GAMES, Tuning
else:
    __getattr__, __dir__ = lazy_face(__name__)
