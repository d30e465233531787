"""A season's finished tournaments, for the commands that go through their games."""

from collections.abc import Iterator
from pathlib import Path

from windcity_arena.results import Results, inside
from windcity_arena.season.bookkeeper import Bookkeeper
from windcity_arena.season.layout import FINAL, batch_name
from windcity_arena.tournament import read_results


def results_folders(folder: Path) -> list[Path]:
    """The finished batches, oldest first, and then the final if that is finished."""
    state = Bookkeeper(folder).state()
    names = [batch_name(number) for number in range(1, state.batches + 1)] + [FINAL] * (
        state.final == "finished"
    )
    return [inside(folder, name) for name in names]


def season_results(folder: Path) -> Iterator[Results]:
    """Those of `results_folders`. In each, an entrant's name is its team's."""
    return map(read_results, results_folders(folder))
