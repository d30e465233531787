"""The built-in tournament formats, offered through the hook that any plugin's are."""

from windcity_arena.sdk import hookimpl
from windcity_arena.tournament.formats.base import Format
from windcity_arena.tournament.formats.benchmark import Benchmark
from windcity_arena.tournament.formats.gauntlet import Gauntlet
from windcity_arena.tournament.formats.halving import Halving
from windcity_arena.tournament.formats.knockout import Knockout
from windcity_arena.tournament.formats.round_robin import RoundRobin
from windcity_arena.tournament.formats.swiss import Swiss

BUILT_IN: dict[str, type[Format]] = {
    "round-robin": RoundRobin,
    "swiss": Swiss,
    "gauntlet": Gauntlet,
    "knockout": Knockout,
    "halving": Halving,
    "benchmark": Benchmark,
}
DEFAULT_FORMAT = "round-robin"


@hookimpl
def windcity_formats() -> dict[str, type[Format]]:
    return BUILT_IN
