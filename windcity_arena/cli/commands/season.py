import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click

from windcity_arena.base import ArenaError, CheckFailed, InputError, count
from windcity_arena.cli.commands import export
from windcity_arena.cli.common import PATH, GroupInOrder, as_bad_input, json_option, workers_option
from windcity_arena.cli.terminal.forecast import show_forecast
from windcity_arena.cli.terminal.ladder import show_ladder, show_versions
from windcity_arena.cli.terminal.output import progress, say, say_json, shell, warn
from windcity_arena.cli.terminal.standings import show_standings
from windcity_arena.results import REPORT, Manifest, Results
from windcity_arena.season import (
    FINAL,
    SECRET,
    SETTINGS,
    Season,
    SeasonSpectator,
    State,
    carry_versions,
    now,
    queued_uploads,
    standings,
    start_from,
    struck_twins,
    utc_text,
)
from windcity_arena.server import carry_accounts, invited_teams
from windcity_arena.tournament import read_results

folder_argument = click.argument("folder", metavar="DIR", type=PATH)
cluster_option = click.option(
    "--cluster", metavar="ADDRESS", help="Play on the workers of this Dask scheduler."
)


@click.group("season", cls=GroupInOrder)
def command() -> None:
    """A standing ladder that takes entries for weeks, and ends with a final.

    `verify`, `reproduce`, `leaderboard`, `report`, `feedback`, `screen` and `strike` take its folder.

    \b
    Example:
      windcity season init league
      windcity season enter league bots/gale.py --team gale
      windcity season play league --batches 5
    """


@contextmanager
def _changing(folder: Path) -> Iterator[Season]:
    """The season, with its settings up to date before the change and its site after it."""
    with as_bad_input():
        season = Season(folder, warn)
        before = season.state().settings
        if season.state().final == "none":
            season.apply_settings()
        yield season
        if season.state().settings != before:
            try:
                season.recheck()
            except (ArenaError, InputError) as error:
                warn(f"That is done, but the entries could not be checked under the new settings. {error}")
        try:
            season.update_site()
        except ArenaError as error:
            warn(f"That is done, but the site is not up to date. {error}")


@command.command()
@folder_argument
@click.option("--config", type=PATH, help=f"Copy this file as the season's {SETTINGS}.")
@click.option(
    "--from",
    "old",
    type=PATH,
    metavar="OLD",
    help="Carry over this season's teams, tokens and current versions.",
)
def init(folder: Path, config: Path | None, old: Path | None) -> None:
    """Makes a season, and prints its commitment."""
    season = Season.create(folder, config, warn) if old is None else _carry_over(old, folder, config)
    state = season.state()
    say(f"{state.settings.name} is in {folder}. Its settings are in {folder / SETTINGS}.")
    say(f"Commitment: {state.commitment}")
    say(f"Publish the commitment, which fixes every seed. Keep {SECRET} private, and keep a copy of it.")
    say(f"\nNext: windcity season enter {shell(folder)} BOT --team NAME")
    say(f"      windcity season play {shell(folder)}")


def _carry_over(old: Path, folder: Path, config: Path | None) -> Season:
    with as_bad_input():
        earlier = Season(old, warn)
        if waiting := queued_uploads(old):
            warn(f"{old} has {count(waiting, 'upload')} not yet checked. Only checked ones are carried over.")
        season = start_from(earlier, folder, config, carry_accounts, warn)
        for verdict in carry_versions(earlier, season):
            if verdict.accepted:
                say(f"{verdict.team} is carried over.")
            else:
                say(f"{verdict.team} is left behind: {verdict.why}", fg="yellow")
        season.update_site()
    return season


@command.command()
@folder_argument
@click.argument("entry", type=PATH)
@click.option("--team", metavar="NAME", required=True, help="The team whose current version it becomes.")
@json_option
def enter(folder: Path, entry: Path, team: str, as_json: bool) -> None:
    """Checks an entry, and makes it a team's current version.

    ENTRY is a file, folder or archive. If it is refused, the team's current version plays on.
    """
    with _changing(folder) as season:
        team = season.team_name(team, invited_teams(folder))
        if not entry.exists():
            raise InputError(f"{entry}: there is no such file or folder. Check the path.")
        if problem := season.state().entry_problem(team, now()):
            raise InputError(problem)
        verdict = season.enter(entry, team)
        if as_json:
            status = "accepted" if verdict.accepted else "refused"
            say_json({"team": verdict.team, "status": status, "why": verdict.why, "sha256": verdict.sha256})
        else:
            say(verdict.report.rstrip())
        for twin in struck_twins(season.state()):
            if (twin.version.team, twin.version.sha256) == (verdict.team, verdict.sha256):
                warn(str(twin))
    if not verdict.accepted:
        playing = [version for version in season.state().playing() if version.team == team]
        stays = f" Version {playing[0].number} plays on." if playing else ""
        raise CheckFailed(f"{entry} is not entered.{stays}")


