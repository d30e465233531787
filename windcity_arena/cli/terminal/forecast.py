"""What a tournament will be, and what a dry run says that it will cost."""

from dataclasses import asdict
from typing import TYPE_CHECKING

from humanize import naturaldelta, naturalsize

from windcity_arena.base import count
from windcity_arena.cli.terminal.output import say, say_json, warn
from windcity_arena.results import Manifest
from windcity_arena.tournament import competitors_of

if TYPE_CHECKING:
    from windcity_arena.report import Forecast


def describe_run(manifest: Manifest, games: int) -> str:
    formats = ", then ".join(stage.format for stage in manifest.stages)
    sizes = " and ".join(dict.fromkeys(str(stage.table_size) for stage in manifest.stages))
    return (
        f"{manifest.config.name}: {formats}, {count(len(competitors_of(manifest)), 'bot')} at tables of "
        f"{sizes}, {count(games, 'game')}, ruleset {manifest.ruleset().name}, isolation {manifest.isolation}"
    )


def show_forecast(
    draft: Manifest, found: "Forecast", cluster: str | None, as_json: bool, **more: object
) -> None:
    """`more` goes into the JSON."""
    if cluster is not None:
        warn("The estimate is for this machine. A cluster with more threads is faster in proportion.")
    if as_json:
        terms = {"ruleset": draft.ruleset().name, "table_size": draft.config.table_size}
        say_json(asdict(found) | terms | more)
        return
    say(describe_run(draft, found.games))
    say(f"Time  about {naturaldelta(max(found.seconds, 1))} on {count(found.workers, 'worker')}")
    say(f"Disk  about {naturalsize(found.bytes)}")
    say(f"Estimated from {count(found.sampled, 'game')} on other deals. Nothing was written.", dim=True)
