"""`windcity submit --to URL`: uploads a bot to a contest server, and waits for its check."""

import os
import re
import ssl
import tempfile
import time
import zipfile
from pathlib import Path
from typing import Any, TypeVar

import httpx
import msgspec

from windcity_arena.base import MB, ArenaError, CheckFailed, InputError, count, printable, shorten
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
        with open(file, "rb") as content:
            name = printable(file.name)
            entry = server.ask("api/entries", _Entry, "POST", files={"entry": (name, content)})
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


def next_pause(pause: float, place: int) -> float:
    """The seconds until the next poll. The further back an upload is in the queue, the longer it waits."""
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


class _Server:
    def __init__(self, address: Address, token: str) -> None:
        self.address = address
        is_local = is_loopback(address.host)
        try:
            self._client = httpx.Client(
                base_url=str(address),
                headers={"Authorization": f"Bearer {token}", "User-Agent": f"windcity/{__version__}"},
                verify=ssl.create_default_context(),  # the system's authorities, and SSL_CERT_FILE
                trust_env=not is_local,  # a proxy could not reach this machine
                limits=httpx.Limits(max_keepalive_connections=0),  # so there is nothing to close
                timeout=120,
            )
        except (ImportError, ValueError, httpx.InvalidURL) as error:
            raise InputError(f"HTTPS_PROXY or ALL_PROXY names a proxy that cannot be used: {error}") from None
        if address.scheme == "http" and not is_local:
            warn("This address is not https, so others on the network can read your token and your bot.")

    def ask(self, route: str, kind: type[Answer], method: str = "GET", **request: Any) -> Answer:
        """It follows no redirect, which could lead the token or the bot to another host."""
        try:
            answer = self._client.request(method, route, **request)
        except httpx.RequestError as error:
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                raise ArenaError(
                    f"The certificate of {self.address} is not trusted: {error}. "
                    "If the contest has its own authority, name that file in SSL_CERT_FILE."
                ) from None
            raise ArenaError(f"{self.address} does not answer: {str(error).rstrip('.')}.") from None
        if not answer.is_success:
            raise self._refusal(answer)
        try:
            return msgspec.json.decode(answer.content, type=kind)
        except ValueError:
            raise self._no_contest() from None

    def _refusal(self, answer: httpx.Response) -> Exception:
        status = answer.status_code
        try:
            message = shorten(msgspec.json.decode(answer.content, type=_Problem).error, 500)
        except ValueError:  # the answer is a proxy's, or another site's
            message = f"{self.address} answers {status} {answer.reason_phrase}."
        if answer.is_redirect:
            moved = answer.headers.get("Location", "another address").partition("api/")[0]
            return InputError(
                f"{self.address} redirects to {shorten(moved, 200)}. Give that, if it is right."
            )
        if status == 401:
            return InputError(f"{self.address} does not know the token in {TOKEN_VARIABLE}. Get a new one.")
        if status in (404, 405):
            return self._no_contest()
        if status in (400, 413):
            return InputError(message)
        return CheckFailed(message) if status < 500 else ArenaError(message)

    def _no_contest(self) -> InputError:
        return InputError(f"There is no contest at {self.address}. Give the address of its front page.")
