"""A private folder for each team of a season."""

from itertools import accumulate
from pathlib import Path

from humanize import ordinal

from windcity_arena.base import count
from windcity_arena.report import Team, add_games, write_feedback
from windcity_arena.results import inside
from windcity_arena.season.bookkeeper import Bookkeeper
from windcity_arena.season.layout import FINAL, batch_name
from windcity_arena.season.leaderboard import LadderRow, standings, version_rows
from windcity_arena.season.state import State
from windcity_arena.tournament import read_results

MOST_GAMES = 20_000
"""Of the ladder's. Batches are taken from the latest backwards, until they hold this many."""


def write_season_feedback(folder: Path, out: Path) -> dict[str, Path]:
    """Gives each team's folder. House bots get one too, as they do in a tournament."""
    state = Bookkeeper(folder).state()
    rows = {row["bot"]: row for row in standings(state)}
    teams = {name: _team(state, name, rows) for name in state.teams}
    later_games = accumulate((batch.games for batch in reversed(state.finished)), initial=0)
    first = state.batches + 1 - min(sum(games < MOST_GAMES for games in later_games), state.batches)
    for number in range(first, state.batches + 1):
        add_games(teams, read_results(inside(folder, batch_name(number))), f"batch-{number}")
    for team in teams.values() if first > 1 else ():
        team.remarks.append(f"The games and times here are those from batch {first:,} on.")
    if state.final == "finished":
        final = read_results(inside(folder, FINAL))
        add_games(teams, final, FINAL)
        for row in final.standings:
            teams[row["bot"]].figures["The final"] = f"{ordinal(row['rank'])} of {len(final.standings):,}"
    return write_feedback(out, state.settings.name, list(teams.values()))


def _team(state: State, name: str, rows: dict[str, LadderRow]) -> Team:
    team, row = state.teams[name], rows.get(name)
    remarks = [
        f"Version {each['version']} is rated {each['rating']} "
        f"({each['rating_low']} to {each['rating_high']}) after {count(each['games'], 'game')}."
        for each in version_rows(state, team)
        if each["games"] and not (row and each["current"])
    ]
    if team.struck is not None:
        return Team(name, "Disqualified", remarks=[f"The organiser's reason: {team.struck}", *remarks])
    if row is None:
        return Team(name, "Withdrawn", remarks=remarks)
    figures = {"Version": str(row["version"]), "Its games": f"{row['games']:,}"}
    if row["games"]:
        figures["Rating"] = f"{row['rating']} ({row['rating_low']} to {row['rating_high']})"
    standing = f"{ordinal(row['rank'])} of {len(rows):,} on the ladder"
    rule = "The ladder is ranked by the lower end of the rating's 95% interval."
    return Team(name, standing, figures, [rule, *remarks], row["rank"])
