"""Checking a results folder: `verify` recomputes it, and `reproduce` runs its bots again."""

from typing import TYPE_CHECKING

from windcity_arena.faces import lazy_face

if TYPE_CHECKING:
    from .copies import check_copy
    from .reproducing import Rerun, find_games, reproduce
    from .screening.collusion import Colluding
    from .screening.copies import Identical
    from .screening.likeness import Alike
    from .screening.screening import Screening, screen
    from .verify import Audit, audit_folder
else:
    __getattr__, __dir__ = lazy_face(__name__)
