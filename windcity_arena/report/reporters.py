"""The built-in reporters, offered through the same hook as an organiser's own."""

import sys
from collections.abc import Callable
from dataclasses import dataclass

from windcity_arena.inputs.errors import Warn
from windcity_arena.inputs.text import quote
from windcity_arena.results.layout import write_whole
from windcity_arena.results.model import Results
from windcity_arena.results.tables import render_tables
from windcity_arena.sdk.hooks import hookimpl
from windcity_arena.tournament.plugins import organiser_plugins

Reporter = Callable[[Results], object]


@dataclass(frozen=True)
class ReportOptions:
    site: bool = True
    bot_output: bool = False
    """Whether what bots printed may be published."""
    workers: int = 1


def write_tables(results: Results) -> None:
    for name, chunks in render_tables(results).items():
        write_whole(results.folder / name, chunks)


@hookimpl
def windcity_reporters(options: ReportOptions) -> dict[str, Reporter]:
    def site(results: Results) -> None:
        from windcity_arena.report.site.build import write_site

        write_site(results, bot_output=options.bot_output, workers=options.workers)

    def tables(results: Results) -> None:
        if results.finished:  # a leaderboard file is a result; a site says when it is provisional
            write_tables(results)

    return {"tables": tables, "site": site} if options.site else {"tables": tables}


def find_reporters(options: ReportOptions) -> list[tuple[str, Reporter]]:
    """The built-in reporters first, so that the others can build on their files."""
    offers = organiser_plugins(sys.modules[__name__]).hook.windcity_reporters(options=options)
    return [pair for offer in reversed(offers) for pair in offer.items()]


def publish(results: Results, reporters: list[tuple[str, Reporter]], warn: Warn) -> None:
    """A plugin's mistake is a warning: it must not keep a tournament from finishing."""
    for name, reporter in reporters:
        try:
            reporter(results)
        except Exception as error:
            if getattr(reporter, "__module__", None) == __name__:
                raise
            warn(f"The reporter {quote(name)} failed: {quote(error)}. Mend it, then run `windcity report`.")
