"""The slides of `show.html`, which takes a projector through a finished tournament, up to its winner."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from windcity_arena.base import count
from windcity_arena.game import listing, tie_break_words
from windcity_arena.report.progress import MAX_BRACKET_ROWS, games_in
from windcity_arena.results import Match, PlayedRound, Results
from windcity_arena.tournament import Table, competitors_of, format_of, last_round_after, tables_after

MAX_ROUNDS = 12
"""Of each stage."""
MAX_ROWS = 48
"""On one slide."""
_GROUPS_A_SLIDE, _MAX_GROUPS, _MATCHES_A_SLIDE, _MAX_NAMED = 4, 16, 16, 8
_MAX_GAMES_TO_REPLAY = 20_000


class Row(NamedTuple):
    bot: str | None
    """None while it is kept from the audience."""
    rank: int | None = None
    figure: str = ""
    share: float = 0
    """The length of its bar, from 0 to 1."""
    fate: str = ""
    """`through`, `out`, or empty."""


class Panel(NamedTuple):
    title: str
    rows: list[Row]
    note: str = ""


class Slide(NamedTuple):
    stage: str
    title: str
    note: str
    panels: list[Panel]


def read_slides(results: Results) -> list[Slide]:
    """All but the title and the winner. None of them has the result of the last round."""
    field = sorted(competitors_of(results.manifest), key=str.casefold)
    slides = [Slide("", "The field", "", [_panel("", [Row(bot) for bot in field], MAX_ROWS)])]
    rounds, last = _shown_rounds(results), results.rounds[-1]
    ranked = {played.number for played in rounds if played is not last and not _is_bracket(results, played)}
    tables = tables_after(results, ranked)
    for played in rounds:
        stage = _stage_name(results, played)
        if _is_bracket(results, played):
            note = f"{_names(played.sat_out)} sat this round out." if played.sat_out else ""
            slides += _slides(stage, played.title, note, _pairings(played), _MATCHES_A_SLIDE)
            if played is not last:
                panels = [_match(match, played) for match in played.matches]
                note = f"Points a game, after {count(games_in(played), 'game')}."
                slides += _slides(stage, played.title, note, panels, _MATCHES_A_SLIDE)
        elif played is not last:
            is_alone = sum(each.stage == played.stage for each in rounds) == 1
            title = "The standings" if is_alone else f"After round {played.number}"
            slides += _standings(stage, title, tables[played.number])
    return [*slides, *_last_round(results), *_countdown(results)]


def _shown_rounds(results: Results) -> list[PlayedRound]:
    shown = []
    for stage in range(len(results.draws)):
        rounds = [played for played in results.rounds if played.stage == stage]
        if rounds and _is_bracket(results, rounds[0]):
            rounds = [played for played in rounds if len(played.matches) <= MAX_BRACKET_ROWS]
        stride = -(-len(rounds) // MAX_ROUNDS) or 1
        shown += rounds[::-stride][::-1]
    return shown


def _last_round(results: Results) -> Iterator[Slide]:
    """How it stood after a quarter, a half and three quarters of its deals."""
    last = results.rounds[-1]
    deals = results.games.matches[-1].deals
    if games_in(last) > _MAX_GAMES_TO_REPLAY:
        return
    stage = _stage_name(results, last)
    title = last.title if last.name else "The last round" if last.number > 1 else "The standings"
    for done in sorted({max(deals * quarter // 4, 1) for quarter in (1, 2, 3)} - {deals}):
        matches, tables = last_round_after(results, done)
        so_far = f"After {done:,} of {deals:,} deals. "
        if _is_bracket(results, last):
            panels = [_match(match) for match in matches[:_MATCHES_A_SLIDE]]
            yield Slide(stage, title, f"{so_far}Points a game.", panels)
        else:
            yield from _standings(stage, title, tables, so_far)


def _countdown(results: Results) -> Iterator[Slide]:
    """The leaderboard without its first three, and then without its first two."""
    last = results.rounds[-1]
    if last.through is not None:  # earlier slides have shown the others being knocked out
        return
    finalists = set(results.draws[-1])
    standings = [row for row in results.standings if row["bot"] in finalists]
    measures = [results.ranking.measures.get(row["bot"], {}) for row in standings]
    rows = _with_bars(
        [Row(row["bot"], row["rank"], _first(each)) for row, each in zip(standings, measures, strict=True)]
    )
    for hidden in sorted({sum(row["rank"] <= rank for row in standings) for rank in (2, 3)}, reverse=True):
        if hidden < len(rows):
            shown = [Row(None, number) for number in range(1, hidden + 1)] + rows[hidden:]
            note = _by(measures[-1])
            yield Slide(_stage_name(results, last), "The result", note, [_panel("", shown, MAX_ROWS)])


def _standings(stage: str, title: str, tables: Sequence[Table], so_far: str = "") -> list[Slide]:
    panels, through = [], sum(line.is_through for table in tables for line in table.lines)
    for table in tables[:_MAX_GROUPS]:
        fates = {line.bot: "through" if line.is_through else "out" for line in table.lines if through}
        rows = [
            Row(line.bot, line.rank, _first(line.figures), 0, fates.get(line.bot, "")) for line in table.lines
        ]
        tie_break = table.tie_break if through else None
        note = f"The tie at the cut was {tie_break_words(tie_break)}." if tie_break else ""
        most = MAX_ROWS // min(len(tables), _GROUPS_A_SLIDE)
        panels.append(_panel(f"Group {table.group}" if table.group else "", _with_bars(rows), most, note))
    going = f" {through:,} {'goes' if through == 1 else 'go'} through." if through else ""
    return _slides(stage, title, so_far + _by(tables[0].lines[0].figures) + going, panels, _GROUPS_A_SLIDE)


def _pairings(played: PlayedRound) -> list[Panel]:
    return [Panel("", [Row(bot) for bot in match.bots]) for match in played.matches]


def _match(match: Match, played: PlayedRound | None = None) -> Panel:
    """Give `played` once the match is over."""
    rows = [
        Row(bot, None, f"{float(points):.2f}", float(points), _fate(bot, played.through if played else None))
        for bot, points in zip(match.bots, match.points, strict=True)
    ]
    tie_break = played.tie_breaks.get(match.table) if played else None
    return Panel("", rows, f"Level, and {tie_break_words(tie_break)}." if tie_break else "")


def _fate(bot: str, through: Collection[str] | None) -> str:
    return "" if through is None else "through" if bot in through else "out"


def _slides(stage: str, title: str, note: str, panels: list[Panel], most: int) -> list[Slide]:
    return [Slide(stage, title, note, panels[start : start + most]) for start in range(0, len(panels), most)]


def _panel(title: str, rows: list[Row], most: int, note: str = "") -> Panel:
    more = f"And {len(rows) - most:,} more. " if len(rows) > most else ""
    return Panel(title, rows[:most], (more + note).strip())


def _with_bars(rows: list[Row]) -> list[Row]:
    """The longest bar fills its row. There are none if a plugin's format gives figures that are words."""
    try:
        values = [float(row.figure) for row in rows]
    except ValueError:
        return rows
    return [row._replace(share=value / (max(values) or 1)) for row, value in zip(rows, values, strict=True)]


def _first(figures: Mapping[str, str]) -> str:
    return next(iter(figures.values()), "")


def _by(figures: Mapping[str, str]) -> str:
    return f"By {next(iter(figures))}." if figures else ""


def _names(bots: Sequence[str]) -> str:
    return listing(bots) if len(bots) <= _MAX_NAMED else count(len(bots), "bot")


def _is_bracket(results: Results, played: PlayedRound) -> bool:
    return format_of(results.manifest.stages[played.stage]).is_bracket


def _stage_name(results: Results, played: PlayedRound) -> str:
    return results.stages[played.stage].terms.name if results.stages else ""
