"""What a view works with: one request, and the contest that is being served."""

import re
import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache, cached_property, partial
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

import cachetools
import humanize
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.middleware.csrf import get_token
from jinja2 import Environment
from markupsafe import Markup, escape

from windcity_arena.base import MB, CheckFailed, InputError, printable
from windcity_arena.results import REPORT
from windcity_arena.season import (
    FINAL,
    FinalPlace,
    Season,
    State,
    environment,
    final_progress,
    final_standings,
    last_finding,
    utc_text,
)
from windcity_arena.server.address import Address
from windcity_arena.server.folders import Folders
from windcity_arena.server.listener import RECEIVED
from windcity_arena.server.live_games import LiveGames
from windcity_arena.server.models import Account
from windcity_arena.server.workers.challengers import Challengers
from windcity_arena.server.workers.checkers import Checkers
from windcity_arena.server.workers.ladder import Ladder
from windcity_arena.server.workers.rechecks import Rechecker
from windcity_arena.server.workers.screener import Screener
from windcity_arena.version import __version__

CONTEST = "windcity.contest"
"""The key of `request.META` under which the `Contest` comes."""


@dataclass
class Contest:
    season: Season
    folders: Folders
    address: Address
    is_address_given: bool
    """False if `address` is only where the server listens."""
    max_upload: int
    checkers: Checkers
    ladder: Ladder
    challengers: Challengers
    rechecks: Rechecker
    screener: Screener = field(default_factory=Screener)

    def __post_init__(self) -> None:
        self.live_games = LiveGames(self.season)


@cachetools.cached(
    cachetools.LRUCache(32 * MB, getsizeof=len), key=lambda key, make: key, condition=threading.Condition()
)
def cached(key: Hashable, make: Callable[[], str]) -> str:
    """`make()`, called once for each `key`, even if a crowd asks at the same moment.

    Everyone gets the same text, so it must not depend on who is asking.
    """
    return make()


@cache
def templates() -> Environment:
    jinja = environment(Path(__file__).with_name("templates"))
    jinja.filters["minute"] = lambda time: utc_text(time.replace(second=0))
    jinja.filters["duration"] = humanize.naturaldelta
    # Our MB is 2**20 bytes everywhere, which humanize calls MiB.
    jinja.filters["bytes"] = lambda size: humanize.naturalsize(size, binary=True, format="%.4g").replace(
        "iB", "B"
    )
    jinja.filters["with_code"] = _with_code
    jinja.filters["as_typed"] = lambda text: escape(printable(text.replace("\r\n", "\n"), keep="\n\t"))
    return jinja


def _with_code(message: object) -> Markup:
    """A message that was written for a terminal has its commands and keys in backticks."""
    text = str(escape(printable(str(message), keep="\n")))
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", text))


def whole_number(typed: str, what: str, most: int = 10**9, least: int = 1) -> int | None:
    """A number from a form or a query. None if it is left empty."""
    if not typed:
        return None
    if not (typed.isdecimal() and len(typed) <= 10 and least <= int(typed) <= most):
        raise InputError(f"{what} must be a whole number from {least} to {most:,}.")
    return int(typed)


@dataclass
class Visit:
    request: HttpRequest
    account: Account | None = None

    @property
    def contest(self) -> Contest:
        contest: Contest = self.request.META[CONTEST]
        return contest

    @property
    def received(self) -> datetime:
        """When the request's last byte came."""
        received: datetime = self.request.META[RECEIVED]
        return received

    @property
    def team(self) -> Account:
        """For a route that only teams can reach."""
        assert self.account is not None
        return self.account

    @cached_property
    def state(self) -> State:
        return self.contest.season.state()

    @cached_property
    def final(self) -> list[FinalPlace]:
        """The final's standings. If their file is damaged, the rest of a page is still of use."""
        with suppress(CheckFailed, InputError):
            return final_standings(self.contest.season.folder, self.state)
        return []

    @property
    def winners(self) -> list[str]:
        """For a cache's key: after a strike, the final's files change a moment later than the journal."""
        return [place.team for place in self.final if place.rank == 1]

    @property
    def root(self) -> str:
        return f"{self.contest.address.prefix}/"

    @property
    def address(self) -> str:
        """The full address of the front page."""
        contest = self.contest
        return (
            str(contest.address) if contest.is_address_given else self.request.build_absolute_uri(self.root)
        )

    def field(self, name: str) -> str:
        return self.request.POST.get(name, "").strip()

    def link(self, kind: str, what: Any = None) -> str:
        """The addresses that a season's templates ask for. `season.site` describes the kinds."""
        match kind:
            case "team":
                return f"{self.root}team?{urlencode({'name': what})}"
            case "game":
                return f"{self.root}replay/{what.batch}/{quote(what.id)}"
            case "games":
                return f"{self.root}games" + (f"?{urlencode({'team': what})}" if what else "")
            case "news":
                return f"{self.root}news"
            case "final":
                return f"{self.root}final/index.html"
            case "show":  # a final that 1.1.0 played has no such page
                page = self.contest.folders.season / FINAL / REPORT / "show.html"
                return f"{self.root}final/show.html" if page.exists() else ""
        raise ValueError(f"There is no link to a {kind}.")

    def page(self, template: str, status: int = HTTPStatus.OK, **values: Any) -> HttpResponse:
        """`template` is a name in templates/server/, or a season's own page, such as `season/team`."""
        state, request = self.state, self.request
        shared = {
            "frame": "server/frame.html",
            "root": self.root,
            "play_address": f"{self.root}play",
            "site": {"name": state.settings.name, "version": __version__},
            "state": state,
            "is_closed": state.is_closed(self.received),
            "link": self.link,
            "cached": lambda *key, caller: cached((*key, state.head), caller),
            "finding": partial(last_finding, self.contest.season.folder, state),
            "final_progress": partial(final_progress, self.contest.folders.season, state),
            "now": self.received,
            "request": request,
            "account": self.account,
            "messages": messages.get_messages(request),
            "csrf_token": partial(get_token, request),
        }
        name = f"{template}.html" if "/" in template else f"server/{template}.html"
        return HttpResponse(templates().get_template(name).render(shared | values), status=status)

    def go_to(self, route: str, message: str = "", is_error: bool = False) -> HttpResponse:
        if message:
            messages.add_message(self.request, messages.ERROR if is_error else messages.INFO, message)
        return HttpResponseRedirect(f"{self.root}{route}", status=HTTPStatus.SEE_OTHER)
