"""The code for each version that a manifest names. A new folder takes the newest; none is ever removed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from windcity_arena.base import GameRecord, InputError, quote
from windcity_arena.results import (
    COMMITMENTS,
    GIVEN_TABLES,
    NEWEST_RATING,
    RATING_METHODS,
    TABLES,
    Methods,
    StoredStage,
)
from windcity_arena.tournament import seeds
from windcity_arena.tournament.formats import BUILT_IN
from windcity_arena.tournament.formats.base import Format
from windcity_arena.tournament.formats.given_tables import GivenTables
from windcity_arena.tournament.plugins import plugin_formats


@dataclass(frozen=True)
class Seeding:
    game_seed: Callable[[str, int, int, int], str]
    rotations: Callable[[int, str], list[list[int]]]
    draw: Callable[[Sequence[str], str], tuple[str, ...]]


@dataclass(frozen=True)
class Scoring:
    """What a forfeit is worth in tie-breaks and ranks. It never earns points."""

    counted: Callable[[GameRecord], GameRecord]
    """A game as the tallies take it."""
    absent_rank_last: bool
    """Whether the bots that forfeited every game share the last rank, whatever byes and draws gave them."""


def _without_autopilot_scores(game: GameRecord) -> GameRecord:
    if not any(game.faults):
        return game
    scores = tuple(0 if fault else score for score, fault in zip(game.scores, game.faults, strict=True))
    return replace(game, scores=scores)


SCHEDULES = {1: Seeding(seeds.game_seed, seeds.rotations, seeds.draw)}
SCORINGS = {1: Scoring(lambda game: game, False), 2: Scoring(_without_autopilot_scores, True)}


def newest_methods(pairing: int) -> Methods:
    return Methods(max(SCHEDULES), pairing, NEWEST_RATING, max(TABLES), max(SCORINGS), max(COMMITMENTS))


def refuse_unknown(methods: Methods) -> None:
    if not (
        methods.schedule in SCHEDULES
        and methods.rating in RATING_METHODS
        and methods.tables in TABLES
        and methods.scoring in SCORINGS
        and methods.commitment in COMMITMENTS
    ):
        raise InputError(f"The manifest names methods that this release lacks: {methods}. Upgrade it.")


def format_of(stage: StoredStage) -> type[Format]:
    if stage.format == GIVEN_TABLES:
        return GivenTables
    known = (BUILT_IN if stage.built_in else plugin_formats()).get(stage.format)
    format_ = known.at_version(stage.pairing) if known else None
    if format_ is None:
        raise InputError(
            f"The tournament's format is {quote(stage.format)}, version {stage.pairing}. "
            "Install or upgrade the package that has it."
        )
    return format_
