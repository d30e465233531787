"""Accounts, with their invitations, tokens, sign-in links and sessions.

Tokens and links are 256 random bits, so nobody can guess one, and a plain SHA-256 is a safe way to store it.
"""

import hashlib
import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import timedelta

from django.contrib.sessions.backends.base import SessionBase
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from windcity_arena.base import InputError, fold, printable
from windcity_arena.entries import same_name_key
from windcity_arena.season import Season, State, TakenNames
from windcity_arena.server.models import Account, Setting, SignInLink, Upload

LINK_DAYS = 7
MAX_TEAMS = 5000
MAX_MEMBERS, MAX_CONTACT = 1000, 200
"""In characters."""
_CODE_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # without those that are easily confused, such as l and 1


@dataclass(frozen=True)
class Invitation:
    team: str
    token: str
    link: str
    replaces: bool
    """Whether the team had a token, which now no longer works."""


@dataclass
class Invited:
    invitations: list[Invitation] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """Teams that have an account already, and keep their token."""
    refused: list[str] = field(default_factory=list)
    """For each of a roster's teams that is left out, why."""
    organiser_link: str | None = None
    link_days: int = LINK_DAYS


def find_team(name: str) -> Account | None:
    return Account.objects.exclude(key="").filter(key=same_name_key(name)).first()


def team_names() -> list[str]:
    return list(Account.objects.exclude(key="").values_list("name", flat=True))


def free_name(season: Season, typed: str, taken: TakenNames) -> str:
    """The name for a team that has no account. `taken` holds the names of those that have, and gains it."""
    name = season.team_name(typed)
    if not season.state().find(name):  # the organiser may have entered it
        taken.take(name)
    return name


def follow_renames(state: State) -> bool:
    """Gives accounts the names that the journal has, since `season rename` changes only that.

    Returns whether there was a new rename.
    """
    followed = f"{state.commitment} {state.renames}"
    if not state.renames or Setting.read("renames") == followed:
        return False
    with transaction.atomic():
        for account in Account.objects.exclude(key=""):
            name = state.present_name(account.name)
            if name != account.name and find_team(name) in (None, account):
                Account.objects.filter(pk=account.pk).update(name=name, key=same_name_key(name))
        Setting.write("renames", followed)
    return True


def organiser() -> Account:
    return Account.objects.get_or_create(key="", defaults={"name": "Organiser"})[0]


@transaction.atomic
def invite_teams(season: Season, address: str, if_new: Iterable[str], anew: Iterable[str] = ()) -> Invited:
    """Teams in `anew` get a new token even if they have one. If any name is unusable, nobody is invited."""
    follow_renames(season.state())
    invited, seen, taken = Invited(), set(), TakenNames(team_names())
    for typed, replaces in [*((name, True) for name in anew), *((name, False) for name in if_new)]:
        known = find_team(typed)
        name = known.name if known else free_name(season, typed, taken)
        if same_name_key(name) in seen:
            continue
        seen.add(same_name_key(name))
        if known and not replaces:
            invited.skipped.append(name)
            continue
        account = known or add_team(name)
        token = replace_token(account)
        invited.invitations.append(Invitation(account.name, token, make_link(account, address), bool(known)))
    return invited


def link_for_team(season: Season, name: str, address: str) -> str:
    """Makes the team if it is new. One that exists keeps its token and its sessions."""
    follow_renames(season.state())
    account = find_team(season.state().present_name(name))
    return (
        make_link(account, address) if account else invite_teams(season, address, [name]).invitations[0].link
    )


def add_team(team: str) -> Account:
    if Account.objects.exclude(key="").count() >= MAX_TEAMS:
        raise InputError(f"A contest can have {MAX_TEAMS:,} teams, and this one is full.")
    return Account.objects.create(name=team, key=same_name_key(team))


@transaction.atomic
def delete_team(account: Account) -> None:
    Upload.objects.filter(account=account).delete()
    account.delete()


def set_details(account: Account, members: str, contact: str, accepts_rules: bool = False) -> None:
    members = "\n".join(printable(" ".join(line.split())) for line in members.splitlines() if line.strip())
    contact = printable(" ".join(contact.split()))
    if len(members) > MAX_MEMBERS or len(contact) > MAX_CONTACT:
        raise InputError(
            f"The members may take {MAX_MEMBERS:,} characters, and the contact {MAX_CONTACT}. Shorten them."
        )
    account.members, account.contact = members, contact
    if accepts_rules and not account.accepted_rules:
        account.accepted_rules = timezone.now()
    account.save(update_fields=["members", "contact", "accepted_rules"])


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
    """The organiser's first sign-in ends all their links, since each earlier start printed one."""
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
    account = Account.objects.filter(pk=session["account"], epoch=session["epoch"]).first()
    if "organiser" in session and not (account and organiser_behind(session)):
        return organiser_behind(session)
    return account


def organiser_behind(session: SessionBase) -> Account | None:
    """The organiser, if they have signed in as a team. They stay the organiser meanwhile."""
    if "organiser" not in session:
        return None
    return Account.objects.filter(key="", epoch=session["organiser"]).first()


def sign_in(session: SessionBase, account: Account) -> None:
    before = organiser_behind(session) or by_session(session)
    session.clear_expired()
    session.flush()  # a new session key, against session fixation
    session.update({"account": account.pk, "epoch": account.epoch})
    if before and before.is_organiser and not account.is_organiser:
        session["organiser"] = before.epoch
    else:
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
