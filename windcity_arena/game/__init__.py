"""All that is Wind City: the rules as a pure state machine, views, logs, and the words that tell a game."""

from typing import TYPE_CHECKING

from windcity_arena.faces import lazy_face

if TYPE_CHECKING:
    from .arena import MARKER, MARKER_TEXT, arena_config, arena_root
    from .arranging import arrange
    from .board import DUPLEX, HOUSE, INSURED, OWNER, STATION, Board, board_for
    from .chance import bot_seed, digest
    from .events import BUILD, DRAW, INSURE, MOVE, OVER, PLACE, PLAN, RENEW, TYPES
    from .game import Game, View, events_since, lines_so_far, news_for, numbered_options, position_of, resume
    from .logs.accounts import ITEMS, accounts
    from .logs.reader import JSON_ERRORS, MAX_LOG_BYTES, Log, LogError, gzipped, parse_log, unzipped
    from .logs.refereeing import Step, recheck, replay_exactly, steps
    from .logs.turns import Forfeit, Snapshot, Turn, follow_turns, read_turns
    from .logs.words import (
        DECISION_WORDS,
        END_WORDS,
        FAULT_WORDS,
        ending_words,
        forfeit_words,
        game_title,
        houses_words,
        listing,
        offer_words,
        seat_ending_words,
        storm_words,
        tie_break_words,
        turn_words,
    )
    from .logs.writer import encode_log
    from .options import MAX_ANSWER, closed_stretches, open_cells
    from .position import Position, opening
    from .replay import Replay
    from .ruleset import DIRECTIONS, Action, Card, Ruleset
    from .ruleset_reader import (
        built_in_ruleset,
        load_ruleset,
        read_ruleset,
        ruleset_from_json,
        ruleset_setting,
    )
    from .values import KINDS, Cell, Decision, House, IllegalMove, Preview, Result
    from .view import Observer
else:
    __getattr__, __dir__ = lazy_face(__name__)
