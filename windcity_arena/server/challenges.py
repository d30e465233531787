"""The record of challenges: a row in the database, and a folder with the trial entry and each game.

A file is written before the row names it, so a killed server goes on where it was. Backups leave the folders
out, and `remove_leftovers` then forgets their rows.
"""

import gzip
import math
import secrets
import shutil
import threading
from collections.abc import Iterable
from datetime import datetime, timedelta
from http import HTTPStatus
from pathlib import Path

import msgspec
from django.db.models import QuerySet, Sum

from windcity_arena.base import MB, count, write_whole
from windcity_arena.report import SeatOutput
from windcity_arena.season import (
    OwnGame,
    PlayedGame,
    Problem,
    State,
    challenge_problem,
)
from windcity_arena.server.folders import Folders
from windcity_arena.server.models import Account, Challenge
from windcity_arena.server.refusals import Refused, disk_full, not_found
from windcity_arena.server.uploads import usable_name

MAX_GAMES = 100
MAX_OPEN = 3
"""How many unfinished challenges one team may have."""
KEPT = 20
"""How many of a team's challenges are kept."""
OUTPUT_BYTES = 2 * MB
"""Once a challenge's games take this much, the later ones keep no printing and no notes."""
_HOUR = timedelta(hours=1)
_BLOCK = 4096  # what even one byte takes on most disks
_NO_ROOM = "The server has no room for this challenge now. Try again later, or with a smaller entry."
_admitting = threading.Lock()


