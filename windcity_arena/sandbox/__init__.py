"""Confines bots and builds on Linux, without root or containers.

Theory of operation. Two features of the kernel do the work. Landlock says which files a process may open, and
a seccomp filter says which system calls it may make. Both deny whatever they do not list, and a process can
never lift either. The limits on time and memory are kept from outside, by reading /proc.

There are two policies:

- `bot_policy`: one process that can read its own files and the libraries, and can write nothing. A launcher
  hides the results folder (`mounts`) and gives up its privileges, and then forks a child for each seat. The
  referee hands the child a prepared ruleset and filter. The child applies them and reports success, and only
  then is told which bot to load. So nothing that a bot does can be mistaken for a failure of the sandbox.
- `builds.policy`: many processes that can read a toolchain, and write in one folder. `builds` explains how
  they are supervised.

Both are written with `kernel` (the calls that Python lacks), `seccomp` (filters), `paths` (where libraries
are), `proc` (what a process is using) and `capture` (what it prints).
"""

from typing import TYPE_CHECKING

from windcity_arena.faces import lazy_face

if TYPE_CHECKING:
    from .adapters import adapt_libraries, make_anonymous_mappings_private
    from .bot_policy import Rulesets, confine_launcher, kernel_obstacle, prepare_launcher, seccomp_program
    from .builds.running import run_build
    from .builds.task import CORES, FILES, SCRATCH, BuildLimits, BuildOutcome, BuildTask
    from .capture import Capture
    from .kernel import die_with_parent, limit_stack, restrict
    from .paths import (
        build_paths,
        forget_libraries,
        libraries,
        library_folders,
        packages_elsewhere,
        readable_through,
    )
    from .proc import (
        THREAD_BYTES,
        cpu_seconds,
        is_runnable,
        pass_on_niceness,
        peak_memory,
        scheduler_times,
        shared_by_forks,
        threads_of,
    )
else:
    __getattr__, __dir__ = lazy_face(__name__)
