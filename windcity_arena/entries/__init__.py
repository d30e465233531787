"""Unpacking, finding, naming, storing and checking one bot. Start reading at entering.py."""

from typing import TYPE_CHECKING

from windcity_arena.faces import lazy_face

if TYPE_CHECKING:
    from .archives import Allowance, Bounds, Member, extract, is_archive, opened, path_parts, refuse_escape
    from .catalogue import BotSpec, Catalogue, bot_from_argument, ours, read_bot
    from .check_report import (
        fault_cause,
        fault_headline,
        fault_lines,
        points_interval,
        report_lines,
        strength,
        summary_lines,
        uses,
        warnings,
    )
    from .checking import BORROWED, FaultFound, Report, Tick, check_bot
    from .entering import Staged, Verdict, enter
    from .hand_in import LFS_POINTER, is_paper, source_text, suffix
    from .layout import (
        ARCHIVE_SUFFIX,
        COMMAND_FILE,
        LONE_SUFFIXES,
        NOTEBOOK,
        PYTHON_FILE,
        Receipt,
        entries_in,
        entry_stem,
        is_entry,
        is_fielded,
        names_in,
        read_receipt,
        visible_paths,
        was_submitted,
        without_suffix,
    )
    from .leftovers import Parts, wanted_files
    from .loading import BUILTIN, Loader, Offer, builtin_entrant, inspection_runner, installed_plugins
    from .names import check_file_name, file_stem, namesakes, same_name_key, team_name, without_py
    from .placing import BotsFolder, bots_folder
    from .profiling import Profile, profile_bot
    from .programs import program_entrant
    from .source_hints import has_hook, left_out_of_notebook, own_line
    from .store import EntryStore, keep_sealed, seal_of, sealed_file, unsealed
    from .submitting import Submission, as_submitted, keep_copy, submit
    from .trying import TrialEntry, load_trial
else:
    __getattr__, __dir__ = lazy_face(__name__)
