import signal
import threading
import webbrowser
from pathlib import Path
from typing import TYPE_CHECKING

import click

from windcity_arena.base import MAX_BYTES, MB
from windcity_arena.cli.common import PATH, workers_option
from windcity_arena.cli.server_extra import make_output_private, require_server_extra
from windcity_arena.cli.terminal.output import say, shell, warn
from windcity_arena.server import parse_address

if TYPE_CHECKING:
    from windcity_arena.server import Started


@click.command("serve")
@click.argument("folder", metavar="DIR", type=PATH)
@click.option(
    "--host", default="127.0.0.1", show_default=True, help="Where to listen; 0.0.0.0 is everywhere."
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    metavar="N",
    help="0 takes a free one.  [default: 8000]",
)
@click.option("--url", metavar="URL", help="The address that teams use, if the server is behind a proxy.")
@workers_option
@click.option("--cluster", metavar="ADDRESS", help="Play the games on the workers of this Dask scheduler.")
@click.option(
    "--max-upload",
    type=click.IntRange(1, MAX_BYTES // MB),
    default=MAX_BYTES // MB,
    metavar="MB",
    help=f"The largest upload.  [default: {MAX_BYTES // MB}]",
)
@click.option(
    "--team", metavar="NAME", help="Also print a sign-in link for this team, which is made if it is new."
)
@click.option("--open", "open_browser", is_flag=True, help="Open the contest in a browser.")
def command(
    folder: Path,
    host: str,
    port: int,
    url: str | None,
    workers: int | None,
    cluster: str | None,
    max_upload: int,
    team: str | None,
    open_browser: bool,
) -> None:
    """Serves the season in DIR, which it makes if need be: teams upload bots, and it plays the ladder.

    It runs until it is stopped. The same command goes on where it left off.

    \b
    Example:
      windcity serve contest
    """
    require_server_extra()
    from windcity_arena.building import languages
    from windcity_arena.server import Options, serve

    def announce(started: "Started") -> None:
        say(f"{started.name} is at {started.address}", bold=True)
        if url:
            say(f"Listening on  {started.listening}")
        say(f"Commitment    {started.commitment}")
        say(f"Settings      {folder / 'season.yaml'}")
        found = languages()
        missing = ", ".join(name for name, toolchain in found.items() if not toolchain)
        say(f"Languages     {', '.join(['Python', *filter(found.get, found)])}")
        if missing:
            say(f"Not on PATH   {missing}. An upload in one of them waits; `windcity doctor` tells more.")
        if started.team_link:
            say(f"Team          {started.team_link} (this link signs you in as {team}, once)")
        if started.organiser_link:
            say(f"Organiser     {started.organiser_link} (this link signs you in, once)")
        else:
            say(f"Organiser     for a new sign-in link: windcity invite {shell(folder)} --organiser")
        if open_browser:  # in a thread, since a browser in the terminal would wait for the server
            threading.Thread(target=webbrowser.open, args=[str(started.address)], daemon=True).start()

    address = None if url is None else parse_address(url)
    make_output_private()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    serve(
        folder, Options(host.strip(), port, address, workers, cluster, max_upload * MB, team), warn, announce
    )
    say("Stopped. Nothing is lost: the same command goes on.", err=True)
