"""A standing ladder: its journal, matchmaking, ratings over time, final, audit and site."""

from typing import TYPE_CHECKING

from windcity_arena.faces import lazy_face

if TYPE_CHECKING:
    from .about import clean_about
    from .batches import playing_entrants
    from .carrying_over import carry_versions, start_from
    from .challenges import (
        ChallengeGame,
        ChallengePlayer,
        OwnGame,
        PlayedGame,
        Problem,
        challenge_problem,
        find_rival,
        game_id,
        own_version,
        rival_name,
        rivals,
    )
    from .deadline import read_deadline, utc_text
    from .entering import queued_uploads
    from .events import Settings
    from .file_names import file_name
    from .final import final_progress
    from .final_words import describe_final
    from .folder import SeasonFolder
    from .games import SeasonGame, finished_folder, games_of_final, ladder_forfeits, open_game
    from .holding import final_folder
    from .journal import now
    from .layout import (
        ABOUT,
        BACKUP_MARK,
        BATCHES,
        FINAL,
        LEADERBOARD,
        QUEUE,
        SECRET,
        SETTINGS,
        is_season,
        season_around,
    )
    from .leaderboard import PROVISIONAL_WIDTH, VersionFigures, VersionRow, standings
    from .lookalikes import TakenNames
    from .permissions import is_private
    from .rechecks import Rechecks, describe, last_finding
    from .runner import Runner, SeasonSpectator
    from .season import Season
    from .site import assets, environment
    from .site.contest_config import contest_config
    from .site.views import FinalPlace, LadderView, final_standings, team_view
    from .state import DROPPED, State
    from .teams import struck_twins
    from .values import Team, Version
else:
    __getattr__, __dir__ = lazy_face(__name__)

__all__ = ["Season", "is_season"]
"""The names that are public. The others are for the rest of the arena."""
