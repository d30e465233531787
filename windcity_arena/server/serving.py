"""Starts a contest server, and runs it until it is interrupted."""

import contextlib
import resource
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from socket import gethostname
from typing import Any

from windcity_arena.base import FolderBusy, InputError, Warn, locked
from windcity_arena.execution import default_workers
from windcity_arena.referee import sandbox_obstacle
from windcity_arena.season import Season, is_season
from windcity_arena.server import listener, log
from windcity_arena.server.address import Address, in_url, is_loopback
from windcity_arena.server.database import explaining_database_errors, open_database
from windcity_arena.server.folders import Folders
from windcity_arena.server.web_settings import web_settings
from windcity_arena.tournament import refuse_readable_place

_OPEN_FILES = 4 * listener.CONNECTIONS


@dataclass(frozen=True)
class Options:
    host: str
    port: int
    address: Address | None
    """Where teams reach the server, if that is not where it listens."""
    workers: int | None
    cluster: str | None
    max_upload: int
    team: str | None = None
    """A team that gets a new sign-in link at each start."""


@dataclass(frozen=True)
class Started:
    name: str
    commitment: str
    address: Address
    listening: Address
    organiser_link: str | None
    """A new one at each start, until the organiser has signed in."""
    team_link: str | None


def serve(folder: Path, options: Options, warn: Warn, announce: Callable[[Started], None]) -> None:
    """Call it once in a process, from the main thread."""
    if not sandbox_obstacle():
        refuse_readable_place(folder)
    with contextlib.ExitStack() as stack:
        socket = stack.enter_context(listener.bind(options.host, options.port))
        listening = Address("http", in_url(_reachable(options.host)), socket.getsockname()[1])
        address = options.address or listening
        opening = Season if is_season(folder) else Season.create
        season = opening(folder, warn=warn)
        if season.isolation() != "sandbox":  # without one it raises, unless the season's settings allow that
            warn(
                "Uploads run without the sandbox. Any team's bot can read the other bots, the season's "
                "secret and whatever else you can."
            )
        folders = Folders(folder.resolve())
        folders.make()
        stack.enter_context(_only_server(folders))
        if address.scheme == "http" and not is_loopback(options.host):
            warn(
                "Without TLS, others on the network can read tokens and bots. "
                "See docs/organiser/server.md for a proxy."
            )
        _allow_open_files()
        log.to_standard_error()
        state, any_host = season.state(), options.address is None and not is_loopback(options.host)
        open_database(folders, **web_settings(folders, address, any_host, state.commitment))

        # These need the models, and so the database.
        from windcity_arena.server import accounts, uploads
        from windcity_arena.server.middleware import judge_large_body
        from windcity_arena.server.models import Setting
        from windcity_arena.server.visit import Contest
        from windcity_arena.server.workers.challengers import Challengers
        from windcity_arena.server.workers.checkers import Checkers
        from windcity_arena.server.workers.ladder import Ladder
        from windcity_arena.server.workers.poller import Poller
        from windcity_arena.server.workers.rechecks import Rechecker

        workers, link = options.workers or default_workers(), None
        with explaining_database_errors(folders):
            uploads.remove_leftovers(folders)
            Setting.write("address", str(address))
            if (organiser := accounts.organiser()).last_sign_in is None:
                link = accounts.make_link(organiser, str(address))
            team_link = options.team and accounts.link_for_team(season, options.team, str(address))
            checkers = Checkers(season, folders, workers)
            ladder = Ladder(season, folders, workers, options.cluster)
            challengers = Challengers(season, folders, workers)
        tempfile.tempdir = str(folders.scratch)  # for large bodies, since /tmp may be in memory
        is_given = options.address is not None
        rechecks = Rechecker(season, workers)
        contest = Contest(
            season, folders, address, is_given, options.max_upload, checkers, ladder, challengers, rechecks
        )
        gate = partial(judge_large_body, contest)
        application = _application(contest)
        settings = Poller(season.apply_settings_or_warn, "The settings cannot be read")
        for supervisor in (checkers, ladder, challengers, rechecks, settings):
            stack.callback(supervisor.close)
            supervisor.start()
        stack.callback(contest.screener.close)
        announce(Started(state.settings.name, state.commitment, address, listening, link, team_link))
        sys.setswitchinterval(0.001)  # a slow request must not keep the GIL from quick ones for long
        listener.run(application, socket, address, gate, proxied=is_given)


def _application(contest: Any) -> Any:
    from django.core.handlers.wsgi import WSGIHandler
    from django.urls import resolve

    from windcity_arena.server.visit import CONTEST, templates

    handler = WSGIHandler()
    # Import the views and compile the front page now. After a restart, every thread would do so at once.
    resolve("/")
    for name in (
        "base",
        "charts",
        "season/front",
        "season/parts",
        "server/frame",
        "server/parts",
        "server/front",
    ):
        templates().get_template(f"{name}.html")
    return lambda environ, start_response: handler(environ | {CONTEST: contest}, start_response)


@contextlib.contextmanager
def _only_server(folders: Folders) -> Iterator[None]:
    with contextlib.ExitStack() as stack:
        try:
            stack.enter_context(locked(folders.private, wait=False, name="server.lock"))
        except FolderBusy:
            raise InputError(f"{folders.season} is being served already. Stop that server first.") from None
        yield


def _reachable(host: str) -> str:
    """A name to put in links, for a server that listens on every address."""
    return gethostname() if host in ("0.0.0.0", "::") else host


def _allow_open_files() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft < _OPEN_FILES:
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(_OPEN_FILES, hard), hard))
