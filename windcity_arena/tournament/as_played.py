"""The standings as they stood during a tournament. Rulings do not change these."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, takewhile
from typing import NamedTuple

from windcity_arena.results import Match, PlayedRound, Results, written
from windcity_arena.tournament.groups import Group, format_errors, make_groups
from windcity_arena.tournament.methods import SCORINGS


class Line(NamedTuple):
    rank: int
    bot: str
    figures: dict[str, str]
    """What orders the table, by title. The first counts most."""
    games: int
    is_through: bool


class Table(NamedTuple):
    """A group's standings after a round."""

    group: str
    lines: list[Line]
    tie_break: str | None
    """What decided at the cut, or else for first place, if the first figure did not."""


def tables_after(results: Results, numbers: Collection[int]) -> dict[int, list[Table]]:
    """For each of these rounds, a table for each group. It has the bots that were still in at its start."""
    tables = {}
    for stage, rounds in _stages(results):
        wanted = [played.number for played in rounds if played.number in numbers]
        groups = make_groups(results.manifest, stage, results.draws[stage]) if wanted else []
        still_in = set(results.draws[stage])
        for number, played in enumerate(rounds, 1):
            if not wanted or played.number > wanted[-1]:
                break
            _add_round(groups, played, number)
            if played.number in wanted:
                through = _through(results, played)
                tables[played.number] = [_table(each, still_in, through, len(groups)) for each in groups]
            still_in = set(played.through or still_in)
    return {number: [table for table in found if table.lines] for number, found in tables.items()}


def stage_tables(results: Results, stage: int) -> list[Table]:
    """Each group's table at the end of a stage, or so far, with all its bots."""
    groups = _replayed(results, stage, [played for played in results.rounds if played.stage == stage])
    through = {bot for group in results.stages[stage].groups for bot in group.through}
    return [_table(group, set(group.bots), through, len(groups)) for group in groups]


def last_round_after(results: Results, deals: int) -> tuple[list[Match], list[Table]]:
    """The matches of the last round after so many deals at each table, and the standings with them."""
    last, counted = results.rounds[-1], SCORINGS[results.manifest.methods.scoring].counted
    matches = [
        Match.of(table.bots, map(counted, takewhile(lambda game: game.slot.deal <= deals, table)))
        for table in results.games.matches
        if table.round == last.number
    ]
    earlier = [played for played in results.rounds[:-1] if played.stage == last.stage]
    groups = _replayed(results, last.stage, [*earlier, replace(last, matches=matches)])
    still_in = set((earlier and earlier[-1].through) or results.draws[last.stage])
    return matches, [_table(group, still_in, (), len(groups)) for group in groups]


def _stages(results: Results) -> Iterator[tuple[int, list[PlayedRound]]]:
    return ((stage, list(rounds)) for stage, rounds in groupby(results.rounds, lambda played: played.stage))


def _through(results: Results, played: PlayedRound) -> Collection[str]:
    """Who played on after a round: in its stage, or in the next."""
    if played is results.rounds[-1] and results.finished:
        return ()
    if played is not results.rounds[-1] and results.rounds[played.number].stage > played.stage:
        return set(results.draws[played.stage + 1])
    return set(played.through or ())


def _replayed(results: Results, stage: int, rounds: Iterable[PlayedRound]) -> list[Group]:
    groups = make_groups(results.manifest, stage, results.draws[stage])
    for number, played in enumerate(rounds, 1):
        _add_round(groups, played, number)
    return groups


def _add_round(groups: Sequence[Group], played: PlayedRound, number: int) -> None:
    """`number` counts from the start of the stage, as a group's tallies do."""
    group_of = {bot: group for group in groups for bot in group.bots}
    for match in played.matches:
        group = next((group_of[bot] for bot in match.bots if bot in group_of), groups[0])
        group.tallies.add(replace(match, round=number))
    for bot in played.byes:
        group_of.get(bot, groups[0]).tallies.add_bye(bot, number)


def _table(group: Group, shown: Collection[str], through: Collection[str], groups: int) -> Table:
    ranks, tallies = group.ranks(), group.tallies
    bots = sorted((bot for bot in ranks if bot in shown), key=lambda bot: (ranks[bot], bot not in through))
    with format_errors(group.terms.format):
        measures = [dict(group.format.measures(bot, tallies)) for bot in bots]
        # A plugin's format need not say what its merit is made of.
        own = [{} if any(measures) else {"merit": group.format.rank_figure(bot, tallies)} for bot in bots]
    if groups > 1:  # these compare bots of different groups
        for bot, each in zip(bots, measures, strict=True):
            each.setdefault("points per match", tallies[bot].points_per_match)
            each.setdefault("mean score", tallies[bot].mean_score)
    lines = [
        Line(ranks[bot], bot, merit | figures, tallies[bot].games, bot in through)
        for bot, merit, figures in zip(bots, own, written(measures), strict=True)
    ]
    return Table(group.name, lines, _tie_break(lines, group.format.field.seeded))


def _tie_break(lines: Sequence[Line], is_seeded: bool) -> str | None:
    cut = sum(line.is_through for line in lines)
    if len(lines) <= max(cut, 1):
        return None
    above, below = lines[max(cut, 1) - 1], lines[max(cut, 1)]
    if above.rank == below.rank:
        return None if not cut else "seeding" if is_seeded else "the draw"
    differing = [title for title, figure in above.figures.items() if figure != below.figures.get(title)]
    return differing[0] if differing and differing[0] != next(iter(above.figures)) else None
