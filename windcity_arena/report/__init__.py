"""The results site, the replay viewer, and the reporters that write a run's files."""

from typing import TYPE_CHECKING

from windcity_arena.faces import lazy_face

if TYPE_CHECKING:
    from .addresses import slug
    from .axis import Axis
    from .dry_run import Forecast, estimate
    from .feedback.teams import Feedback, add_games, tournament_feedback
    from .feedback.write import write_feedback
    from .folder import read_published, replace_folder
    from .labels import bot_labels, option_words
    from .private import own_seat, private_beside, read_notes, read_private, write_notes, write_own_output
    from .progress import Phase, read_phases
    from .reporters import ReportOptions, find_reporters, publish, write_tables
    from .site.build import Site
    from .site.check import PublishedSite, SiteCheck, check_site
    from .site.record import shows_bot_output
    from .templating import POLICY, assets, bot_index, configure, play_assets, rule_figures, with_viewer
    from .viewer.extras import Extras, Mistake, Remark, SeatOutput
    from .viewer.page import game_script, play_html, viewer_html
    from .viewer.storyboard import encode_script, storyboard, storyboard_so_far
else:
    __getattr__, __dir__ = lazy_face(__name__)
