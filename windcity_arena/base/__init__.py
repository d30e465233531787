"""What every package needs: errors, text, files, locks, YAML, defaults, and the values they pass around."""

from typing import TYPE_CHECKING

from windcity_arena.faces import lazy_face

if TYPE_CHECKING:
    from .entry_contents import (
        MAX_BYTES,
        MAX_DEPTH,
        MAX_FILES,
        copy_checked,
        copy_files,
        entry_files,
        hash_entry,
        is_litter,
        make_executable,
    )
    from .errors import ArenaError, CheckFailed, InputError, Warn
    from .files import (
        LOCK_FILE,
        FolderBusy,
        decode,
        decode_utf8,
        file_stamp,
        locked,
        read_bytes,
        sync,
        sync_tree,
        typed_path,
        write_whole,
    )
    from .game_record import PARTS, GameRecord, Slot, parts_won
    from .node import Node, cut_by_comments
    from .scratch import remove_abandoned, scratch_folder
    from .text import (
        MAX_NAME,
        composed,
        count,
        fold,
        name_list,
        name_problem,
        printable,
        quote,
        refuse_repeated_keys,
        shorten,
        suggest,
    )
    from .values import EDITION, MB, Entrant, Fault, FaultRecord, Kind, Limits, Note, Program
    from .yaml_edit import one_line, with_value
    from .yaml_file import MAX_YAML_BYTES, parse_yaml, read_yaml
else:
    __getattr__, __dir__ = lazy_face(__name__)
