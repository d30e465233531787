"""What `leaderboard`, `report` and `strike` do with a season's folder, and its tables in the terminal."""

from pathlib import Path

import click

from windcity_arena.base import ArenaError, count
from windcity_arena.cli.common import as_bad_input
from windcity_arena.cli.terminal.output import say, show_table, warn
from windcity_arena.cli.terminal.standings import SHOWN
from windcity_arena.results import REPORT
from windcity_arena.season import (
    FINAL,
    LEADERBOARD,
    PROVISIONAL_WIDTH,
    Season,
    State,
    VersionFigures,
    VersionRow,
    leaderboard_json,
    standings,
)

_FIGURES = ["Games", "Rating", "95% interval"]
_PROVISIONAL = f"? marks a provisional rating, whose interval is wider than ±{PROVISIONAL_WIDTH // 2}."


def open_season(folder: Path) -> Season:
    return Season(folder, warn)


def leaderboard(folder: Path, as_json: bool) -> None:
    with as_bad_input():
        season = open_season(folder)
        try:
            season.write_leaderboard()
        except ArenaError as error:
            warn(f"{LEADERBOARD} was not written. {error}")
        state = season.state()
    if as_json:
        click.echo(leaderboard_json(state), nl=False)
    else:
        show_ladder(folder, state)


def report(folder: Path, bot_output: bool) -> None:
    if bot_output:
        warn("A season's site never shows what bots printed. `windcity feedback` gives each team its own.")
    with as_bad_input():
        open_season(folder).update_site(afresh=True)
    say(f"Open {folder / REPORT / 'index.html'}")


def strike(folder: Path, team: str, why: str, undo: bool) -> None:
    with as_bad_input():
        season = open_season(folder)
        season.strike(team, why, undo)
        season.update_site()
        state = season.state()
    show_ladder(folder, state)
    say(f"\n{state.rulings[-1].team} is {'reinstated' if undo else 'struck'}: {state.rulings[-1].why}")


def show_ladder(folder: Path, state: State) -> None:
    rows = standings(state)
    played = f"{count(state.games, 'game')} in {count(state.batches, 'batch', 'batches')}"
    say(f"\n{state.settings.name}: {played}", bold=True)
    cells = (
        [str(row["rank"]), row["bot"], "house" if row["house"] else str(row["version"]), *_figures(row)]
        for row in rows[:SHOWN]
    )
    show_table(["Rank", "Team", "Version", *_FIGURES], cells, left=["Team"])
    if len(rows) > SHOWN:
        say(f"... and {len(rows) - SHOWN:,} more in {LEADERBOARD}")
    say(f"The rank goes by the interval's lower end.\n{_PROVISIONAL}", dim=True)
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
