"""`play --browser`: serves one game on this machine, at an address that nobody else can guess."""

import mimetypes
import secrets
import threading
import webbrowser
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

import msgspec

from windcity_arena.base import InputError
from windcity_arena.cli.terminal.output import say
from windcity_arena.lab import LiveGame, read_answer
from windcity_arena.referee import GameRunner, Job, Outcome
from windcity_arena.report import POLICY, assets, play_assets, play_html

_LONGEST_ANSWER = 2**16
_SECONDS_TO_SHOW_THE_END = 10


def play_in_browser(runner: GameRunner, job: Job, seat: int) -> Outcome:
    with _Server(LiveGame(job, seat)) as server:
        address = f"http://127.0.0.1:{server.server_port}{server.root}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        say(f"Play at {address}\nTo give up, press Ctrl-C here.", err=True)
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()  # it may block
        try:
            outcome = server.game.play(runner)
            server.has_shown_the_end.wait(_SECONDS_TO_SHOW_THE_END)
        finally:
            server.shutdown()
    return outcome


class _Server(ThreadingHTTPServer):
    def __init__(self, game: LiveGame) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.game = game
        self.root = f"/{secrets.token_urlsafe(16)}/"
        self.has_shown_the_end = threading.Event()
        self.files = {f"{self.root}assets/{name}": data for name, data in (assets() | play_assets()).items()}
        self.files[self.root] = play_html(game.job.ruleset, self.root, f"{self.root}state").encode()

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A tab that is closed in mid-answer is no error."""


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def do_GET(self) -> None:
        server = self.server
        if self.path == f"{server.root}state":
            state = server.game.state(wait=1)
            self._send(HTTPStatus.OK, state, "application/json")
            if "ending" in msgspec.json.decode(state):
                server.has_shown_the_end.set()
        elif self.path in server.files:
            kind = mimetypes.guess_type(self.path)[0] or "text/html"
            self._send(HTTPStatus.OK, server.files[self.path], kind)
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        if self.path != f"{self.server.root}state" or not length.isdecimal():
            return self.send_error(HTTPStatus.NOT_FOUND)
        try:
            self.server.game.answer(*read_answer(self.rfile.read(min(int(length), _LONGEST_ANSWER))))
        except InputError as error:
            return self._send(
                HTTPStatus.BAD_REQUEST, msgspec.json.encode({"error": str(error)}), "application/json"
            )
        self.do_GET()

    def _send(self, status: HTTPStatus, body: bytes, kind: str) -> None:
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Content-Security-Policy", POLICY)
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass
