"""Bounds the bots' output on the ladder: one zip file for each batch, and a limit for each team."""

from collections import Counter, defaultdict
from pathlib import Path

from windcity_arena.base import MB
from windcity_arena.results import Results, drop_output, output_name, zip_output, zipped_sizes
from windcity_arena.season.batches import players_of
from windcity_arena.season.layout import batch_name
from windcity_arena.season.state import State
from windcity_arena.season.values import RunningBatch

OUTPUT_PER_TEAM = 32 * MB


class OutputKeeper:
    """Batches that release 1.1.0 played have loose files. Those are neither counted nor removed."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._sizes: dict[int, Counter[int]] = {}
        """By batch, oldest first, and then by player. It leaves out batches that have no output."""
        self._counted = 0

    def add(self, results: Results, state: State, batch: RunningBatch) -> None:
        """Zips a batch that has just been played. Then removes the oldest output of teams with too much."""
        player_of = {state.name_in(batch.number, player): player for player in players_of(batch)}
        owners = {
            output_name(game.slot, seat, suffix): player_of[bot]
            for game in results.games
            for seat, bot in enumerate(game.bots)
            for suffix in (".txt", ".json")
        }
        zip_output(results.folder, owners)
        for number in range(self._counted + 1, batch.number + 1):
            self._sizes[number] = zipped_sizes(self._folder / batch_name(number))
        self._counted = batch.number - 1  # this one is played again if the journal does not take it
        for number, players in self._surplus(state).items():
            drop_output(self._folder / batch_name(number), players)
            for player in players:
                del self._sizes[number][player]
        self._sizes = {number: sizes for number, sizes in self._sizes.items() if sizes}

    def _surplus(self, state: State) -> dict[int, set[int]]:
        """By batch, the players whose output there is past their team's bound, counted from the newest."""
        newer: Counter[str] = Counter()
        surplus = defaultdict(set)
        for number, sizes in reversed(self._sizes.items()):
            for player, size in sizes.items():
                team = state.version_of[player].team
                if newer[team] and newer[team] + size > OUTPUT_PER_TEAM:
                    surplus[number].add(player)
                newer[team] += size
        return surplus
