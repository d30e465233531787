"""Talks to a contest server with a team's token, for `submit --to URL` and the `team` commands."""

import os
import re
import ssl
import time
import zipfile
from pathlib import Path
from typing import Any, TypeVar

import httpx
import msgspec

from windcity_arena.base import MB, ArenaError, CheckFailed, InputError, printable, scratch_folder, shorten
from windcity_arena.cli.terminal.output import warn
from windcity_arena.entries import wanted_files
from windcity_arena.server import is_loopback, parse_address
from windcity_arena.version import __version__

TOKEN_VARIABLE = "WINDCITY_TOKEN"
_OUTAGE_SECONDS = 120
_PAUSES_FOR_A_PROXY = (1, 2, 4, 8, 15, 30)

Answer = TypeVar("Answer")


class Team(msgspec.Struct):
    team: str
    max_upload_bytes: int


class _Problem(msgspec.Struct):
    error: str


class Server:
    def __init__(self, to: str) -> None:
        self.address = address = parse_address(to)
        token = _token()
        is_local = is_loopback(address.host)
        try:
            self._client = httpx.Client(
                base_url=str(address),
                headers={"Authorization": f"Bearer {token}", "User-Agent": f"windcity/{__version__}"},
                verify=_trusted_authorities(),
                trust_env=not is_local,  # a proxy could not reach this machine
                # No connection stays open, so the client needs no closing.
                limits=httpx.Limits(max_keepalive_connections=0),
                timeout=120,
            )
        except (ImportError, ValueError, httpx.InvalidURL) as error:
            raise InputError(f"HTTPS_PROXY or ALL_PROXY names a proxy that cannot be used: {error}") from None
        if address.scheme == "http" and not is_local:
            warn("This address is not https, so others on the network can read your token and your bot.")

    def ask(self, route: str, kind: type[Answer], method: str = "GET", **request: Any) -> Answer:
        """It follows no redirect, which could lead the token or the bot to another host."""
        try:
            answer = self._past_the_proxy(method, route, request)
        except httpx.RequestError as error:
            if found := re.search(r"certificate verify failed: (.*?)\.? \(", str(error)):
                cure = "Check the address and your clock, and otherwise tell the organiser."
                if "issuer" in found[1] or "signed" in found[1]:
                    cure = "If the contest has its own authority, name that file in SSL_CERT_FILE."
                raise ArenaError(
                    f"The certificate of {self.address} is not trusted: {found[1]}. {cure}"
                ) from None
            raise ArenaError(f"{self.address} does not answer: {str(error).rstrip('.')}.") from None
        if not answer.is_success:
            raise self._refusal(answer)
        try:
            return msgspec.json.decode(answer.content, type=kind)
        except ValueError:
            raise self._no_contest() from None

    def send_bot(self, route: str, kind: type[Answer], source: Path, team: Team, **fields: object) -> Answer:
        """Sends a file as it is, and a folder as a zip."""
        with scratch_folder() as scratch:
            file = _zipped(source, scratch) if source.is_dir() else source
            if not file.is_file():
                raise InputError(f"{source}: this is not a file or a folder. Give one.")
            if file.stat().st_size > team.max_upload_bytes:
                raise InputError(
                    f"{source}: this server takes at most {team.max_upload_bytes / MB:g} MB. "
                    "Remove what the bot does not need."
                )
            with open(file, "rb") as content:
                return self.ask(
                    route, kind, "POST", data=fields, files={"entry": (printable(file.name), content)}
                )

    def ask_again(self, route: str, kind: type[Answer], pause: float, if_lost: str) -> Answer:
        """Asks after a pause, and keeps trying while the server is away, as for a restart."""
        give_up = time.monotonic() + _OUTAGE_SECONDS
        while True:
            time.sleep(pause)
            try:
                return self.ask(route, kind)
            except ArenaError as error:
                if time.monotonic() > give_up:
                    raise ArenaError(f"{error} {if_lost}") from None
            pause = next_pause(pause, 0)

    def _past_the_proxy(self, method: str, route: str, request: dict[str, Any]) -> httpx.Response:
        """A proxy's 429 means that the server never saw the request, so it is safe to send it again."""
        for pause in _PAUSES_FOR_A_PROXY:
            answer = self._client.request(method, route, **request)
            if answer.status_code != 429 or _problem_in(answer) is not None:
                return answer
            asked = answer.headers.get("Retry-After", "")
            time.sleep(min(int(asked), _PAUSES_FOR_A_PROXY[-1]) if asked.isdecimal() else pause)
        return self._client.request(method, route, **request)

    def _refusal(self, answer: httpx.Response) -> Exception:
        status = answer.status_code
        problem = _problem_in(answer)
        is_ours = problem not in (None, "There is no such page.")
        message = problem or f"{self.address} answers {status} {answer.reason_phrase}."
        if answer.is_redirect:
            moved = answer.headers.get("Location", "another address").partition("api/")[0]
            return InputError(
                f"{self.address} redirects to {shorten(moved, 200)}. Give that, if it is right."
            )
        if status == 401:
            return InputError(f"{self.address} does not know the token in {TOKEN_VARIABLE}. Get a new one.")
        if status == 405 or (status == 404 and not is_ours):
            return self._no_contest()
        if status in (400, 404, 413):
            return InputError(message)
        if not is_ours:  # a proxy answered, so the contest has not refused it
            return ArenaError(f"{message} Try again in a few minutes.")
        return CheckFailed(message) if status < 500 else ArenaError(message)

    def _no_contest(self) -> InputError:
        return InputError(
            f"There is no contest at {self.address}. Give the address of its front page. "
            "If this is it, the server is too old for this command."
        )


def _problem_in(answer: httpx.Response) -> str | None:
    """The contest's own message. None if the answer is a proxy's, or another site's."""
    try:
        return shorten(msgspec.json.decode(answer.content, type=_Problem).error, 500)
    except ValueError:
        return None


def _trusted_authorities() -> ssl.SSLContext:
    """The system's, and those in SSL_CERT_FILE."""
    context = ssl.create_default_context()
    # Python 3.13 turned this on. It refuses many home-made authorities that browsers and curl accept.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context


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
    """The seconds until the next poll. The further back in the queue, the longer."""
    return min(max(1.3 * pause, 0.2, place / 2), 3 + place, 20)
