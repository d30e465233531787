"""Statistics on plain arrays: the rating fit, intervals and sequential tests. It knows no file or game."""

from typing import TYPE_CHECKING

from windcity_arena.faces import lazy_face

if TYPE_CHECKING:
    from .anchored import PairTotals, Places, fit_anchored
    from .bradley_terry import fit
    from .deal_sums import DealSums
    from .duels import FORFEIT
    from .elo import Ratings
    from .sequential import DEFAULT_MARGIN, SequentialTest, Verdict
    from .student import Z_95, student_factor, t_quantile
else:
    __getattr__, __dir__ = lazy_face(__name__)
