"""A season's ladder and a team's versions in the terminal."""

from pathlib import Path

from windcity_arena.base import count
from windcity_arena.cli.terminal.output import say, show_table
from windcity_arena.cli.terminal.standings import SHOWN, show_standings
from windcity_arena.results import REPORT, Results
from windcity_arena.season import (
    FINAL,
    LEADERBOARD,
    PROVISIONAL_WIDTH,
    State,
    VersionFigures,
    VersionRow,
    describe,
    last_finding,
    standings,
)

_FIGURES = ["Games", "Rating", "95% interval"]
_RANKS = (
    "The rank goes by the interval's lower end. A team has none until it has played.\n"
    "House bots are the organiser's yardsticks, and take no rank."
)
_PROVISIONAL = f"? marks a provisional rating, whose interval is wider than ±{PROVISIONAL_WIDTH // 2}."


def show_leaderboard(folder: Path, board: Results | State) -> None:
    if isinstance(board, Results):
        show_standings(board)
    else:
        show_ladder(folder, board)


def show_ladder(folder: Path, state: State) -> None:
    rows = standings(state)
    played = f"{count(state.games, 'game')} in {count(state.batches, 'batch', 'batches')}"
    say(f"\n{state.settings.name}: {played}", bold=True)
    cells = (
        [str(row["rank"] or ""), row["bot"], "house" if row["house"] else str(row["version"]), *_figures(row)]
        for row in rows[:SHOWN]
    )
    show_table(["Rank", "Team", "Version", *_FIGURES], cells, left=["Team"])
    if len(rows) > SHOWN:
        say(f"... and {len(rows) - SHOWN:,} more in {LEADERBOARD}")
    say(f"{_RANKS}\n{_PROVISIONAL}", dim=True)
    for version in state.field():
        if state.failure(version):
            say(describe(version, last_finding(folder, state, version)))
    if state.final == "finished":
        say(f"\nFinal  {folder / FINAL / 'leaderboard.md'}")
    if (site := folder / REPORT / "index.html").exists():
        say(f"\nSite   {site}")
    say(f"Head   {state.head}")


def show_versions(rows: list[VersionRow]) -> None:
    cells = (
        [
            f"{row['version']}{' (current)' * row['current']}",
            row["entered"][:16].replace("T", " "),
            (row["sha256"] or "")[:12],
            *_figures(row),
        ]
        for row in rows
    )
    show_table(["Version", "Entered (UTC)", "SHA-256", *_FIGURES], cells, left=["Version"])
    say(_PROVISIONAL, dim=True)


def _figures(row: VersionFigures) -> list[str]:
    if not row["games"]:
        return ["0", "new ", ""]
    mark = "?" if row["provisional"] else " "
    return [f"{row['games']:,}", f"{row['rating']}{mark}", f"{row['rating_low']} to {row['rating_high']}"]
