"""From a schedule that has been walked, and the organiser's rulings, to the `Results`."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from windcity_arena.results import (
    Manifest,
    Match,
    MatchGames,
    PlayedGroup,
    PlayedStage,
    Ranking,
    Results,
    Ruling,
    Tallies,
    places,
    rate,
    standings,
    struck_by,
    without,
    written,
)
from windcity_arena.tournament.formats.base import Format
from windcity_arena.tournament.groups import Group, Merit, format_errors, references_of
from windcity_arena.tournament.schedule import GroupRound, Schedule

if TYPE_CHECKING:
    from windcity_arena.ratings import Ratings
    from windcity_arena.results import Mark, Share

_STAGED_RULE = "Ranked by the stage reached, then the place in it. Between groups, points per match decide."


def results_of(
    schedule: Schedule,
    folder: Path,
    manifest: Manifest,
    rulings: Sequence[Ruling] = (),
    finished: bool = True,
) -> Results:
    struck = struck_by(rulings)
    games = schedule.games()
    rated = [bot for bot in manifest.bots if bot not in struck]
    counted = without(struck, games) if struck else games
    ratings = rate(rated, counted, manifest.methods.rating, manifest.config.same_deals)
    stages = [[_Ranked(schedule, group, struck) for group in groups] for groups in schedule.stages]
    played = [
        PlayedStage(groups[0].group.terms, [each.played(ratings) for each in groups]) for groups in stages
    ]
    if manifest.config.stages:
        ranks, ranking = _across_stages(stages)
        rows = standings(ranks, _totals(manifest, stages), ratings, figures=ranking.figures)
    else:
        rows, ranking = played[0].groups[0].standings, played[0].groups[0].ranking
    marks, mark_of = _marks(schedule, struck)
    is_marked = not manifest.config.stages and all(row["bot"] in mark_of for row in rows)
    for row in rows if is_marked and manifest.methods.tables >= 3 else ():
        row["mark"], row["mark_low"], row["mark_high"] = mark_of[row["bot"]]
    return Results(
        folder=folder,
        manifest=manifest,
        standings=rows,
        rounds=schedule.rounds,
        games=games,
        ratings=ratings,
        finished=finished,
        ranking=ranking,
        stages=played if manifest.config.stages else [],
        rulings=list(rulings),
        marks=marks,
        mark_of=mark_of,
        references=references_of(manifest),
        draws=schedule.draws,
    )


class _Ranked:
    """A group's tallies and ranks, after any rulings on its bots."""

    def __init__(self, schedule: Schedule, group: Group, struck: Collection[str]) -> None:
        self.group = group
        self._shows_figures = schedule.manifest.methods.tables > 1
        ruled = _ruled_tallies(schedule, group, struck) if any(bot in struck for bot in group.bots) else None
        self.tallies = group.tallies if ruled is None else ruled
        self.ranks = group.ranks(ruled, struck)
        with format_errors(group.terms.format):
            self.measures = {bot: group.format.measures(bot, self.tallies) for bot in self.ranks}

    def played(self, ratings: "Ratings") -> PlayedGroup:
        group, ranking = self.group, self._ranking()
        figures = ranking.figures if self._shows_figures else None
        rows = standings(self.ranks, self.tallies, ratings, group.format.buchholz, figures)
        return PlayedGroup(group.name, group.bots, rows, ranking, tuple(group.through), group.tie_break())

    def _ranking(self) -> Ranking:
        format_ = self.group.format
        is_plain = type(format_).merit is Format.merit
        by = format_.ranks_by or ("points, then mean score" if is_plain else "the format's own measure")
        rule = f"Ranked by {by}."
        if any(map(self.group.is_absent, self.ranks)):
            rule += " A bot that forfeited every game ranks last."
        title = format_.rank_column or (None if format_.ranks_by or is_plain else "Merit")
        with format_errors(self.group.terms.format):
            figures = {bot: format_.rank_figure(bot, self.tallies) for bot in self.ranks} if title else {}
        return Ranking(rule, title, figures, _written(self.ranks, self.measures))


