import signal
from contextlib import ExitStack
from pathlib import Path

import click

from windcity_arena.api import run_tournament
from windcity_arena.cli.common import PATH, workers_option
from windcity_arena.cli.terminal.output import progress, say, shell, warn
from windcity_arena.cli.terminal.standings import show_standings
from windcity_arena.cli.working_folder import is_in_a_subfolder
from windcity_arena.inputs.text import count
from windcity_arena.results.layout import GAMES, REPORT
from windcity_arena.results.manifest import Manifest
from windcity_arena.results.tables import MARKS
from windcity_arena.tournament.groups import competitors_of
from windcity_arena.tournament.running import Spectator


def describe_run(manifest: Manifest, games: int) -> str:
    formats = ", then ".join(stage.format for stage in manifest.stages)
    sizes = " and ".join(dict.fromkeys(str(stage.table_size) for stage in manifest.stages))
    return (
        f"{manifest.config.name}: {formats}, {count(len(competitors_of(manifest)), 'bot')} at tables of "
        f"{sizes}, {count(games, 'game')}, isolation {manifest.isolation}"
    )


class _Terminal(Spectator):
    def __init__(self, bar: ExitStack) -> None:
        self._bar = bar
        self._done = 0
        self.folder: Path | None = None

    def warn(self, message: str) -> None:
        warn(message)

    def started(self, folder: Path, manifest: Manifest, games: int, resumed: bool) -> None:
        self.folder, self._games = folder, games
        say(describe_run(manifest, games))
        say(f"Commitment: {manifest.commitment}")
        if resumed:
            say(f"Resuming the unfinished run in {folder}")
        self._update = self._bar.enter_context(progress("Games"))
        self._update(0, games)

    def game_done(self, played: bool) -> None:
        self._done += 1
        self._update(self._done, self._games)

    def publishing(self) -> None:
        self._bar.close()


@click.command("run")
@click.argument("config", type=PATH, required=False)
@click.option(
    "--out", type=PATH, metavar="DIR", help="The results folder.  [default: results/<config's stem>]"
)
@workers_option
@click.option("--seed", metavar="S", help="Overrides the config's seed.")
@click.option("--cluster", metavar="ADDRESS", help="Play on the workers of this Dask scheduler.")
@click.option("--report/--no-report", default=None, help="Whether to build the results site.  [default: yes]")
def command(
    config: Path | None,
    out: Path | None,
    workers: int | None,
    seed: str | None,
    cluster: str | None,
    report: bool | None,
) -> None:
    """Plays the tournament in CONFIG, or the demo if there is none.

    Run again on an unfinished folder, it resumes. A finished one is never overwritten.

    \b
    Example:
      windcity run configs/swiss.yaml --out results/winter
    """
    if out is None and is_in_a_subfolder():
        warn("Results go to results/ here, not the arena's. To resume a run of the arena's, `cd ..` first.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as bar:
        terminal = _Terminal(bar)
        try:
            results = run_tournament(
                config, out, workers=workers, seed=seed, cluster=cluster, report=report, spectator=terminal
            )
        except KeyboardInterrupt:
            bar.close()
            if terminal.folder:
                say(f"The games so far are in {terminal.folder}. Run the same command to resume.", err=True)
            raise
    show_standings(results)
    say(f"\nLeaderboard  {results.folder / 'leaderboard.md'} (and .json, .csv)")
    if results.marks:
        say(f"Marks        {results.folder / MARKS}")
    say(f"Logs         {results.folder / GAMES}")
    if (site := results.folder / REPORT / "index.html").exists():
        say(f"Site         {site}")
    say(f"Audit        windcity verify {shell(results.folder)}")
