"""Configs, schedules, running a tournament and auditing one."""

from typing import TYPE_CHECKING

from windcity_arena.faces import lazy_face

if TYPE_CHECKING:
    from .as_played import Table, last_round_after, stage_tables, tables_after
    from .checksums import games_reached
    from .config import Config, parse_config, read_allow_builtin, read_config, table_sizes
    from .confinement import GuardedRunner, contest_isolation, hand_in_isolation, refuse_unconfined_hand_in
    from .entrant_copies import is_intact
    from .exposure import refuse_exposure, refuse_readable_place
    from .formats.base import Field, Format, Round, SettingError
    from .groups import competitors_of, count_games, references_of
    from .limits_reader import read_limits
    from .listed_bots import config_entrant, is_listed, lists_folder, refuse_configs_names
    from .marking import MarkingRun, class_runs, marking_terms, note_graded, note_shown, runs_in
    from .marking_plan import AllMarked, plan_run
    from .methods import format_of, refuse_unknown
    from .plan import RunPlan, checked_draft, make_plan, stored_terms
    from .plugins import organiser_plugins
    from .ranking import results_of
    from .reading import LogReferee, Progress, read_results, walk_logs
    from .resuming import changed_terms
    from .run_folder import defaults_in
    from .running import Spectator, run
    from .sampling import Sample, expected_seats, mean_by_bot, take_sample
    from .schedule import Fixture, Record, Schedule, deal_fixtures
    from .secret import (
        commit_to_secret,
        fresh_secret,
        mixed_seed,
        read_secret,
        seed_depends_on_entrants,
        write_secret,
    )
    from .striking import new_ruling
    from .terms import config_for_run, resolve_terms
else:
    __getattr__, __dir__ = lazy_face(__name__)
