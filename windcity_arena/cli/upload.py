"""`windcity submit --to URL`: uploads a bot to a contest server, and waits for its check."""

import http.client
import os
import re
import secrets
import ssl
import tempfile
import time
import urllib.error
import urllib.request
import zipfile
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from windcity_arena.base import MB, ArenaError, CheckFailed, InputError, count, shorten
from windcity_arena.cli.terminal.output import say, warn
from windcity_arena.entries import wanted_files
from windcity_arena.server import Address, is_loopback, parse_address
from windcity_arena.version import __version__

TOKEN_VARIABLE = "WINDCITY_TOKEN"
_OUTAGE_SECONDS = 120  # how long the server may be away, as for a restart, while we wait for the check

Answer = TypeVar("Answer")


class _Team(msgspec.Struct):
    team: str
    max_upload_bytes: int


class _Entry(msgspec.Struct):
    id: str
    status: str
    report: str
    place: int | None = None


class _Problem(msgspec.Struct):
    error: str


def is_address(to: str) -> bool:
    return re.match(r"\s*https?://", to, re.IGNORECASE) is not None


def upload(source: Path, to: str) -> None:
    """Sends a file as it is, and a folder as a zip. Raises `CheckFailed` if the server refuses it."""
    server = _Server(parse_address(to), _token())
    with tempfile.TemporaryDirectory(prefix="windcity-upload-") as scratch:
        team = server.ask("api/team", _Team)  # a wrong token or address shows before anything is sent
        file = _zipped(source, Path(scratch)) if source.is_dir() else source
        if not file.is_file():
            raise InputError(f"{source}: this is not a file or a folder. Give one.")
        if file.stat().st_size > team.max_upload_bytes:
            raise InputError(
                f"{source}: this server takes at most {team.max_upload_bytes / MB:g} MB. "
                "Remove what the bot does not need."
            )
        entry = server.ask("api/entries", _Entry, *_multipart(file))
    say(f"Uploaded {source} for {team.team}. It counts from now, even if you stop waiting.")
    say(f"Follow it at {server.address}entries/{entry.id}")
    entry = _wait(server, entry)
    say(entry.report.rstrip())
    if entry.status != "accepted":
        raise CheckFailed(f"{source} is refused. Any earlier version of {team.team} plays on.")
    say(f"It is now the current version of {team.team}.", fg="green")


def _token() -> str:
    token = os.environ.get(TOKEN_VARIABLE, "").strip().strip("\"'")  # cmd.exe's `set` keeps quotes
    if not token:
        raise InputError(f"Set {TOKEN_VARIABLE} to your team's token. Your team's page can make a new one.")
    if not re.fullmatch(r"[\w-]+", token, re.ASCII):
        raise InputError(f"{TOKEN_VARIABLE} holds no token. A token starts with wc_; a sign-in link is none.")
    return token


def _zipped(folder: Path, scratch: Path) -> Path:
    archive = scratch / f"{folder.resolve().name or 'entry'}.zip"
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as packed:
        for name, path in wanted_files(folder).items():
            packed.write(path, name)
    return archive


def _multipart(file: Path) -> tuple[Iterable[bytes], dict[str, str]]:
    """A form with the one field `entry`, streamed, and its headers."""
    boundary, name = secrets.token_hex(16), re.sub(r'["\\\r\n]', "_", file.name)
    head = f'--{boundary}\r\nContent-Disposition: form-data; name="entry"; filename="{name}"\r\n\r\n'
    before, after = head.encode(errors="replace"), f"\r\n--{boundary}--\r\n".encode()

    def content() -> Iterator[bytes]:
        with opened:
            yield from iter(lambda: opened.read(MB), b"")

    opened = open(file, "rb")  # noqa: SIM115 - now, so that an unreadable file is not blamed on the network
    headers = {
        "Content-Type": f"multipart/form-data; boundary={boundary}",
        "Content-Length": str(len(before) + file.stat().st_size + len(after)),
    }
    return chain([before], content(), [after]), headers


def next_pause(pause: float, place: int) -> float:
    """The seconds until it asks after an upload again. Far back in a long queue, it asks seldom."""
    return min(max(1.3 * pause, 0.2, place / 2), 3 + place, 20)


def _wait(server: "_Server", entry: _Entry) -> _Entry:
    shown, pause, last_answer = "", 0.0, time.monotonic()
    while entry.status == "queued":
        news = f"In the queue, behind {count(entry.place, 'upload')}." if entry.place else "Being checked."
        if news != shown:
            say(shown := news, err=True)
        time.sleep(pause := next_pause(pause, entry.place or 0))
        try:
            entry, last_answer = server.ask(f"api/entries/{entry.id}", _Entry), time.monotonic()
        except ArenaError as error:
            if time.monotonic() - last_answer > _OUTAGE_SECONDS:
                raise ArenaError(f"{error} The upload is safe, and will be checked.") from None
    return entry


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *arguments: Any, **keywords: Any) -> None:
        """The token would follow, to whatever host is named."""


class _Server:
    def __init__(self, address: Address, token: str) -> None:
        self.address = address
        self._headers = {"Authorization": f"Bearer {token}", "User-Agent": f"windcity/{__version__}"}
        is_local = is_loopback(address.host)
        proxies = urllib.request.ProxyHandler({} if is_local else None)
        self._opener = urllib.request.build_opener(_NoRedirects, proxies)
        if address.scheme == "http" and not is_local:
            warn("This address is not https, so others on the network can read your token and your bot.")

    def ask(
        self,
        route: str,
        kind: type[Answer],
        body: Iterable[bytes] | None = None,
        headers: dict[str, str] | None = None,
    ) -> Answer:
        request = urllib.request.Request(f"{self.address}{route}", body, self._headers | (headers or {}))
        try:
            with self._opener.open(request, timeout=120) as response:
                return msgspec.json.decode(response.read(8 * MB), type=kind)
        except urllib.error.HTTPError as error:
            with error:
                raise self._refusal(error) from None
        except ValueError:
            raise self._no_contest() from None
        except (OSError, http.client.HTTPException) as error:
            reason = error.reason if isinstance(error, urllib.error.URLError) else error
            if isinstance(reason, ssl.SSLCertVerificationError):
                raise ArenaError(
                    f"The certificate of {self.address} is not trusted: {reason.verify_message}. "
                    "If the contest has its own authority, name that file in SSL_CERT_FILE."
                ) from None
            said = getattr(reason, "strerror", None) or reason
            raise ArenaError(f"{self.address} does not answer: {said}.") from None

    def _refusal(self, answer: urllib.error.HTTPError) -> Exception:
        try:
            message = shorten(msgspec.json.decode(answer.read(MB), type=_Problem).error, 500)
        except (ValueError, OSError, http.client.HTTPException):  # from a proxy, or another site
            message = f"{self.address} answers {answer.code} {answer.reason}."
        if 300 <= answer.code < 400:
            moved = answer.headers.get("Location", "another address").partition("api/")[0]
            return InputError(
                f"{self.address} redirects to {shorten(moved, 200)}. Give that, if it is right."
            )
        if answer.code == 401:
            return InputError(f"{self.address} does not know the token in {TOKEN_VARIABLE}. Get a new one.")
        if answer.code in (404, 405):
            return self._no_contest()
        if answer.code in (400, 413):
            return InputError(message)
        return CheckFailed(message) if answer.code < 500 else ArenaError(message)

    def _no_contest(self) -> InputError:
        return InputError(f"There is no contest at {self.address}. Give the address of its front page.")
