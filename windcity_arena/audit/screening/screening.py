"""Runs all the screens on a tournament, or on all the batches of a season."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations

from windcity_arena.audit.screening.collusion import Chance, Colluding, FavourLedger, chances
from windcity_arena.audit.screening.copies import Copies, CopyScreen, StoredEntry, public_bots
from windcity_arena.audit.screening.probes import Probe
from windcity_arena.base import Warn
from windcity_arena.execution import parallel_map
from windcity_arena.game import parse_log
from windcity_arena.referee import Isolation
from windcity_arena.results import Results
from windcity_arena.tournament import Progress

GAMES_A_PAIR = 300
"""A game is searched for favours only if some pair at its table has had fewer games searched than this."""
PROBES = 12


@dataclass
class Screening(Copies):
    colluding: list[Colluding] = field(default_factory=list)
    entries: int = 0
    games: int = 0
    """How many were searched for favours."""


def screen(
    parts: Iterable[Results],
    public: Sequence[str],
    isolation: Isolation | None,
    workers: int | None,
    warn: Warn,
    progress: Progress,
    present_name: Callable[[str], str] = str,
) -> Screening:
    """`public` names more bots whose code everyone was given. If `isolation` is None, no entry is run.

    `parts` is one tournament, or a season's, oldest first. Of a team's versions, the last that played is
    compared with the other teams'. `progress` first counts the games, and then the bots.
    """
    found, ledger, sample = Screening(), FavourLedger(), _Sample(present_name)
    with public_bots(public, isolation or "process", warn) as known:
        with closing(parallel_map(_chances_in, sample.read(parts), workers)) as games:
            for teams, points, taken in games:
                ledger.add(teams, points, taken)
                found.games += 1
                progress(sample.walked, sample.known)
        found.colluding = sorted(ledger.colluding(), key=lambda pair: -pair.z)
        found.entries = len(sample.entries)
        copies = CopyScreen(sample.entries, known, found)
        copies.compare_files()
        if isolation and sample.probes:
            copies.compare_answers(sample.probes, isolation, workers, warn, progress)
        elif isolation:
            found.unchecked.append("how the bots answer: there is no game without a forfeit to ask about")
    return found


@dataclass(frozen=True)
class _Game:
    teams: list[str]
    points: list[float]
    log: bytes
    source: str


def _chances_in(game: _Game) -> tuple[list[str], list[float], list[Chance]]:
    return game.teams, game.points, list(chances(parse_log(game.log, game.source)))


class _Sample:
    """Walks the parts once, so that a long season is never all in memory."""

    def __init__(self, present_name: Callable[[str], str]) -> None:
        self._name = cache(present_name)
        self.entries: dict[str, StoredEntry] = {}
        self.probes: list[Probe] = []
        self.walked = self.known = 0
        """Games looked at so far, and those in the parts that have been opened."""
        self._read: Counter[tuple[str, str]] = Counter()

    def read(self, parts: Iterable[Results]) -> Iterator[_Game]:
        """The games to look for favours in. It notes the entries and picks the probes on the way."""
        for results in parts:
            home = results.manifest.entrants_home(results.folder)
            for entrant in (each.with_known_options(home) for each in results.manifest.entrants):
                if entrant.has_files:
                    self.entries[self._name(entrant.name)] = StoredEntry(
                        results.folder, results.manifest, entrant
                    )
            self.known += len(results.games)
            spacing, next_probe = max(1, len(results.games) // PROBES), 0
            probes: list[Probe] = []
            for index, game in enumerate(results.games):
                self.walked += 1
                if index >= next_probe and not any(game.faults) and len(probes) < PROBES:
                    seat = len(probes) % len(game.bots)
                    probes.append(Probe(results.store.data(game.slot), str(results.log_path(game)), seat))
                    next_probe += spacing
                seated = list(map(self._name, game.bots))
                if len(seated) > 2 and not results.references and self._is_wanted(seated):
                    points = [game.points(seat) for seat in range(len(seated))]
                    yield _Game(seated, points, results.store.data(game.slot), str(results.log_path(game)))
            self.probes = [*probes, *self.probes][:PROBES]

    def _is_wanted(self, teams: list[str]) -> bool:
        pairs = [(min(pair), max(pair)) for pair in combinations(teams, 2)]
        wanted = any(self._read[pair] < GAMES_A_PAIR for pair in pairs)
        self._read.update(pairs * wanted)
        return wanted
