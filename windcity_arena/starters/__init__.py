"""What `new` and `init` write: a first bot in each language, and a new arena."""

from typing import TYPE_CHECKING

from windcity_arena.faces import lazy_face

if TYPE_CHECKING:
    from .languages import (
        LANGUAGES,
        SEARCHING_LANGUAGES,
        STRATEGY_FILES,
        missing_toolchain,
        python_starter,
        starter_files,
    )
    from .scaffold import CONFIG, init_arena, new_bot
else:
    __getattr__, __dir__ = lazy_face(__name__)
