"""What a comparison of two bots found."""

import math
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from windcity_arena.lab.estimate import Estimate
from windcity_arena.ratings import Verdict
from windcity_arena.results import TimeSummary


@dataclass(frozen=True)
class Loss:
    """A game in which the first bot finished behind the second."""

    game: str
    seed: str
    """The game's own, as `windcity play --seed` takes it."""
    seats: tuple[int, ...]
    """For each seat, an index into the comparison's `bots`."""
    scores: tuple[int, int]
    """The first bot's and the second's."""
    fault: str | None
    log: str | None = None
    """Its path, if the games were kept."""


@dataclass(frozen=True)
class Breakdown:
    """How the games went. Each pair holds the first bot's figure and the second's."""

    elo: Estimate
    """From how often the first finished ahead of the second. It is infinite if one always did."""
    endings: dict[str, dict[str, int]]
    """For each way in which games ended: how often the first was `ahead`, `level` and `behind`."""
    turns: float
    money: dict[str, tuple[float, float]]
    """The mean of each item of the score, by the keys of `accounts.ITEMS`."""
    worst: list[Loss]


@dataclass(frozen=True)
class DecisionTime:
    """The CPU seconds that a bot took for a decision."""

    mean: float
    slowest: float

    @classmethod
    def of(cls, times: TimeSummary | None) -> "DecisionTime | None":
        return cls(times.cpu / times.decisions, times.slowest) if times and times.decisions else None


@dataclass(frozen=True)
class Comparison:
    """A difference is the first bot's points a game less the second's, from -1 to 1."""

    bots: list[str]
    """All at the table, the two that are compared first."""
    ruleset: str
    """Its name."""
    seed: str
    games: int
    deals: int
    verdict: Verdict
    margin: float
    difference: float
    interval: tuple[float, float]
    confidence: float
    corrected: bool
    """Whether `difference`, `interval` and the Elo figure have the luck of the cards taken out."""
    raw: Estimate
    """The difference without that correction."""
    forfeits: list[int]
    decision_times: list[DecisionTime | None] = field(compare=False)
    """The first bot's and the second's. None if it made no decision, or if its folder has no times."""
    breakdown: Breakdown | None
    """None for a plain sequential test, which reads no log."""
    folder: Path | None = None

    @property
    def table_size(self) -> int:
        return len(self.bots)

    def as_dict(self) -> dict[str, Any]:
        """As `compare --json` prints it."""
        names = (
            "verdict games deals difference interval confidence margin bots ruleset table_size forfeits seed"
        )
        data = {name: getattr(self, name) for name in names.split()}
        data["decision_times"] = [time and asdict(time) for time in self.decision_times]
        if self.breakdown is None:
            return data
        elo = [value if math.isfinite(value) else None for value in self.breakdown.elo]
        return {
            **data,
            "corrected": self.corrected,
            "raw": {"difference": self.raw.value, "interval": self.raw.interval},
            **asdict(self.breakdown),
            "elo": {"difference": elo[0], "interval": elo[1:]},
            "folder": self.folder and str(self.folder),
        }
