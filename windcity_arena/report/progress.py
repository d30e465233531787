"""Who went through: a tournament's stages, its knockout brackets and its rounds of elimination."""

from dataclasses import dataclass, field
from typing import NamedTuple

from windcity_arena.results import Match, PlayedRound, PlayedStage, Results
from windcity_arena.tournament import Table, format_of, stage_tables, tables_after

MAX_BRACKET_ROWS = 32
MAX_CUTS = 20


@dataclass(eq=False)
class BracketNode:
    """A match, or a bot that sat its round out, with what its bots came from in the round before."""

    played: PlayedRound
    match: Match | None
    bots: tuple[str, ...]
    earlier: list["BracketNode"] = field(default_factory=list)


class Bracket(NamedTuple):
    rounds: list[PlayedRound]
    """The last ones, as many as fit."""
    ends: list[BracketNode]
    """The final, or else what has been played of the latest round."""


class Cut(NamedTuple):
    """A round after which some bots were out."""

    played: PlayedRound
    games: int
    tables: list[Table]


class Phase(NamedTuple):
    """A stage, or a whole tournament that has none."""

    stage: PlayedStage | None
    rounds: list[PlayedRound]
    bracket: Bracket | None
    cuts: list[Cut]
    """The last `MAX_CUTS`."""
    tables: list[Table]
    """A stage's groups as they were played, unless it is a bracket."""
    seeding: tuple[str, ...]
    """Empty in the first stage, whose order is drawn."""


def read_phases(results: Results) -> list[Phase]:
    phases = []
    stages: list[PlayedStage | None] = [*results.stages] or [None]
    for number, stage in enumerate(stages):
        rounds = [played for played in results.rounds if played.stage == number]
        seeding = results.draws[number] if number else ()
        if format_of(results.manifest.stages[number]).is_bracket:
            phases.append(Phase(stage, rounds, _bracket(rounds), [], [], seeding))
        else:
            tables = stage_tables(results, number) if stage else []
            phases.append(Phase(stage, rounds, None, _cuts(results, rounds), tables, seeding))
    return phases


def _bracket(rounds: list[PlayedRound]) -> Bracket | None:
    fitting = [each for each in rounds if 0 < len(each.matches) + len(each.sat_out) <= MAX_BRACKET_ROWS]
    latest: dict[str, BracketNode] = {}
    ends: list[BracketNode] = []
    for played in fitting:
        ends = [BracketNode(played, match, match.bots) for match in played.matches]
        ends += [BracketNode(played, None, (bot,)) for bot in played.sat_out]
        for node in ends:
            node.earlier = list(dict.fromkeys(latest[bot] for bot in node.bots if bot in latest))
        latest = {bot: node for node in ends for bot in node.bots}
    # While a round is unfinished, the bracket is drawn up to the round before it.
    if len(fitting) > 1 and fitting[-1].through is None:
        return _bracket(fitting[:-1])
    return Bracket(fitting, ends) if ends else None


def _cuts(results: Results, rounds: list[PlayedRound]) -> list[Cut]:
    cutting = [played for played in rounds if played.through is not None][-MAX_CUTS:]
    tables = tables_after(results, {played.number for played in cutting})
    return [Cut(played, games_in(played), tables[played.number]) for played in cutting]


def games_in(played: PlayedRound) -> int:
    return sum(sum(match.games) // len(match.bots) for match in played.matches)
