"""All that a running server holds. Views reach it as `visit.contest`."""

from dataclasses import dataclass, field

from windcity_arena.season import Season
from windcity_arena.server.address import Address
from windcity_arena.server.folders import Folders
from windcity_arena.server.page_cache import PageCache
from windcity_arena.server.workers.checkers import Checkers
from windcity_arena.server.workers.ladder import Ladder


@dataclass
class Contest:
    season: Season
    folders: Folders
    address: Address
    is_address_given: bool
    """False if `address` is only where the server listens."""
    max_upload: int
    checkers: Checkers
    ladder: Ladder
    cache: PageCache = field(default_factory=PageCache)
