"""The built-in tournament formats, registered as any plugin's are."""

from windcity_arena.sdk import hookimpl
from windcity_arena.tournament.formats.base import Format
from windcity_arena.tournament.formats.benchmark import Benchmark
from windcity_arena.tournament.formats.gauntlet import Gauntlet
from windcity_arena.tournament.formats.halving import Halving
from windcity_arena.tournament.formats.knockout import Knockout
from windcity_arena.tournament.formats.round_robin import RoundRobin
from windcity_arena.tournament.formats.swiss import Swiss

LATER_FORMATS: dict[str, type[Format]] = {"benchmark": Benchmark, "halving": Halving}
"""Added after the first release, so a plugin that already has one of these names keeps it."""


@hookimpl
def windcity_formats() -> dict[str, type[Format]]:
    return {"round-robin": RoundRobin, "swiss": Swiss, "gauntlet": Gauntlet, "knockout": Knockout}