def _written(
    ranks: Mapping[str, int], measures: Mapping[str, Mapping[str, Fraction]]
) -> dict[str, dict[str, str]]:
    return dict(zip(ranks, written([measures[bot] for bot in ranks]), strict=True))


def _ruled_tallies(schedule: Schedule, group: Group, struck: Collection[str]) -> Tallies:
    """The pairings stay as played. The struck bots leave their tables, where the others are placed anew."""
    tallies = Tallies.of(group.tallies)
    for part in schedule.parts:
        if part.group is group:
            _add_ruled_round(schedule, part, tallies, struck)
    return tallies


def _add_ruled_round(schedule: Schedule, part: GroupRound, tallies: Tallies, struck: Collection[str]) -> None:
    for table, match in zip((table for table in part.tables if table.played), part.matches, strict=True):
        left = [bot for bot in match.bots if bot not in struck]
        if len(left) > 1:
            if len(left) < len(match.bots):
                match = Match.of(left, map(schedule.scoring.counted, without(struck, table)))
            tallies.add(replace(match, round=part.number))
        elif left and part.group.format.walkovers:
            tallies.add(Match.walkover(part.number, table.table, left[0]))
        elif left:
            tallies[left[0]].last_round = part.number
    for bot in part.byes:
        if bot not in struck:
            tallies.add_bye(bot, part.number)


def _across_stages(stages: Sequence[Sequence[_Ranked]]) -> tuple[Mapping[str, int], Ranking]:
    merits: dict[str, Merit] = {}
    figures: dict[str, str] = {}
    measures: dict[str, Mapping[str, Fraction]] = {}
    absent: set[str] = set()
    for number, groups in enumerate(stages):
        for ranked in groups:
            group = ranked.group
            for bot, place in ranked.ranks.items():
                tally = ranked.tallies[bot]
                between = {"points per match": tally.points_per_match, "mean score": tally.mean_score}
                merits[bot] = (number, -place, *(between.values() if len(groups) > 1 else ()))
                measures[bot] = between if len(groups) > 1 else ranked.measures[bot]
                where = f" in group {group.name}" if group.name else ""
                figures[bot] = f"{group.terms.name}: place {place}{where}"
                if group.is_absent(bot) and (number == 0 or bot in absent):
                    absent.add(bot)
                else:
                    absent.discard(bot)
    rule = _STAGED_RULE + " A bot that forfeited every game ranks last." * bool(absent)
    ranks = places(merits | dict.fromkeys(absent, (-1,)))
    return ranks, Ranking(rule, "Reached", figures, _written(ranks, measures))


def _totals(manifest: Manifest, stages: Sequence[Sequence[_Ranked]]) -> Tallies:
    totals = Tallies.of(manifest.bots)
    for ranked in (ranked for groups in stages for ranked in groups):
        for bot, tally in ranked.tallies.items():
            total = totals[bot]
            for name in ("points", "games", "wins", "forfeits", "total_score", "byes", "matches"):
                setattr(total, name, getattr(total, name) + getattr(tally, name))
    return totals


def _marks(schedule: Schedule, struck: Collection[str]) -> "tuple[list[Mark], dict[str, Share]]":
    """A benchmark's rows for each entrant and reference, and each entrant's mark."""
    references = references_of(schedule.manifest)
    if not references:
        return [], {}
    from windcity_arena.results import mark, share_of

    matches: dict[tuple[str, str], list[MatchGames]] = {}
    by_bot: dict[str, list[MatchGames]] = {}
    for part in schedule.parts:
        for table in part.tables if part.group is schedule.stages[0][0] else ():
            bot, reference, *others = sorted(set(table.bots), key=references.__contains__)
            if table.played and not others and bot not in (*references, *struck) and reference in references:
                matches.setdefault((bot, reference), []).append(table)
                by_bot.setdefault(bot, []).append(table)
    rows = [mark(*pair, chain.from_iterable(tables)) for pair, tables in matches.items()]
    return rows, {bot: share_of(bot, chain.from_iterable(tables)) for bot, tables in by_bot.items()}