class _Terminal(SeasonSpectator):
    def __init__(self) -> None:
        self.bar = ExitStack()
        self._done = self._games = 0

    def warn(self, message: str) -> None:
        warn(message)

    def started(self, folder: Path, manifest: Manifest, games: int, resumed: bool) -> None:
        if folder.name == FINAL:
            say(f"{manifest.config.name}: {count(len(manifest.bots), 'bot')}, {count(games, 'game')}")
        if resumed:
            say(f"Resuming {folder}")
        self._done, self._games = 0, games
        self._update = self.bar.enter_context(progress("Games"))

    def game_done(self, played: bool) -> None:
        self._done += 1
        self._update(self._done, self._games)

    def publishing(self) -> None:
        self.bar.close()

    def batch_done(self, state: State) -> None:
        rows = standings(state)
        leaders = [row["bot"] for row in rows if row["rank"] == 1]
        lead = "No team has a rank yet"
        if leaders:
            lead = f"{leaders[0]} leads" if len(leaders) == 1 else f"{len(leaders):,} teams share the lead"
        provisional = sum(row["provisional"] for row in rows)
        say(
            f"Batch {state.batches:,}: {count(state.finished[-1].games, 'game')}. {lead}, "
            f"and {provisional:,} of {len(rows):,} ratings are provisional."
        )

    def waiting(self, why: str) -> None:
        say(why, err=True)


@contextmanager
def _watching() -> Iterator[_Terminal]:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    terminal = _Terminal()
    try:
        with as_bad_input(), terminal.bar:
            yield terminal
    except KeyboardInterrupt:
        say("No finished game is lost. Run the same command to go on.", err=True)
        raise


@command.command()
@folder_argument
@click.option("--batches", type=click.IntRange(1, 10**9), metavar="N", help="[default: until the close]")
@workers_option
@cluster_option
def play(folder: Path, batches: int | None, workers: int | None, cluster: str | None) -> None:
    """Plays the ladder, batch after batch.

    Entries and rulings take effect from the next batch. Without --batches it slows down once all ratings are
    settled. It can be stopped at any moment, and goes on from there.
    """
    with _watching() as terminal:
        season = Season(folder, warn)
        if season.state().final == "none":
            season.apply_settings()
        played = season.play(batches, workers=workers, cluster=cluster, spectator=terminal)
        state = season.state()
    if state.closed and not played:
        raise InputError(f"{folder}: no batch is played after the close. Next is `windcity season final`.")
    show_ladder(folder, state)


@command.command()
@folder_argument
@click.argument("team")
@click.option("--undo", is_flag=True, help="Put its version back. This works until the final starts.")
def withdraw(folder: Path, team: str, undo: bool) -> None:
    """Takes a team off the ladder, until it enters again."""
    with _changing(folder) as season:
        season.withdraw(team, undo)
        done = "is back" if undo else "is withdrawn. Its games still count for the others' ratings"
        say(f"{season.state().present_name(team)} {done}.")


@command.command()
@folder_argument
@click.argument("team")
@click.argument("new")
def rename(folder: Path, team: str, new: str) -> None:
    """Gives a team a new name. It keeps its versions, games and token."""
    with _changing(folder) as season:
        old = season.state().present_name(team)
        say(f"{old} is now called {season.rename(team, new, invited_teams(folder))}.")


@command.command()
@folder_argument
@click.argument("team")
@click.option("--until", metavar="TIME", help='Such as "2027-02-03 18:00 Europe/Amsterdam".')
@click.option("--undo", is_flag=True, help="End the team's extension.")
@click.option("--new", is_flag=True, help="The team has not entered, and has no account on the server.")
def extend(folder: Path, team: str, until: str | None, undo: bool, new: bool) -> None:
    """Gives one team a later deadline. The final waits for it.

    TEAM has entered or has an account on the server. For any other, add --new.
    """
    if undo == (until is not None):
        raise click.UsageError("Give either --until TIME or --undo.")
    with _changing(folder) as season:
        invited = invited_teams(folder)
        invited += [season.team_name(team, invited)] if new else []
        name = season.extend(team, until, invited)
        if end := season.state().extensions.get(name):
            say(f"{name} may enter until {utc_text(end)}. The final waits for that.")
        else:
            say(f"{name} has the same deadline as the others again.")


@command.command()
@folder_argument
@click.argument("text")
def announce(folder: Path, text: str) -> None:
    """Adds TEXT to the news on the front page. It stays in the public journal."""
    with _changing(folder) as season:
        season.announce(text)
        say("It is in the news.")


