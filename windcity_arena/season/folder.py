"""A season's answers to the commands that also take a tournament: `verify`, `strike`, `export` and so on."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING

from humanize import ordinal

from windcity_arena.audit import Audit, Folder, LargeFile, Struck
from windcity_arena.base import ArenaError, count
from windcity_arena.report import Feedback, add_games
from windcity_arena.results import ENTRANTS, REPORT, inside
from windcity_arena.season.audit import audit_season
from windcity_arena.season.export import exported_files
from windcity_arena.season.final import follow_rulings
from windcity_arena.season.layout import BATCHES, FINAL, HELD, LEADERBOARD, QUEUE, batch_name
from windcity_arena.season.leaderboard import LadderRow, leaderboard_json, standings, version_rows
from windcity_arena.season.state import State
from windcity_arena.tournament import Progress, read_results

if TYPE_CHECKING:
    from windcity_arena.season.season import Season

MOST_GAMES = 20_000
"""Feedback covers the latest batches: as many as it takes to hold this many games."""


class SeasonFolder(Folder[State]):
    subfolders = (REPORT, ENTRANTS, BATCHES, FINAL, HELD, QUEUE)

    def __init__(self, season: "Season", workers: int | None = None) -> None:
        super().__init__(season.folder, season.warn, workers)
        self._season = season

    def parts(self) -> list[Path]:
        """Only finished ones. In each, an entrant has the name that its team had then."""
        state = self._season.state()
        names = [batch_name(number) for number in range(1, state.batches + 1)]
        return [inside(self.path, name) for name in names + [FINAL] * (state.final == "finished")]

    def present_name(self, name: str) -> str:
        return self._season.state().present_name(name)

    def verify(self, commitments: Sequence[str] = (), progress: Progress | None = None) -> Audit:
        return audit_season(self.path, commitments, progress, self.workers)

    def leaderboard(self, progress: Progress | None = None) -> tuple[State, bytes]:
        try:
            self._season.write_leaderboard()
        except ArenaError as error:
            self.warn(f"{LEADERBOARD} was not written. {error}")
        state = self._season.state()
        return state, leaderboard_json(state)

    def publish(self, bot_output: bool = False, progress: Progress | None = None) -> None:
        if bot_output:
            self.warn(
                "A season's site never shows what bots printed. `windcity feedback` gives each team its own."
            )
        if (self.path / FINAL).exists() or (self.path / HELD).exists():
            follow_rulings(self._season.journal, self.warn, afresh=True)
        self._season.update_site(afresh=True)

    def strike(self, bot: str, why: str, undo: bool = False) -> tuple[State, Struck]:
        self._season.strike(bot, why, undo)
        self._season.update_site()
        state = self._season.state()
        return state, Struck(state.rulings[-1].team, state.rulings[-1].why, state.head)

    def feedback(self, progress: Progress | None = None) -> list[Feedback]:
        """For house bots too, as for the built-in bots of a tournament."""
        state = self._season.state()
        rows = {row["bot"]: row for row in standings(state)}
        teams = {name: _ladder_feedback(state, name, rows) for name in state.teams}
        for name, feedback in teams.items():
            feedback.former_names = tuple(former for former, _ in state.teams[name].former_names)
        by_any_name = {name: team for team in teams.values() for name in (team.name, *team.former_names)}
        later_games = accumulate((batch.games for batch in reversed(state.finished)), initial=0)
        first = state.batches + 1 - min(sum(games < MOST_GAMES for games in later_games), state.batches)
        for number in range(first, state.batches + 1):
            add_games(by_any_name, read_results(inside(self.path, batch_name(number))), f"batch-{number}")
        for team in teams.values() if first > 1 else ():
            team.remarks.append(f"The games and times here are those from batch {first:,} on.")
        if state.final == "finished":
            final = read_results(inside(self.path, FINAL), progress, self.workers)
            add_games(teams, final, FINAL)
            for row in final.standings:
                teams[row["bot"]].figures["The final"] = f"{ordinal(row['rank'])} of {len(final.standings):,}"
        return list(teams.values())

    def public_files(self, progress: Progress | None = None) -> Iterator[LargeFile]:
        self._season.apply_about()
        return exported_files(self.path, self._season.state(), self.workers)


def _ladder_feedback(state: State, name: str, rows: dict[str, LadderRow]) -> Feedback:
    title, team, row = state.settings.name, state.teams[name], rows.get(name)
    remarks = [
        f"Version {each['version']} is rated {each['rating']} "
        f"({each['rating_low']} to {each['rating_high']}) after {count(each['games'], 'game')}."
        for each in version_rows(state, team)
        if each["games"] and not (row and each["current"])
    ]
    if team.struck is not None:
        return Feedback.of_struck(title, name, team.struck, remarks)
    if row is None:
        return Feedback(title, name, "Withdrawn", remarks=remarks)
    figures = {"Version": str(row["version"]), "Its games": f"{row['games']:,}"}
    if row["games"]:
        figures["Rating"] = f"{row['rating']} ({row['rating_low']} to {row['rating_high']})"
    ranked = sum(bool(each["rank"]) for each in rows.values())
    standing = f"{ordinal(row['rank'])} of {ranked:,} on the ladder" if row["rank"] else "Not ranked"
    rule = "The ladder is ranked by the lower end of the rating's 95% interval."
    return Feedback(title, name, standing, figures, [rule, *remarks], row["rank"])
