"""Confines a bot without root or containers.

Theory of operation. The referee prepares two things once: for each bot a Landlock ruleset, which names the
only files that can be read, and a seccomp program, which names the only system calls that can be made. A
launcher gives up its capabilities, and forks a child for each seat. The child is handed the ruleset and the
program on a socket. It applies them, reports that, and closes the socket. Only then is it told which bot to
load, so nothing that a bot does can pass for a failure of the sandbox.
"""

from typing import TYPE_CHECKING

from windcity_arena.faces import lazy_face

if TYPE_CHECKING:
    from .adapters import adapt_libraries, make_anonymous_mappings_private
    from .builds.limits import BuildLimits, BuildOutcome, Excerpt
    from .builds.task import CORES, FILES, SCRATCH, BuildTask
    from .installed import library_folders, packages_elsewhere
    from .kernel import die_with_parent, drop_privileges, landlock_version, restrict
    from .paths import libraries, readable_through
    from .priority import pass_on_niceness
    from .proc import peak_memory, read, threads_of
    from .rules import Rulesets, confine_launcher
    from .syscalls import seccomp_program
else:
    __getattr__, __dir__ = lazy_face(__name__)
