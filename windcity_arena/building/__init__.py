"""Builds entries from source.

Theory of operation. `recipes` says how a lone file or a project is built, `build_files` follows CMake
and make, and `toolchains` finds the real compilers behind a version manager's shims. `builder` looks up the
entry's hash, commands and toolchain in the `cache`. If they are new, it copies the source there (`workspace`)
and has the sandbox run the build. The bot then runs in the folder that the build left, which it can read but
not change. If the build fails, `cures` says what to change.
"""

from typing import TYPE_CHECKING

from windcity_arena.faces import lazy_face

if TYPE_CHECKING:
    from .build_files import BUILD_FILES, BUILT_PROGRAM, build_file_recipe, unused_build_files
    from .builder import readable_by_build, toolchain_here
    from .cures import CURE
    from .recipes import (
        JAVA,
        JAVAC,
        PROJECT_FILES,
        RUNTIMES,
        SOURCE_SUFFIXES,
        Command,
        JavaFile,
        Recipe,
        as_arguments,
        compile_command,
        lone_file_name,
        lone_file_recipe,
        only_one,
        project_recipe,
        without_comments,
    )
    from .runner import EntryRunner
    from .toolchains import (
        LANGUAGES,
        MissingTool,
        Toolchain,
        find_tool,
        find_toolchain,
        has_tool,
        is_language_tool,
        languages,
        tool_name,
    )
    from .workspace import PACKAGE_FILE, readable_paths
else:
    __getattr__, __dir__ = lazy_face(__name__)
