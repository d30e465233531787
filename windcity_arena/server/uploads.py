"""The queue of uploads: a row in the database, and until it is checked a file in the season's queue/.

The file is written before its row and removed after its verdict, so a queued row always has its file,
whenever the server was killed.
"""

import hashlib
import os
import secrets
import shutil
import tempfile
from collections.abc import Iterable
from datetime import datetime
from http import HTTPStatus
from pathlib import Path

from django.db import transaction

from windcity_arena.base import printable, sync
from windcity_arena.season import Season
from windcity_arena.server import allowance
from windcity_arena.server.folders import Folders
from windcity_arena.server.models import Account, Upload
from windcity_arena.server.refusals import Refused

MAX_QUEUED = 10
"""How many uploads one team may have in the queue."""
_MAX_NAME_BYTES = 200


def refusal(season: Season, account: Account, now: datetime, file_sha256: str = "") -> Refused | None:
    """Why the team may not upload the file with this hash now. Without a hash, any new file is meant."""
    if refused := allowance.refusal(season, account, now, file_sha256):
        return refused
    if Upload.objects.filter(account=account, status=Upload.QUEUED).count() >= MAX_QUEUED:
        message = f"A team may have {MAX_QUEUED} uploads in the queue. Wait until one is checked."
        return Refused(HTTPStatus.TOO_MANY_REQUESTS, message, 10)
    return None


def add(
    season: Season,
    folders: Folders,
    account: Account,
    name: str,
    content: Iterable[bytes],
    received: datetime,
) -> Upload:
    """Once this returns, the upload survives a power cut."""
    refused = refusal(season, account, received)
    # The daily limit is judged below, since the same bytes again are free.
    if refused and refused.status == HTTPStatus.FORBIDDEN:
        raise refused
    upload = Upload(
        receipt=secrets.token_hex(8), account=account, file_name=usable_name(name), received=received
    )
    upload.line = season.state().position.line
    staged, queued = Path(tempfile.mkdtemp(dir=folders.scratch)), folders.queue / upload.receipt
    try:
        with open(staged / upload.file_name, "w+b") as file:
            os.fchmod(file.fileno(), 0o600)
            file.writelines(content)
            file.flush()
            os.fsync(file.fileno())
            upload.size = file.tell()
            file.seek(0)
            upload.file_sha256 = hashlib.file_digest(file, "sha256").hexdigest()
        sync(staged)
        staged = staged.rename(queued)
        sync(folders.queue)
        with transaction.atomic():
            if refused := refusal(season, account, received, upload.file_sha256):
                raise refused
            upload.save()
    except BaseException:
        shutil.rmtree(staged, ignore_errors=True)
        raise
    return upload


def file_of(folders: Folders, upload: Upload) -> Path:
    return folders.queue / upload.receipt / upload.file_name


def explain_wait(upload: Upload, report: str) -> None:
    Upload.objects.filter(pk=upload.pk).update(report=report)


def finish(folders: Folders, upload: Upload, accepted: bool, report: str, sha256: str | None) -> None:
    status = Upload.ACCEPTED if accepted else Upload.REFUSED
    Upload.objects.filter(pk=upload.pk).update(status=status, report=report, sha256=sha256)
    shutil.rmtree(folders.queue / upload.receipt, ignore_errors=True)


def queued() -> list[Upload]:
    """The earliest first."""
    waiting = Upload.objects.filter(status=Upload.QUEUED).select_related("account")
    return list(waiting.order_by("pk"))


def remove_leftovers(folders: Folders) -> None:
    """Removes what a killed server left: uploads that were never acknowledged, or are already checked."""
    wanted = {upload.receipt for upload in queued()}
    stale = [path for path in folders.queue.iterdir() if path.name not in wanted]
    for path in [*stale, *folders.scratch.iterdir()]:
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink()


def usable_name(name: str) -> str:
    """The name tells the language by its ending, and for Java the class. Django has removed any folder."""
    name = printable(name).replace("\\", "_").replace("/", "_").strip().lstrip(".")
    return name.encode()[-_MAX_NAME_BYTES:].decode(errors="ignore").lstrip(".") or "entry"
