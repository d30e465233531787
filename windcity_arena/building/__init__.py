"""Builds entries from source.

Theory of operation. `recipes` says how a lone file or a project is built, and `toolchains` finds the real
compilers behind a version manager's shims. `builder` looks up the entry's hash, commands and toolchain in the
`cache`. If they are new, it copies the source there (`workspace`) and has the sandbox run the build. The bot
then runs in the folder that the build left, which it can read but not change.
"""

from typing import TYPE_CHECKING

from windcity_arena.faces import lazy_face

if TYPE_CHECKING:
    from .builder import readable_by_build, toolchain_here
    from .recipes import (
        PROJECT_FILES,
        RUNTIMES,
        SOURCE_SUFFIXES,
        Command,
        Recipe,
        folder_recipe,
        lone_file_recipe,
        project_recipe,
    )
    from .runner import EntryRunner
    from .toolchains import (
        LANGUAGES,
        MissingTool,
        Toolchain,
        find_tool,
        find_toolchain,
        is_language_tool,
        languages,
        tool_name,
    )
    from .workspace import readable_paths
else:
    __getattr__, __dir__ = lazy_face(__name__)
