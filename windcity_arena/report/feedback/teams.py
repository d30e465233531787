"""What goes into each team's feedback. A season fills these from its batches."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from typing import NamedTuple, Self

from humanize import ordinal

from windcity_arena.base import GameRecord
from windcity_arena.game import game_title
from windcity_arena.results import GameStore, MatchGames, Results, Share, Standing, StoredLimits, TimeSummary

_SUMMED_TIMES = ("games", "decisions", "cpu", "idle")


class Source(NamedTuple):
    """A results folder that a team played in."""

    part: str
    """Its name within a season, such as `batch-12`, which goes into file names. Empty for a tournament."""
    store: GameStore
    limits: StoredLimits
    finished: bool


class TeamGame(NamedTuple):
    source: Source
    record: GameRecord
    seats: list[int]
    """The seats that the team played."""

    @property
    def id(self) -> str:
        return "-".join(filter(None, [self.source.part, self.record.slot.id]))

    @property
    def title(self) -> str:
        return ": ".join(filter(None, [self.source.part, game_title(self.record.slot)]))

    @property
    def forfeited(self) -> bool:
        return any(self.record.faults[seat] for seat in self.seats)


@dataclass
class Feedback:
    """What one team is told."""

    contest: str
    name: str
    standing: str
    """Such as `3rd of 12`."""
    figures: dict[str, str] = field(default_factory=dict)
    """Each figure as text, by its heading."""
    remarks: list[str] = field(default_factory=list)
    """Sentences, such as what decides the rank."""
    rank: int | None = None
    times: TimeSummary | None = None
    tables: list[tuple[Source, MatchGames]] = field(default_factory=list)
    grade: float | None = None
    report: str = ""
    """Of the check that refused its hand-in."""
    former_names: tuple[str, ...] = ()
    """Under which it played earlier games of a season."""

    @classmethod
    def of_struck(cls, contest: str, name: str, why: str, remarks: Iterable[str] = ()) -> Self:
        return cls(contest, name, "Disqualified", remarks=[f"The organiser's reason: {why}", *remarks])

    def games(self) -> Iterator[TeamGame]:
        names = (self.name, *self.former_names)
        for source, table in self.tables:
            for game in table:
                yield TeamGame(source, game, [seat for seat, bot in enumerate(game.bots) if bot in names])


def add_games(teams: Mapping[str, Feedback], results: Results, part: str = "") -> None:
    """Gives each team, by the name that it played under, its games and times in `results`."""
    source = Source(part, results.store, results.manifest.config.limits, results.finished)
    for table in results.games.matches:
        for bot in dict.fromkeys(table.bots):
            if bot in teams:
                teams[bot].tables.append((source, table))
    for bot, times in results.times().items():
        if bot in teams:
            teams[bot].times = _together(teams[bot].times or TimeSummary(), times)


def tournament_feedback(results: Results) -> list[Feedback]:
    """For every entrant, disqualified ones too, but not for a benchmark's references."""
    describe = _marked_team if results.references and not results.stages else _ranked_team
    teams = {row["bot"]: describe(results, row) for row in results.standings}
    for bot, why in results.struck.items():
        teams[bot] = Feedback.of_struck(results.name, bot, why)
    for mark in results.marks:
        share = Share(mark["points"], mark["low"], mark["high"])
        teams[mark["bot"]].figures[f"Points against {mark['reference']}"] = str(share)
    add_games(teams, results)
    return list(teams.values())


def _marked_team(results: Results, row: Standing) -> Feedback:
    """Nothing in it depends on the classmates, so it has no rank and no rating."""
    mark, so_far = results.mark_of.get(row["bot"]), "" if results.finished else " so far"
    standing = f"Mark {mark.points:.3f}{so_far}" if mark else "No mark yet"
    remark = "The mark is its share of the points against the reference bots, with a 95% interval."
    figures = {"Mark": str(mark)} if mark else {}
    return Feedback(results.name, row["bot"], standing, figures | _counts(row), [remark])


def _counts(row: Standing) -> dict[str, str]:
    return {
        "Wins": f"{row['wins']:,} of {row['games']:,}",
        "Mean score": f"{row['mean_score']:.1f}",
        "Forfeits": f"{row['forfeits']:,}",
    }


def _ranked_team(results: Results, row: Standing) -> Feedback:
    ranking = results.ranking
    figures = {ranking.title: ranking.figures[row["bot"]]} if ranking.title else {}
    figures |= {
        "Points": f"{row['points']:.3f}",
        "Rating": f"{row['rating']:.0f} ({row['rating_low']:.0f} to {row['rating_high']:.0f})",
        **_counts(row),
    }
    standing = f"{ordinal(row['rank'])} of {len(results.standings):,}{'' if results.finished else ' so far'}"
    return Feedback(results.name, row["bot"], standing, figures, [ranking.rule], row["rank"])


def _together(one: TimeSummary, other: TimeSummary) -> TimeSummary:
    pairs = {each.name: (getattr(one, each.name), getattr(other, each.name)) for each in fields(TimeSummary)}
    return TimeSummary(
        **{name: sum(pair) if name in _SUMMED_TIMES else max(pair) for name, pair in pairs.items()}
    )