def disk_share(folders: Folders) -> int:
    """The bytes that all challenges may take. One team's unfinished ones may take a quarter of that."""
    return min(4096 * MB, folders.disk().total // 10)


def of_team(account: Account) -> QuerySet[Challenge]:
    """Those that are kept, the latest first."""
    return Challenge.objects.filter(account=account, size__isnull=False).order_by("-pk")


def games_left(state: State, account: Account, now: datetime) -> int:
    used = sum(games for _, games in _used_in_last_hour(account, now))
    return max(0, state.settings.challenge_games_an_hour - used)


def _used_in_last_hour(account: Account, now: datetime) -> list[tuple[datetime, int]]:
    """The earliest first. One that ended early counts for the games that it played, and at least one."""
    recent = Challenge.objects.filter(account=account, received__range=(now - _HOUR, now + _HOUR))
    return [
        (each.received, each.games if each.status == Challenge.OPEN else max(1, len(each.results)))
        for each in recent.exclude(status=Challenge.FAILED).order_by("received")
    ]


def refuse_if_turned_away(state: State, account: Account) -> None:
    if problem := challenge_problem(state, account.name):
        raise Refused(HTTPStatus.FORBIDDEN, problem)


def _refuse_over_allowance(state: State, challenge: Challenge) -> None:
    account, now, most = challenge.account, challenge.received, state.settings.challenge_games_an_hour
    allowance = f"A team may play {count(most, 'game')} of challenges in an hour"
    if challenge.games > most:
        raise Refused(HTTPStatus.BAD_REQUEST, f"{allowance}. Ask for fewer.")
    used = _used_in_last_hour(account, now)
    left = most - sum(games for _, games in used)
    excess = challenge.games - left
    for received, games in used if excess > 0 else ():
        if (excess := excess - games) <= 0:
            wait = math.ceil((received + _HOUR - now).total_seconds())
            cure = f"Try again in {count(math.ceil(wait / 60), 'minute')}."
            raise Refused(
                HTTPStatus.TOO_MANY_REQUESTS, f"{allowance}, and yours has {max(0, left)} left. {cure}", wait
            )
    if Challenge.objects.filter(account=account, status=Challenge.OPEN).count() >= MAX_OPEN:
        message = f"A team may have {MAX_OPEN} challenges under way. Wait for one to end, or stop one."
        raise Refused(HTTPStatus.TOO_MANY_REQUESTS, message, 10)


def add(state: State, folders: Folders, challenge: Challenge, trial: Iterable[bytes], size: int) -> None:
    """Stores a new challenge, whose trial entry, if it has one, takes `size` bytes."""
    challenge.receipt, challenge.trial = (
        secrets.token_hex(8),
        challenge.trial and usable_name(challenge.trial),
    )
    challenge.size = size + OUTPUT_BYTES  # until it ends, it holds the room that its games may need
    folder = folders.challenges / challenge.receipt
    _refuse_over_allowance(state, challenge)
    if not folders.disk().has_room_for_games():
        raise disk_full()
    try:
        trial_file(folders, challenge).parent.mkdir(0o700, parents=True)
        if challenge.trial:
            write_whole(trial_file(folders, challenge), trial, mode=0o600, durable=True)
        with _admitting:
            _refuse_over_allowance(state, challenge)  # another may have come in the meantime
            _make_room(folders, challenge.account, challenge.size)
            challenge.save()
            for old in of_team(challenge.account).exclude(status=Challenge.OPEN)[KEPT - 1 :]:
                _remove_files(folders, old)
            Challenge.objects.filter(size=None, received__lt=challenge.received - _HOUR).delete()
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def count_unpacked_trial(folders: Folders, challenge: Challenge) -> None:
    """An archive may be far larger when it is unpacked. Raises `Refused` if there is no room for that."""
    size = _size(unpacked_trial(folders, challenge.receipt))
    with _admitting:
        _make_room(folders, challenge.account, size)
        size += _size(trial_file(folders, challenge).parent) + OUTPUT_BYTES
        _while_open(challenge).update(size=size)


def _make_room(folders: Folders, account: Account, needed: int) -> None:
    """Removes ended challenges: the oldest first, of whichever team takes the most."""
    share, kept = disk_share(folders), Challenge.objects.filter(size__isnull=False)
    unfinished, ended = kept.filter(status=Challenge.OPEN), kept.exclude(status=Challenge.OPEN)
    if _total(unfinished) + needed > share or _total(unfinished.filter(account=account)) + needed > share / 4:
        raise Refused(HTTPStatus.INSUFFICIENT_STORAGE, _NO_ROOM, 60)
    while _total(kept) + needed > share:
        largest = ended.values("account").annotate(bytes=Sum("size")).latest("bytes")["account"]
        _remove_files(folders, ended.filter(account=largest).earliest("pk"))


def _total(challenges: QuerySet[Challenge]) -> int:
    return int(challenges.aggregate(bytes=Sum("size"))["bytes"] or 0)


def remove_all(folders: Folders, account: Account) -> None:
    """For a team that is being removed."""
    for challenge in of_team(account):
        _remove_files(folders, challenge)


def _remove_files(folders: Folders, challenge: Challenge) -> None:
    Challenge.objects.filter(pk=challenge.pk).update(size=None)
    shutil.rmtree(folders.challenges / challenge.receipt, ignore_errors=True)


def _size(folder: Path) -> int:
    return sum(max(_BLOCK, path.lstat().st_size) for path in folder.rglob("*"))


def _while_open(challenge: Challenge) -> QuerySet[Challenge]:
    """For changing its row, which its team may have stopped in the meantime."""
    return Challenge.objects.filter(pk=challenge.pk, status=Challenge.OPEN)


def trial_file(folders: Folders, challenge: Challenge) -> Path:
    return folders.challenges / challenge.receipt / "trial" / (challenge.trial or "none")


def unpacked_trial(folders: Folders, receipt: str) -> Path:
    """The folder from which the trial entry plays. It goes when the challenge ends."""
    return folders.unpacked_trials / receipt


def _game_file(folders: Folders, challenge: Challenge, number: int) -> Path:
    return folders.challenges / challenge.receipt / f"{number}.json.gz"


def add_game(folders: Folders, challenge: Challenge, played: PlayedGame) -> None:
    game, path = played.game, _game_file(folders, challenge, len(challenge.results) + 1)
    if sum(each.stat().st_size for each in path.parent.glob("*.gz")) > OUTPUT_BYTES:
        notice = f"[This challenge has printed {OUTPUT_BYTES // MB} MB; no more of it is kept]"
        muted = {seat: SeatOutput(notice, output.fault) for seat, output in game.output.items()}
        game = OwnGame(game.log, muted)
    write_whole(path, gzip.compress(msgspec.json.encode(game), 6), mode=0o600, durable=True)
    challenge.results.append(msgspec.to_builtins(played.result))
    challenge.problem = challenge.problem or msgspec.to_builtins(played.fault)
    _while_open(challenge).update(results=challenge.results, problem=challenge.problem)


def read_game(folders: Folders, challenge: Challenge, number: int) -> OwnGame:
    try:
        if 1 <= number <= len(challenge.results):
            data = gzip.decompress(_game_file(folders, challenge, number).read_bytes())
            return msgspec.json.decode(data, type=OwnGame)
    except FileNotFoundError:  # it has just been removed to make room for a newer challenge
        pass
    raise not_found("game of this challenge")


def end(folders: Folders, challenge: Challenge, status: str, problem: Problem | None = None) -> None:
    """Does nothing to a challenge that has ended already."""
    reason = {"problem": msgspec.to_builtins(problem)} if problem else {}
    _while_open(challenge).update(status=status, size=_size(folders.challenges / challenge.receipt), **reason)


def remove_leftovers(folders: Folders) -> None:
    """At the start, removes unpacked trial entries, folders with no row, and rows with no folder."""
    for home in (folders.challenges, folders.unpacked_trials):
        home.mkdir(0o700, exist_ok=True)
    present = {path.name for path in folders.challenges.iterdir()}
    kept = dict(Challenge.objects.filter(size__isnull=False).values_list("receipt", "pk"))
    for receipt in kept.keys() - present:
        Challenge.objects.filter(pk=kept[receipt]).delete()
    unwanted = [folders.challenges / name for name in present - kept.keys()]
    for folder in [*unwanted, *folders.unpacked_trials.iterdir()]:
        shutil.rmtree(folder, ignore_errors=True)
