"""Signing in by a token or a link, and signing up with the join code."""

from http import HTTPStatus

from django.db import transaction
from django.http import HttpResponse
from django.middleware.csrf import rotate_token

from windcity_arena.base import InputError, quote
from windcity_arena.season import TakenNames
from windcity_arena.server import accounts
from windcity_arena.server.models import Account, SignInLink
from windcity_arena.server.refusals import ORGANISERS_WAY_IN, RateLimit, Refused
from windcity_arena.server.views.settings import is_first_start
from windcity_arena.server.visit import Visit

# For each address. A whole class may share one.
_WRONG_CODES = RateLimit("20/minute", "Too many wrong codes came from your address.")
_SIGN_UPS = RateLimit("300/hour", "Too many teams have signed up from your address.")
# For each account, since every sign-in stores a session.
_SIGN_INS = RateLimit("60/hour", "Your team has signed in too often.")
_TEAMMATES_WAY_IN = (
    "To join a team that exists, ask a teammate for its token, or for a link from the team's page."
)


def form(visit: Visit, problem: str = "") -> HttpResponse:
    status = HTTPStatus.FORBIDDEN if problem else HTTPStatus.OK
    can_join = bool(accounts.join_code())
    return visit.page("sign_in", status, problem=problem, can_join=can_join, way_in=ORGANISERS_WAY_IN)


def by_token(visit: Visit) -> HttpResponse:
    account = accounts.by_token(visit.field("token"))
    if account is None:  # the join code gets this answer too, or it could be guessed here
        return form(visit, f"No team has that token. A join code only makes a new team. {_TEAMMATES_WAY_IN}")
    _SIGN_INS.take(account.pk)
    return _welcome(visit, account)


def link_form(visit: Visit, secret: str) -> HttpResponse:
    """Opening a link does not use it up, since mail programs open links to scan them."""
    return visit.page("link", invited=_link(secret).account, is_organiser=_is_organiser(visit))


@transaction.atomic
def by_link(visit: Visit, secret: str) -> HttpResponse:
    """The organiser can try a team's link, and leaves it unused."""
    link = _link(secret)
    is_trial = _is_organiser(visit) and not link.account.is_organiser
    return _welcome(visit, link.account if is_trial else accounts.use_link(link))


def sign_out(visit: Visit) -> HttpResponse:
    organiser = accounts.organiser_behind(visit.request.session)
    if organiser and not visit.field("action"):
        return _welcome(visit, organiser)
    account = organiser or visit.account
    if account and visit.field("action") == "everywhere":
        accounts.sign_out_everywhere(account)
    visit.request.session.flush()
    way_in = f" {ORGANISERS_WAY_IN}" if account and account.is_organiser else ""
    return visit.go_to("", f"You are signed out.{way_in}")


def join_form(visit: Visit, mistakes: dict[str, str] | None = None) -> HttpResponse:
    _refuse_without_sign_up(visit)
    status = HTTPStatus.BAD_REQUEST if mistakes else HTTPStatus.OK
    return visit.page("join", status, mistakes=mistakes or {}, way_in=_TEAMMATES_WAY_IN)


def join(visit: Visit) -> HttpResponse:
    _refuse_without_sign_up(visit)
    client = visit.request.META["REMOTE_ADDR"]
    _WRONG_CODES.refuse_if_reached(client)
    _SIGN_UPS.refuse_if_reached(client)
    if not accounts.is_join_code(visit.field("code")):
        _WRONG_CODES.count(client)
        return join_form(visit, {"code": "That is not the join code. Ask the organiser for it."})
    with transaction.atomic():
        name, mistakes = _read_sign_up(visit)
        if mistakes:
            return join_form(visit, mistakes)
        visit.account = accounts.add_team(name)
        accounts.set_details(
            visit.account, visit.field("members"), visit.field("contact"), accepts_rules=True
        )
        token = accounts.replace_token(visit.account)
        _welcome(visit, visit.account)
    _SIGN_UPS.count(client)
    return visit.page("token", token=token, address=visit.address)


def _read_sign_up(visit: Visit) -> tuple[str, dict[str, str]]:
    """The team's name, and the form's mistakes by field."""
    name, mistakes = visit.field("team"), {}
    entered = visit.state.find_entered(name)  # the organiser may have entered it
    if known := accounts.find_team(name) or entered:
        mistakes["team"] = (
            f"There is a team {quote(known.name)} already. {_TEAMMATES_WAY_IN} Or choose another name."
        )
    else:
        try:
            name = accounts.free_name(visit.contest.season, name, TakenNames(accounts.team_names()))
        except InputError as error:
            mistakes["team"] = str(error)
    if not visit.field("contact"):
        mistakes["contact"] = "Say how the organiser can reach you."
    if not visit.field("accept"):
        mistakes["accept"] = "To take part, accept the rules."
    return name, mistakes


def _welcome(visit: Visit, account: Account) -> HttpResponse:
    accounts.sign_in(visit.request.session, account)
    rotate_token(visit.request)
    if not account.is_organiser:
        return visit.go_to("me")
    is_first = account.last_sign_in is None and is_first_start(visit.state)
    return visit.go_to("organiser/settings" if is_first else "organiser")


def _is_organiser(visit: Visit) -> bool:
    return bool(
        accounts.organiser_behind(visit.request.session) or (visit.account and visit.account.is_organiser)
    )


def _link(secret: str) -> SignInLink:
    if link := accounts.find_link(secret):
        return link
    message = "This link has been used, or has expired. Sign in with your token, or ask for a new link."
    raise Refused(HTTPStatus.GONE, f"{message} {ORGANISERS_WAY_IN}")


def _refuse_without_sign_up(visit: Visit) -> None:
    if visit.state.is_closed(visit.received):
        raise Refused(HTTPStatus.FORBIDDEN, f"Entries have closed. {_TEAMMATES_WAY_IN}")
    if not accounts.join_code():
        raise Refused(HTTPStatus.FORBIDDEN, f"New teams need the organiser's invitation. {_TEAMMATES_WAY_IN}")
