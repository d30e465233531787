"""What every package needs: errors, text, files, locks, YAML, defaults, and the values they pass around."""

from typing import TYPE_CHECKING

from windcity_arena.faces import lazy_face

if TYPE_CHECKING:
    from .entrant import Entrant, Kind
    from .entry_contents import (
        MAX_BYTES,
        MAX_DEPTH,
        MAX_FILES,
        copy_entry,
        copy_files,
        entry_files,
        hash_entry,
        is_litter,
        make_executable,
    )
    from .errors import ArenaError, CheckFailed, InputError, Warn
    from .fault import Fault, FaultRecord
    from .files import decode, read_bytes, typed_path
    from .game_record import PARTS, GameRecord, Slot, parts_won
    from .json_text import refuse_repeated_keys
    from .limits import MB, Limits
    from .locks import LOCK_FILE, FolderBusy, locked
    from .node import Node, cut_by_comments
    from .note import Note
    from .program import Program
    from .text import MAX_NAME, composed, count, fold, name_problem, printable, quote, shorten, suggest
    from .writing import sync, sync_tree, write_whole
    from .yaml_file import MAX_YAML_BYTES, parse_yaml, read_yaml
else:
    __getattr__, __dir__ = lazy_face(__name__)
