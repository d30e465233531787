"""Unpacking, finding, naming, storing and checking one bot."""

from typing import TYPE_CHECKING

from windcity_arena.faces import lazy_face

if TYPE_CHECKING:
    from .catalogue import Catalogue
    from .check_advice import uses, warnings
    from .check_text import fault_headline, fault_lines, strength, summary_lines
    from .checking import CheckTerms, FaultFound, Report, Tick, check_bot
    from .entering import Verdict, enter
    from .hand_ins.archive_formats import Bounds, Member
    from .hand_ins.archives import Allowance, extract, is_archive, opened, path_parts, refuse_escape
    from .hand_ins.file_roles import is_paper, source_text, suffix
    from .hand_ins.folders import wanted_files
    from .hand_ins.leftovers import Parts
    from .layout import (
        ARCHIVE_SUFFIX,
        COMMAND_FILE,
        LONE_SUFFIXES,
        NOTEBOOK,
        PYTHON_FILE,
        entry_stem,
        is_entry,
        visible_paths,
        without_suffix,
    )
    from .listing import entries_in
    from .loading import (
        BUILTIN,
        FIRST_BUILTINS,
        Loader,
        Offer,
        builtin_entrant,
        inspection_runner,
        installed_plugins,
    )
    from .names import (
        check_file_name,
        file_stem,
        namesakes,
        refuse_taken,
        same_name_key,
        team_name,
        without_py,
    )
    from .placing import (
        bots_folder,
        new_receipt,
        occupants,
        one_at_a_time,
        place,
        shelve,
        update_receipt,
        was_submitted,
    )
    from .profiling import Profile, profile_bot
    from .programs import program_entrant
    from .receipts import Receipt, read_receipt
    from .source_hints import has_hook
    from .spec import BotSpec, bot_from_argument, read_bot
    from .store import EntryStore
    from .submitting import Submission, submit
else:
    __getattr__, __dir__ = lazy_face(__name__)
