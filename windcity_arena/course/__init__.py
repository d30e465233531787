"""A graded course: rosters, a learning platform's downloads, and taking in a whole class."""

from typing import TYPE_CHECKING

from windcity_arena.faces import lazy_face

if TYPE_CHECKING:
    from .intake import Intake, TeamOutcome
    from .records import kept_roster, report_path
    from .roster import Roster
    from .roster_file import parse_roster, read_roster
else:
    __getattr__, __dir__ = lazy_face(__name__)
