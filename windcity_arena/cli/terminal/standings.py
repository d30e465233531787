"""The leaderboard in the terminal."""

from collections import Counter

from rich.text import Text

from windcity_arena.cli.terminal.output import console, say, show_table
from windcity_arena.inputs.text import count, printable
from windcity_arena.results.layout import OUTPUT, output_name
from windcity_arena.results.model import Results
from windcity_arena.results.tables import LEGEND, cells

SHOWN = 100


def show_standings(results: Results) -> None:
    rows = [cells(standing) for standing in results.standings[:SHOWN]]
    spared = set() if console().width >= 102 else {"Wins", "Score", "Buchholz"}
    if not any(standing["byes"] for standing in results.standings):
        spared.add("Byes")
    titles = [title for title in rows[0] if title not in spared]
    say(f"\n{results.name}", bold=True)
    show_table(titles, ([_styled(title, row) for title in titles] for row in rows), left=["Bot"])
    if len(results.standings) > SHOWN:
        say(f"... and {len(results.standings) - SHOWN:,} more in leaderboard.md")
    say(LEGEND.replace(". ", ".\n"), dim=True)
    _show_forfeits(results)


def _styled(title: str, row: dict[str, str]) -> Text:
    style = "red" if title == "Forfeits" and row[title] != "0" else "bold" if row["Rank"] == "1" else ""
    return Text(printable(row[title]), style)


def _show_forfeits(results: Results) -> None:
    reasons: dict[str, Counter[str]] = {}
    first: dict[str, str] = {}
    for game in results.games:
        for seat, fault in enumerate(game.faults):
            if fault:
                reasons.setdefault(game.bots[seat], Counter())[fault] += 1
                first.setdefault(game.bots[seat], output_name(game.slot, seat))
    for bot in sorted(reasons)[:SHOWN]:
        kinds = ", ".join(f"{number} {reason}" for reason, number in sorted(reasons[bot].items()))
        place = results.folder / (first[bot] if (results.folder / first[bot]).exists() else OUTPUT)
        where = f"; see {place}" if place.exists() else ""
        say(f"{bot} forfeited {count(reasons[bot].total(), 'game')} ({kinds}){where}", fg="red")
