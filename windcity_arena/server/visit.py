"""What a view works with: one request, and the contest that is being served."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from http import HTTPStatus
from typing import Any
from urllib.parse import quote, urlencode

import cachetools
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.loader import render_to_string

from windcity_arena.base import MB
from windcity_arena.season import Season, State
from windcity_arena.server.address import Address
from windcity_arena.server.folders import Folders
from windcity_arena.server.listener import RECEIVED
from windcity_arena.server.models import Account
from windcity_arena.server.workers.checkers import Checkers
from windcity_arena.server.workers.ladder import Ladder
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


@cachetools.cached(
    cachetools.LRUCache(32 * MB, getsizeof=len), key=lambda key, make: key, condition=threading.Condition()
)
def cached(key: Hashable, make: Callable[[], str]) -> str:
    """`make()`, called once for each `key`, even if a crowd asks at the same moment.

    Everyone gets the same text, so it must not depend on who is asking.
    """
    return make()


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

    def link(self, kind: str, key: Any) -> str:
        """The address of a team, by its name, or of a game."""
        if kind == "team":
            return f"{self.root}team?{urlencode({'name': key})}"
        return f"{self.root}replay/{key.batch}/{quote(key.id)}"

    def page(self, template: str, status: int = HTTPStatus.OK, **values: Any) -> HttpResponse:
        state = self.state
        shared = {
            "root": self.root,
            "site": {"name": state.settings.name, "version": __version__},
            "state": state,
            "now": self.received,
            "account": self.account,
            "link": self.link,
            "messages": messages.get_messages(self.request),
        }
        text = render_to_string(f"server/{template}.html", shared | values, self.request)
        return HttpResponse(text, status=status)

    def go_to(self, route: str, message: str = "", is_error: bool = False) -> HttpResponse:
        if message:
            messages.add_message(self.request, messages.ERROR if is_error else messages.INFO, message)
        return HttpResponseRedirect(f"{self.root}{route}", status=HTTPStatus.SEE_OTHER)
