"""No client can hold the server up, by pausing a download or by never finishing its request."""

import contextlib
import http.client
import socket
import subprocess
import sys

import pytest

from windcity_arena.server import listener

SCRIPT = """
import itertools, socket, sys
from django.conf import settings
from django.http import HttpResponse, StreamingHttpResponse
from windcity_arena.server import listener, log, sending
from windcity_arena.server.address import Address

def broken():
    yield bytes(2**17)
    raise OSError(5, "Input/output error")

def application(environ, start_response):
    start_response("200 OK", [])
    bodies = {"/endless": itertools.repeat(bytes(2**16)), "/short": [b"", b"who", b"le"], "/broken": broken()}
    return StreamingHttpResponse(bodies[environ["PATH_INFO"]])

settings.configure()
log.to_standard_error()
listener._SILENT_SECONDS, sending.PATIENCE, sending.AT_ONCE = 2, 0.2, listener.THREADS + 4
listener.run(application, socket.socket(fileno=int(sys.argv[1])), Address("http", "x", 1), None, False)
"""


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    log = tmp_path_factory.mktemp("listener") / "log"
    with listener.bind("127.0.0.1", 0) as listening, open(log, "w") as errors:
        command = [sys.executable, "-c", SCRIPT, str(listening.fileno())]
        with subprocess.Popen(command, pass_fds=[listening.fileno()], stderr=errors) as process:
            yield listening.getsockname(), log
            process.kill()


def ask(address, path):
    connection = http.client.HTTPConnection(*address, timeout=120)
    connection.request("GET", path, headers={"Connection": "close"})
    return connection.getresponse()


def test_paused_downloads_hold_up_nobody_and_one_can_go_on(served):
    address, _ = served
    with contextlib.ExitStack() as stack:
        paused = [stack.enter_context(ask(address, "/endless")) for _ in range(listener.THREADS + 2)]
        assert ask(address, "/short").read() == b"whole"
        assert len(paused[0].read(2**25)) == 2**25
        for _ in range(10):  # more than may be under way at once
            stack.enter_context(ask(address, "/endless"))
        assert ask(address, "/short").read() == b"whole"


def test_a_download_that_fails_is_cut_off_and_logged(served):
    address, log = served
    with pytest.raises(http.client.IncompleteRead):
        ask(address, "/broken").read()
    assert "Input/output error" in log.read_text()
    assert "Traceback" not in log.read_text()


def test_a_request_that_is_never_finished_is_dropped(served):
    address, _ = served
    starts = [b"", b"GET /short HTTP/1.1\r\nHo", b"GET /short HTTP/1.1\r\nHost: x\r\n\r\nGET /sh"]
    connections = [socket.create_connection(address, timeout=120) for _ in starts]
    for connection, start in zip(connections, starts, strict=True):
        connection.sendall(start)
    answers = []
    for connection in connections:
        with connection, connection.makefile("rb") as answer:
            answers.append(answer.read()[:12])
    assert answers == [b"", b"", b"HTTP/1.1 200"]
