"""The results folder: logs on disk, the manifest, standings and ratings."""

from typing import TYPE_CHECKING

from windcity_arena.faces import lazy_face

if TYPE_CHECKING:
    from .agreement import agreed_standings
    from .commitment import COMMITMENTS, canonical_hash, commit
    from .game_list import GameList, MatchGames
    from .game_store import GameStore, MissingLog, is_log, open_store, read_log
    from .layout import (
        ENTRANTS,
        GAMES,
        MANIFEST,
        OUTPUT,
        REPORT,
        RULINGS,
        SCRATCH,
        SEED,
        close_private_parts,
        files_under,
        inside,
        log_name,
        make_private,
        open_logs,
        output_name,
        publishing,
    )
    from .leaderboard import Ranking, Standing, lead, places, standings, written
    from .manifest import (
        GIVEN_TABLES,
        MANIFEST_FORMAT,
        MAX_BOTS,
        MAX_GAMES,
        MAX_STAGES,
        Manifest,
        Methods,
        Setting,
        StoredConfig,
        StoredEntrant,
        StoredLimits,
        StoredStage,
        read_manifest,
    )
    from .marks import Mark, Share, mark, share_of
    from .model import PlayedGroup, PlayedRound, PlayedStage, Results
    from .output import OUTPUT_PER_BOT, PRINTED_PER_BOT, OutputWriter, read_details
    from .output_zip import drop_output, read_output_file, zip_output, zipped_sizes
    from .packs import GAMES_PER_PACK, SUFFIX, encode_pack, read_pack
    from .rating import NEWEST_RATING, RATING_METHODS, rate
    from .rulings import MAX_REASON, Ruling, read_rulings, struck_by, without, write_rulings
    from .tables import (
        LEADERBOARD_JSON,
        LEGEND,
        MARKS,
        TABLES,
        cells,
        csv_rows,
        leaderboard_json,
        render_tables,
    )
    from .tally import Match, Tallies, Tally
    from .times import TimeSummary, summarise_times
else:
    __getattr__, __dir__ = lazy_face(__name__)
