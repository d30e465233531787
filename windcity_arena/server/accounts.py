"""Tokens, sign-in links and sessions.

Tokens and links are 256 random bits, so nobody can guess one, and a plain SHA-256 is a safe way to store it.
"""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import timedelta

from django.contrib.sessions.backends.base import SessionBase
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from windcity_arena.base import InputError, fold
from windcity_arena.entries import same_name_key
from windcity_arena.server.models import Account, Setting, SignInLink

LINK_DAYS = 7
MAX_TEAMS = 5000
_CODE_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that looks like another


@dataclass(frozen=True)
class Invitation:
    team: str
    token: str
    link: str
    replaces: bool
    """Whether the team had a token, which now no longer works."""


def find_team(name: str) -> Account | None:
    return Account.objects.exclude(key="").filter(key=same_name_key(name)).first()


def organiser() -> Account:
    return Account.objects.get_or_create(key="", defaults={"name": "Organiser"})[0]


@transaction.atomic
def invite(team: str, address: str) -> Invitation:
    """Makes the team's account if need be, and a new token and link."""
    known = find_team(team)
    account = known or add_team(team)
    return Invitation(account.name, replace_token(account), make_link(account, address), known is not None)


def add_team(team: str) -> Account:
    if Account.objects.exclude(key="").count() >= MAX_TEAMS:
        raise InputError(f"A contest can have {MAX_TEAMS:,} teams, and this one is full.")
    return Account.objects.create(name=team, key=same_name_key(team))


@transaction.atomic
def replace_token(account: Account) -> str:
    """Whoever held the old token, an unused link or a session is locked out."""
    token = f"wc_{secrets.token_urlsafe(32)}"
    Account.objects.filter(pk=account.pk).update(token_hash=_hash(token))
    sign_out_everywhere(account)
    return token


@transaction.atomic
def sign_out_everywhere(account: Account) -> None:
    Account.objects.filter(pk=account.pk).update(epoch=F("epoch") + 1)
    SignInLink.objects.filter(account=account).delete()
    account.refresh_from_db()


@transaction.atomic
def make_link(account: Account, address: str) -> str:
    secret, expires = secrets.token_urlsafe(32), timezone.now() + timedelta(days=LINK_DAYS)
    SignInLink.objects.filter(expires__lt=timezone.now()).delete()
    SignInLink.objects.create(account=account, secret_hash=_hash(secret), expires=expires)
    return f"{address}sign-in/{secret}"


def find_link(secret: str) -> SignInLink | None:
    return SignInLink.objects.filter(secret_hash=_hash(secret), expires__gt=timezone.now()).first()


def use_link(link: SignInLink) -> Account:
    """The first sign-in also ends the organiser's other links, which earlier starts have left in the log."""
    account = link.account
    if account.is_organiser and account.last_sign_in is None:
        SignInLink.objects.filter(account=account).delete()
    else:
        link.delete()
    return account


def by_token(token: str) -> Account | None:
    return Account.objects.filter(token_hash=_hash(token.strip())).first()


def by_authorization(header: str) -> Account | None:
    scheme, _, token = header.strip().partition(" ")
    return by_token(token) if scheme.lower() == "bearer" else None


def by_session(session: SessionBase) -> Account | None:
    if "account" not in session:
        return None
    return Account.objects.filter(pk=session["account"], epoch=session["epoch"]).first()


def sign_in(session: SessionBase, account: Account) -> None:
    session.clear_expired()
    session.flush()  # a new session key, so that one that somebody planted is worth nothing
    session.update({"account": account.pk, "epoch": account.epoch})
    Account.objects.filter(pk=account.pk).update(last_sign_in=timezone.now())


def join_code() -> str:
    """Empty while sign-up is closed."""
    return Setting.read("join_code")


def open_sign_up() -> None:
    groups = ("".join(secrets.choice(_CODE_LETTERS) for _ in range(4)) for _ in range(3))
    Setting.write("join_code", "-".join(groups))


def close_sign_up() -> None:
    Setting.write("join_code", "")


def is_join_code(typed: str) -> bool:
    code = join_code()
    return bool(code) and secrets.compare_digest(_hash(fold(typed)), _hash(fold(code)))


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
