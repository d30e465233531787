"""Statistics on plain arrays: the rating fit, intervals and sequential tests. It knows no file or game."""

from typing import TYPE_CHECKING

from windcity_arena.faces import lazy_face

if TYPE_CHECKING:
    from .anchored import PairTotals, Places, fit_anchored
    from .bradley_terry import Z_95, fit, student_factor
    from .deal_sums import DealSums
    from .elo import Ratings
    from .sequential import DEFAULT_MARGIN, SequentialTest, Verdict
else:
    __getattr__, __dir__ = lazy_face(__name__)
