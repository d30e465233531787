"""A folder after play: one interface to tournaments and seasons, and verify, reproduce, screen and export."""

from typing import TYPE_CHECKING

from windcity_arena.faces import lazy_face

if TYPE_CHECKING:
    from .export import File, LargeFile, rebuilt_files, stored_files, zipped
    from .folder import Folder, Struck, TournamentFolder
    from .reproducing import Rerun, find_games, reproduce
    from .screening.collusion import Colluding
    from .screening.copies import Identical
    from .screening.likeness import Alike, PlaysAs
    from .screening.screening import Screening, screen
    from .screening.starters import Starter, own_source, untouched_starter
    from .verify import Audit, audit_folder, check_copy, has_entrants
else:
    __getattr__, __dir__ = lazy_face(__name__)
