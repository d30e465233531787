"""Signing in by a token or a link, and signing up with the join code."""

from http import HTTPStatus

from django.db import transaction
from django.http import HttpResponse
from django.middleware.csrf import rotate_token

from windcity_arena.base import InputError, quote
from windcity_arena.server import accounts
from windcity_arena.server.models import Account, SignInLink
from windcity_arena.server.refusals import RateLimit, Refused
from windcity_arena.server.visit import Visit

# For each address. A whole class may share one.
_WRONG_CODES = RateLimit("20/minute", "Too many wrong codes came from your address.")
_SIGN_UPS = RateLimit("300/hour", "Too many teams have signed up from your address.")
# For each account, since every sign-in stores a session.
_SIGN_INS = RateLimit("60/hour", "Your team has signed in too often.")


def form(visit: Visit, problem: str = "") -> HttpResponse:
    status = HTTPStatus.FORBIDDEN if problem else HTTPStatus.OK
    return visit.page("sign_in", status, problem=problem, can_join=bool(accounts.join_code()))


def by_token(visit: Visit) -> HttpResponse:
    account = accounts.by_token(visit.field("token"))
    if account is None:
        return form(visit, "No team has that token. The organiser can give you a new one.")
    _SIGN_INS.refuse_if_reached(account.pk)
    _SIGN_INS.count(account.pk)
    return _welcome(visit, account)


def link_form(visit: Visit, secret: str) -> HttpResponse:
    """Opening a link does not use it up, since mail programs open links to scan them."""
    return visit.page("link", invited=_link(secret).account)


@transaction.atomic
def by_link(visit: Visit, secret: str) -> HttpResponse:
    return _welcome(visit, accounts.use_link(_link(secret)))


def sign_out(visit: Visit) -> HttpResponse:
    if visit.account and visit.field("action") == "everywhere":
        accounts.sign_out_everywhere(visit.account)
    visit.request.session.flush()
    return visit.go_to("", "You are signed out.")


def join_form(visit: Visit, problem: str = "") -> HttpResponse:
    _refuse_without_sign_up(visit)
    status = HTTPStatus.BAD_REQUEST if problem else HTTPStatus.OK
    return visit.page("join", status, problem=problem, typed=visit.field("team"), code=visit.field("code"))


def join(visit: Visit) -> HttpResponse:
    _refuse_without_sign_up(visit)
    client = visit.request.META["REMOTE_ADDR"]
    _WRONG_CODES.refuse_if_reached(client)
    _SIGN_UPS.refuse_if_reached(client)
    if not accounts.is_join_code(visit.field("code")):
        _WRONG_CODES.count(client)
        return join_form(visit, "That is not the join code. Ask the organiser for it.")
    try:
        with transaction.atomic():
            name = visit.contest.season.team_name(visit.field("team"))
            if accounts.find_team(name) or visit.state.find(name):  # the organiser may have entered it
                raise InputError(f"There is a team {quote(name)} already. Choose another name.")
            visit.account = accounts.add_team(name)
            token = accounts.replace_token(visit.account)
            _welcome(visit, visit.account)
    except InputError as error:
        return join_form(visit, str(error))
    _SIGN_UPS.count(client)
    return visit.page("token", token=token, address=visit.address)


def _welcome(visit: Visit, account: Account) -> HttpResponse:
    accounts.sign_in(visit.request.session, account)
    rotate_token(visit.request)
    return visit.go_to("organiser" if account.is_organiser else "me")


def _link(secret: str) -> SignInLink:
    if link := accounts.find_link(secret):
        return link
    message = "This link has been used, or has expired. Sign in with your token, or ask for a new link."
    raise Refused(HTTPStatus.GONE, message)


def _refuse_without_sign_up(visit: Visit) -> None:
    if visit.state.is_closed(visit.received):
        raise Refused(HTTPStatus.FORBIDDEN, "Entries have closed.")
    if not accounts.join_code():
        raise Refused(HTTPStatus.FORBIDDEN, "Teams join by invitation. Ask the organiser for one.")