@command.command()
@folder_argument
@click.argument("team")
@click.option("--use", type=click.IntRange(1), metavar="N", help="Go back to this version first.")
@json_option
def versions(folder: Path, team: str, use: int | None, as_json: bool) -> None:
    """Lists a team's versions with their ratings, or goes back to one."""
    if use is not None:
        with _changing(folder) as season:
            season.go_back(team, use)
    with as_bad_input():
        rows = Season(folder, warn).versions(team)
    if as_json:
        say_json({"versions": rows})
    else:
        show_versions(rows)


@command.command()
@folder_argument
def pause(folder: Path) -> None:
    """Starts no more batches. Entries are still taken."""
    with _changing(folder) as season:
        season.pause()
        say(f"Paused. To go on: windcity season resume {shell(folder)}")


@command.command()
@folder_argument
def resume(folder: Path) -> None:
    """Ends a pause."""
    with _changing(folder) as season:
        season.resume()
        say("Batches may start again.")


@command.command()
@folder_argument
@click.option("--why", metavar="TEXT", required=True, help="The reason, which is published.")
def void(folder: Path, why: str) -> None:
    """Gives up a batch that cannot be finished. None of its games count.

    If one of its bots can no longer play, `play` and `final` do this themselves.
    """
    with _changing(folder) as season:
        say(f"Batch {season.void_batch(why):,} is voided. The journal says so, and `verify` lists it.")


@command.command()
@folder_argument
def close(folder: Path) -> None:
    """Takes no more entries, and starts no more batches."""
    with _changing(folder) as season:
        season.close()
        state = season.state()
        assert state.closed
        say(f"The season closed at {utc_text(state.closed)}, with {count(len(state.finalists()), 'team')}.")
        say(f"Head: {state.head}")
        for twin in struck_twins(state):
            warn(str(twin))
        if len(state.finalists()) < 2:
            warn("A final needs two teams. To take more entries, give season.yaml a later `closes`.")
        else:
            say(f"\nNext: windcity season final {shell(folder)}")


@command.command()
@folder_argument
@workers_option
@cluster_option
@click.option("--beacon", metavar="TEXT", help="A public value from after the close, to mix into the seed.")
@click.option("--hold", is_flag=True, help="Keep the result private until `season reveal`.")
@click.option("--dry-run", is_flag=True, help="Only show who cannot play, and the games and their time.")
@json_option
def final(
    folder: Path,
    workers: int | None,
    cluster: str | None,
    beacon: str | None,
    hold: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Plays the current versions afresh, after the close.

    It first waits until every entry that came in time is checked. It does not start while a team cannot
    play. Run again, it resumes.
    """
    if dry_run:
        return _dry_run(folder, workers, cluster, beacon, as_json)
    if as_json:
        raise InputError("--json goes with --dry-run. For the standings, use `windcity leaderboard --json`.")
    with _watching() as terminal:
        season = Season(folder, warn)
        results = season.final(workers=workers, cluster=cluster, beacon=beacon, hold=hold, spectator=terminal)
    if season.state().final == "held":
        say("\nThe final is played and held. Nothing public shows its result.")
        say(f"For a projector  {results.folder / REPORT / 'show.html'}")
        say(f"\nNext: windcity season reveal {shell(folder)}")
    else:
        _show_final(season, results)


def _dry_run(
    folder: Path, workers: int | None, cluster: str | None, beacon: str | None, as_json: bool
) -> None:
    with as_bad_input():
        season = Season(folder, warn)
        draft, cost, unfit = season.forecast_final(workers, beacon)
    if extension := season.state().extension_after(now()):
        until, team = extension
        warn(f"The final will wait for the extension of {team}, which ends at {utc_text(until)}.")
    if queued := queued_uploads(folder):
        warn(f"The final will wait for the check of {count(queued, 'upload')}, which may change the field.")
    show_forecast(draft, cost, cluster, as_json, cannot_play=unfit)
    if unfit:
        causes = [f"{team} cannot play. {why}" for team, why in unfit.items()]
        raise CheckFailed("\n".join([*causes, "Mend that, or withdraw or strike the team."]))


@command.command()
@folder_argument
def reveal(folder: Path) -> None:
    """Makes a final public that was played with --hold."""
    with as_bad_input():
        season = Season(folder, warn)
        season.reveal()
    _show_final(season, read_results(folder / FINAL))


def _show_final(season: Season, results: Results) -> None:
    folder = season.folder
    show_standings(results)
    say(f"\nSite   {folder / REPORT / 'index.html'}")
    say(f"Head   {season.state().head}")
    say(f"Audit  windcity verify {shell(folder)}")


command.add_command(export.command)
