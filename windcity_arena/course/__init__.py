"""A graded course: rosters, a learning platform's downloads, taking in a whole class, and its grades."""

from typing import TYPE_CHECKING

from windcity_arena.faces import lazy_face

if TYPE_CHECKING:
    from .course import Course, open_course
    from .feedback import write_class_feedback
    from .gradebook import grade_file
    from .grades import Grade, add_flags, class_grades
    from .grading import Grading
    from .intake import Intake, TeamOutcome
    from .records import kept_roster, report_path
    from .roster import Roster
    from .roster_file import parse_roster, read_roster
else:
    __getattr__, __dir__ = lazy_face(__name__)
