"""The built-in reporters, offered through the same hook as an organiser's own."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from windcity_arena.base import InputError, Warn, printable, quote, write_whole
from windcity_arena.results import Results, render_tables
from windcity_arena.sdk import hookimpl
from windcity_arena.tournament import organiser_plugins

Reporter = Callable[[Results], object]


@dataclass(frozen=True)
class ReportOptions:
    site: bool = True
    bot_output: bool = False
    """Whether what bots printed may be published."""
    workers: int = 1
    contest: str | None = None
    """The name of the season whose final this is."""


def write_tables(results: Results) -> None:
    for name, chunks in render_tables(results).items():
        write_whole(results.folder / name, chunks)


@hookimpl
def windcity_reporters(options: ReportOptions) -> dict[str, Reporter]:
    def site(results: Results) -> None:
        from windcity_arena.report.site.build import write_site

        write_site(results, bot_output=options.bot_output, workers=options.workers, contest=options.contest)

    def tables(results: Results) -> None:
        if results.finished:  # unlike a site, these files cannot say that they are provisional
            write_tables(results)

    return {"tables": tables, "site": site} if options.site else {"tables": tables}


def find_reporters(options: ReportOptions) -> list[tuple[str, Reporter]]:
    """The built-in reporters first, so that the others can build on their files.

    It is called before any game is played, so a plugin's broken hook is refused while nothing can be lost.
    """
    found: list[tuple[str, Reporter]] = []
    for hook in organiser_plugins(sys.modules[__name__]).hook.windcity_reporters.get_hookimpls():
        problem = f"The `windcity_reporters` hook of the plugin {printable(hook.plugin_name)}"
        try:
            offer = hook.function(*[options for _ in hook.argnames])
        except (Exception, SystemExit) as error:
            raise InputError(f"{problem} failed: {quote(error)}. Mend or uninstall it.") from error
        if offer is None:
            continue
        if not (isinstance(offer, Mapping) and all(map(callable, offer.values()))):
            raise InputError(
                f"{problem} returned {quote(offer)}, not a dict of functions. Mend or uninstall it."
            )
        found += offer.items()
    return found


def publish(results: Results, reporters: list[tuple[str, Reporter]], warn: Warn) -> None:
    """A plugin's mistake is a warning: it must not keep a tournament from finishing."""
    for name, reporter in reporters:
        try:
            reporter(results)
        except (Exception, SystemExit) as error:
            if getattr(reporter, "__module__", None) == __name__:
                raise
            warn(f"The reporter {quote(name)} failed: {quote(error)}. Mend it, then run `windcity report`.")
