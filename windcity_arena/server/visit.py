"""One request, as a view sees it."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from http import HTTPStatus
from typing import Any
from urllib.parse import quote, urlencode

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.loader import render_to_string

from windcity_arena.season import State
from windcity_arena.server.contest import Contest
from windcity_arena.server.listener import RECEIVED
from windcity_arena.server.models import Account
from windcity_arena.version import __version__

CONTEST = "windcity.contest"
"""The key of `request.META` under which the `Contest` comes."""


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
        """The front page's, in full."""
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
