import signal
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import click

from windcity_arena.api import run_tournament
from windcity_arena.base import InputError
from windcity_arena.cli.common import PATH, json_option, workers_option
from windcity_arena.cli.files import is_in_a_subfolder
from windcity_arena.cli.terminal.forecast import describe_run, show_forecast
from windcity_arena.cli.terminal.output import progress, say, say_json, shell, warn
from windcity_arena.cli.terminal.standings import show_standings
from windcity_arena.execution import default_workers
from windcity_arena.referee import ISOLATIONS
from windcity_arena.results import GAMES, MARKS, REPORT, Manifest
from windcity_arena.tournament import AllMarked, RunPlan, Spectator, config_for_run, plan_run


class _Terminal(Spectator):
    def __init__(self, bar: ExitStack) -> None:
        self._bar = bar
        self._done = 0
        self.folder: Path | None = None

    def warn(self, message: str) -> None:
        warn(message)

    def tell(self, message: str) -> None:
        say(message)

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
@click.option(
    "--isolation",
    type=click.Choice(ISOLATIONS, case_sensitive=False),
    help="Overrides the config's isolation.",
)
@click.option(
    "--bots",
    metavar="PATH",
    multiple=True,
    help="A bot, or a folder of them, in place of the config's; repeatable.",
)
@click.option("--cluster", metavar="ADDRESS", help="Play on the workers of this Dask scheduler.")
@click.option("--report/--no-report", default=None, help="Whether to build the results site.  [default: yes]")
@click.option("--dry-run", is_flag=True, help="Only count the games, and estimate their time and disk.")
@json_option
def command(
    config: Path | None,
    out: Path | None,
    workers: int | None,
    seed: str | None,
    isolation: str | None,
    bots: tuple[str, ...],
    cluster: str | None,
    report: bool | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Plays the tournament in CONFIG. Without one, it plays this arena's, or outside an arena the demo.

    Run again on an unfinished folder, it resumes. A finished one is never overwritten. A finished benchmark,
    run again without --out or --bots, marks only the entries that are new or changed.

    \b
    Example:
      windcity run configs/swiss.yaml --out results/winter
    """
    if dry_run:
        parsed, folder = config_for_run(config, out, isolation, bots)
        tell, given = partial(say, err=as_json), {"has_out": out is not None, "has_bots": bool(bots)}
        start = time.monotonic() - time.process_time()  # includes the time that Python took to start
        plan = plan_run(parsed, folder, seed, warn, tell, **given, may_resume=False)
        if isinstance(plan, AllMarked):
            return say_json({"games": 0, "seconds": 0, "bytes": 0}) if as_json else None
        return _dry_run(plan, folder, workers or default_workers(), start, report, cluster, as_json)
    if as_json:
        raise InputError(
            "--json goes with --dry-run. For a run's standings, use `windcity leaderboard --json`."
        )
    if out is None and config is not None and is_in_a_subfolder():
        warn("Results go to results/ here, not the arena's. To resume a run of the arena's, `cd ..` first.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as bar:
        terminal = _Terminal(bar)
        try:
            results = run_tournament(
                config,
                out,
                workers=workers,
                seed=seed,
                isolation=isolation,
                bots=bots,
                cluster=cluster,
                report=report,
                spectator=terminal,
            )
        except KeyboardInterrupt:
            bar.close()
            if terminal.folder:
                say(f"The games so far are in {terminal.folder}. Run the same command to resume.", err=True)
            raise
    if terminal.folder is None:  # every entry had its mark
        return
    show_standings(results)
    say(f"\nLeaderboard  {results.folder / 'leaderboard.md'} (and .json, .csv)")
    if results.marks:
        say(f"Marks        {results.folder / MARKS}")
        say(f"Grades       windcity grade {shell(results.folder)}")
    say(f"Logs         {results.folder / GAMES}")
    if (site := results.folder / REPORT / "index.html").exists():
        say(f"Site         {site}")
    say(f"Audit        windcity verify {shell(results.folder)}")


def _dry_run(
    plan: RunPlan,
    folder: Path,
    workers: int,
    start: float,
    report: bool | None,
    cluster: str | None,
    as_json: bool,
) -> None:
    from windcity_arena.report import estimate

    site = plan.config.site if report is None else report
    found = estimate(plan, folder, workers, site, time.monotonic() - start)
    show_forecast(plan.draft, found, cluster, as_json)
