"""The leaderboard in the terminal, with what led to it."""

from collections import Counter
from collections.abc import Sequence

from rich.text import Text

from windcity_arena.base import Slot, count, name_list, printable, shorten
from windcity_arena.cli.terminal.drawing import tell
from windcity_arena.cli.terminal.output import console, say, show_table
from windcity_arena.game import tie_break_words
from windcity_arena.report import Phase, bot_labels, option_words, read_phases
from windcity_arena.results import LEGEND, OUTPUT, PlayedRound, Ranking, Results, Standing, cells, output_name
from windcity_arena.tournament import Table

SHOWN = 100
_MOST_LISTED = 16
# What a narrow terminal leaves out, in this order. Whatever decides the rank goes last.
_SPARABLE = ("Wins", "Best", "Games", "95% interval", "Score", "Rating")


def show_standings(results: Results) -> None:
    for phase in read_phases(results):
        _show_phase(results, phase)
    say(f"\n{results.name}", bold=True)
    if results.standings:  # a benchmark's only entrant may be struck
        _show_rows(results, results.standings[:SHOWN], results.ranking)
    if len(results.standings) > SHOWN:
        say(f"... and {len(results.standings) - SHOWN:,} more in leaderboard.md")
    tell(results.played_under)
    tell(results.ranking.rule)
    say(LEGEND.replace(". ", ".\n"), dim=True)
    _show_options(results)
    _show_marks(results)
    for bot, why in results.struck.items():
        say(f"{bot} is disqualified: {why}", fg="red")
    _show_forfeits(results)


def _show_rows(results: Results, standings: Sequence[Standing], ranking: Ranking) -> None:
    labels, rows = bot_labels(results), []
    for standing in standings:
        bot = standing["bot"]
        ranked = standing | {"ranked_by": ranking.figures[bot]} if ranking.title else standing
        row = cells(ranked, ranking.title or "") | {"Byes": str(standing["byes"])}
        rows.append(row | {"Bot": f"{bot} ({labels[bot]})" if bot in labels else bot})
    titles = [title for title in rows[0] if title != "Byes" or any(each["byes"] for each in standings)]
    widths = {title: 2 + max(len(title), *(len(row[title]) for row in rows)) for title in titles}
    widths["Bot"] = min(widths["Bot"], 24)  # a longer name is folded
    for title in _SPARABLE:
        if sum(map(widths.__getitem__, titles)) > console().width:
            titles.remove(title)
    show_table(titles, ([_styled(title, row) for title in titles] for row in rows), left=["Bot"])


def _styled(title: str, row: dict[str, str]) -> Text:
    style = "red" if title == "Forfeits" and row[title] != "0" else "bold" if row["Rank"] == "1" else ""
    return Text(printable(row[title]), style)


def _show_phase(results: Results, phase: Phase) -> None:
    if phase.stage:
        say(f"\n{phase.stage.terms.name} ({phase.stage.terms.format})", bold=True)
        for table in phase.tables[:_MOST_LISTED]:
            tell(_table_words(results, table))
    elif phase.bracket or phase.cuts:
        say()
    for played in phase.bracket.rounds if phase.bracket else ():
        _show_knockout_round(results, played)
    for cut in phase.cuts[-_MOST_LISTED:]:
        tables = " ".join(_table_words(results, table) for table in cut.tables[:_MOST_LISTED])
        tell(f"{cut.played.title} ({count(cut.games, 'game')}). {tables}")


def _table_words(results: Results, table: Table) -> str:
    names = [_labelled(results, line.bot) for line in table.lines]
    words = f"{f'Group {table.group}' if table.group else 'In order'}: {_names(names)}."
    if through := [line.bot for line in table.lines if line.is_through]:
        words += f" Through: {_names(through)}."
    return words + (f" The tie was {tie_break_words(table.tie_break)}." if table.tie_break else "")


def _labelled(results: Results, bot: str) -> str:
    return f"{bot} (disqualified later)" if bot in results.struck else bot


def _show_knockout_round(results: Results, played: PlayedRound) -> None:
    say(played.title)
    for match in played.matches[:_MOST_LISTED]:
        through = [bot in (played.through or ()) for bot in match.bots]
        seats = sorted(zip(through, match.points, match.bots, strict=True), reverse=True)
        table = ", ".join(
            f"{_labelled(results, bot)} {float(points):.2f}{' (through)' * (won and played.name != 'final')}"
            for won, points, bot in seats
        )
        tie_break = played.tie_breaks.get(match.table)
        tell(f"  {table}{f'; {tie_break_words(tie_break)}' if tie_break else ''}")
    if len(played.matches) > _MOST_LISTED:
        say(f"  ... and {count(len(played.matches) - _MOST_LISTED, 'more table')}")
    if played.sat_out:
        tell(f"  Sat out, and went through: {_names(played.sat_out)}")


def _names(bots: Sequence[str]) -> str:
    rest = len(bots) - _MOST_LISTED
    return name_list(bots[:_MOST_LISTED]) + (f" and {rest:,} more" if rest > 0 else "")


def _show_options(results: Results) -> None:
    for entrant in [entrant for entrant in results.manifest.entrants if entrant.options][:_MOST_LISTED]:
        say(f"{entrant.name} plays with {shorten(option_words(entrant.options))}", dim=True)


def _show_marks(results: Results) -> None:
    if not results.marks:
        return
    marks = {
        (mark["bot"], mark["reference"]): f"{mark['points']:.3f} ({mark['low']:.2f} to {mark['high']:.2f})"
        for mark in results.marks
    }
    say("\nPoints a game against each reference, with a 95% interval", bold=True)
    bots = [row["bot"] for row in results.standings[:SHOWN]]
    rows = ([bot, *(marks.get((bot, reference), "") for reference in results.references)] for bot in bots)
    show_table(["Bot", *results.references], rows, left=["Bot"])


def _show_forfeits(results: Results) -> None:
    reasons: dict[str, Counter[str]] = {}
    first: dict[str, tuple[Slot, int]] = {}
    if any(any(match.forfeits) for played in results.rounds for match in played.matches):
        for game in results.games:
            for seat, fault in enumerate(game.faults):
                if fault:
                    reasons.setdefault(game.bots[seat], Counter())[fault] += 1
                    first.setdefault(game.bots[seat], (game.slot, seat))
    for bot in sorted(reasons)[:SHOWN]:
        kinds = ", ".join(f"{number} {reason}" for reason, number in sorted(reasons[bot].items()))
        file = results.folder / output_name(*first[bot])
        place = file if file.exists() else results.folder / OUTPUT
        where = f"; see {place}" if place.exists() else ""
        say(f"{bot} forfeited {count(reasons[bot].total(), 'game')} ({kinds}){where}", fg="red")
    if len(reasons) > SHOWN:
        say(f"... and {count(len(reasons) - SHOWN, 'more bot')} forfeited; games.csv has them all", fg="red")
