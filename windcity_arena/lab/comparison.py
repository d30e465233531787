"""What a comparison of two bots found."""

import math
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from windcity_arena.lab.estimate import Estimate
from windcity_arena.ratings import Verdict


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
class Comparison:
    """A difference is the first bot's points a game less the second's, from -1 to 1."""

    bots: list[str]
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
    breakdown: Breakdown | None
    """None for a plain sequential test, which reads no log."""
    folder: Path | None = None

    def as_dict(self) -> dict[str, Any]:
        """As `compare --json` prints it."""
        names = "verdict games deals difference interval confidence margin bots forfeits seed"
        data = {name: getattr(self, name) for name in names.split()}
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
