"""The client, against a stand-in for a contest behind a proxy with TLS."""

import json
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from windcity_arena.base import ArenaError, CheckFailed
from windcity_arena.cli import client

pytestmark = pytest.mark.needs("openssl")

TEAM = client.Team("Gale", 1000)
TAKEN = 200, json.dumps({"team": "Gale", "max_upload_bytes": 1000})
PROXY_IS_BUSY = 429, "<html>Too Many Requests</html>"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.bodies.append(self.rfile.read(int(self.headers["Content-Length"])))
        status, text = self.server.answers.pop(0)
        self.send_response(status)
        self.send_header("Retry-After", "0")
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text.encode())


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    """Its authority is home-made, and like most of those does not say what its key is for."""
    folder = tmp_path_factory.mktemp("authority")
    (folder / "bot.py").write_text("the source")
    (folder / "names").write_text("subjectAltName=IP:127.0.0.1")
    key = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes"
    for command in (
        f"req -x509 {key} -subj /CN=authority -keyout ca.key -out ca.pem",
        f"req {key} -subj /CN=contest -keyout own.key -out own.csr",
        "x509 -req -in own.csr -CA ca.pem -CAkey ca.key -CAcreateserial -extfile names -out own.pem",
    ):
        subprocess.run(["openssl", *command.split()], cwd=folder, check=True, capture_output=True)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(folder / "own.pem", folder / "own.key")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket, server.folder = context.wrap_socket(server.socket, server_side=True), folder
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def send(contest, monkeypatch):
    usual = ssl.create_default_context

    def as_on_python_313():
        context = usual()
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    def send(*answers, host="127.0.0.1"):
        contest.answers, contest.bodies = list(answers), []
        server = client.Server(f"https://{host}:{contest.server_port}/")
        return server.send_bot("api/entries", client.Team, contest.folder / "bot.py", TEAM)

    monkeypatch.setattr(ssl, "create_default_context", as_on_python_313)
    monkeypatch.setenv("WINDCITY_TOKEN", "wc_token")
    monkeypatch.setenv("SSL_CERT_FILE", str(contest.folder / "ca.pem"))
    return send


def test_an_upload_that_the_proxy_turns_away_is_sent_again_whole(send, contest):
    assert send(PROXY_IS_BUSY, PROXY_IS_BUSY, TAKEN) == TEAM
    assert [b"the source" in body for body in contest.bodies] == [True] * 3


def test_only_the_contests_own_answer_is_a_refusal(send):
    with pytest.raises(CheckFailed, match="5 times"):
        send((429, json.dumps({"error": "A team may upload 5 times in 24 hours."})))
    for answers in ([PROXY_IS_BUSY] * 7, [(403, "Forbidden")], [(502, "Bad Gateway")]):
        with pytest.raises(ArenaError, match="Try again"):
            send(*answers)


def test_the_advice_on_a_certificate_fits_the_cause(send, monkeypatch):
    with pytest.raises(ArenaError, match=r"mismatch.*Check the address"):
        send(host="localhost")
    monkeypatch.delenv("SSL_CERT_FILE")
    with pytest.raises(ArenaError, match="name that file in SSL_CERT_FILE"):
        send()
