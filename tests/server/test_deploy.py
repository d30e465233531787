"""The files in deploy/, with only their paths, ports and names filled in, and a real Dask cluster."""

import json
import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.report.conftest import browser  # noqa: F401

DEPLOY = Path(__file__).parents[2] / "deploy"
NGINX_FRAME = """
daemon off;
master_process off;
pid nginx.pid;
error_log error.log;
events {}
http {
    access_log access.log;
    client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    include site.conf;
}
"""


def free_ports(number):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(number)]
    ports = [each.getsockname()[1] for each in sockets]
    for each in sockets:
        each.close()
    return ports


def filled_in(name, replacements):
    text = (DEPLOY / name).read_text()
    for old, new in replacements.items():
        assert old in text
        text = text.replace(old, str(new))
    return text


def unit(arena, port=8000, address="https://example.org/contest/"):
    windcity = Path(sys.executable).with_name("windcity")
    places = {"/opt/windcity/bin/windcity": windcity, "/var/lib/windcity": arena.folder}
    places |= {"/var/cache/windcity": arena.folder / "cache", "https://example.org/contest/": address}
    return filled_in("windcity.service", places | {"--port 8000": f"--port {port}"})


@contextmanager
def running(*command, **keywords):
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **keywords
    ) as process:
        try:
            yield
        finally:
            process.terminate()


def answers(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def behind_nginx(server, arena):
    """Starts the server with the unit's command, at https://127.0.0.1:PORT/contest/."""
    front, back = free_ports(2)
    address, certificate = f"https://127.0.0.1:{front}/contest/", str(arena.folder / "fullchain.pem")
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=contest"
    request += " -addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem"
    subprocess.run(["openssl", *request.split()], cwd=arena.folder, check=True, capture_output=True)
    places = {
        "listen 443": f"listen 127.0.0.1:{front}",
        ":8000": f":{back}",
        "/etc/ssl/windcity": arena.folder,
        "/var/log/nginx": arena.folder,
    }
    arena.write("site.conf", filled_in("nginx.conf", places))
    service = dict(re.findall(r"^(\w+)=(.*)", unit(arena, back, address), re.M))
    env = os.environ | dict([service["Environment"].split("=")])
    server.start(command=shlex.split(service["ExecStart"]), env=env, sign_in=False)
    nginx = shutil.which("nginx") or "/usr/sbin/nginx"
    with running(nginx, "-p", arena.folder, "-e", "error.log", "-c", arena.write("nginx.conf", NGINX_FRAME)):
        server.until(lambda: answers(front))
        server.certificate = certificate
        yield server


def referers_while_signing_in(chromium, link):
    with chromium.new_context(ignore_https_errors=True) as context:
        page, requests = context.new_page(), []
        page.on("request", lambda request: requests.append(request))
        page.goto(link)
        page.get_by_role("button", name="Sign in").click()
        page.wait_for_url("**/me")
        return {request.all_headers().get("referer") for request in requests} - {None}


@pytest.mark.needs("systemd-analyze")
def test_systemd_accepts_the_unit(arena):
    path = arena.write("windcity.service", unit(arena))
    done = subprocess.run(["systemd-analyze", "verify", path], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "windcity.service" not in done.stdout + done.stderr


@pytest.mark.needs("nginx", "openssl")
@pytest.mark.slow
def test_the_units_command_serves_under_a_sub_path_behind_nginx_with_tls(new_server, arena, browser):  # noqa: F811
    with behind_nginx(new_server().create(), arena) as server:
        address, certificate = server.address, server.certificate
        server.organiser = server.visitor()
        signed_in = server.organiser.post(server.organiser_link)
        assert signed_in.headers["Location"] == "/contest/organiser"
        assert {(cookie.secure, cookie.path) for cookie in signed_in.cookies} == {(True, "/contest/")}
        team = server.team()

        arena.write("gale/bot.py", server.bot("gale"))
        (arena.folder / "gale/weights.bin").write_bytes(os.urandom(3 * 2**20))  # over nginx's usual limit
        env = os.environ | {"WINDCITY_TOKEN": team.token}
        assert "is not trusted" in arena("submit", "gale", "--to", address, env=env, status=1).stderr
        arena("submit", "gale", "--to", address.rstrip("/"), env=env | {"SSL_CERT_FILE": certificate})
        assert server.visitor("wc_wrong").upload(bytes(3 * 2**20)).status_code == 401

        pages = [team.get(route).text for route in ("", "me", "enter")] + [
            server.organiser.get("organiser").text
        ]
        links = {link for page in pages for link in re.findall(r'(?:href|src)="(?!data:|#)([^"]*)', page)}
        assert [link for link in links if not link.startswith("/contest/")] == []
        for link in sorted(links):
            visitor = server.organiser if "organiser" in link else team
            assert visitor.get(link.removeprefix("/contest/")).status_code == 200, link
        assert f"--to {address}" in pages[2]
        assert team.get("api/openapi.json").json()["servers"] == [{"url": address.rstrip("/")}]

        link, _ = server.invite("By browser")
        assert server.visitor().get(link.replace("https:", "http:")).status_code == 400  # nginx's own answer
        assert referers_while_signing_in(browser, link) == {address.removesuffix("contest/")}
        server.stop()
        assert server.visitor().get(link).status_code == 502
    logged = (arena.folder / "access.log").read_text() + (arena.folder / "error.log").read_text()
    assert "/contest/api/entries" in logged
    assert "/contest/assets/live.js" in logged
    assert "/sign-in/" not in logged
    assert team.token not in logged


@pytest.mark.needs("module:distributed")
@pytest.mark.slow
def test_with_a_cluster_the_games_wait_for_it_and_are_played_there(new_server, arena):
    [port] = free_ports(1)
    address, dask = f"tcp://127.0.0.1:{port}", [sys.executable, "-m", "dask"]
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with running(*dask, "scheduler", "--port", str(port), *local, cwd=arena.folder):
        server = new_server().create()
        assert server.season.enter(arena.write("gale.py", server.bot("gale")), "Gale").accepted
        server.until(lambda: answers(port))
        server.start("--cluster", address)
        server.organiser.post("organiser/season", action="resume")
        server.until(lambda: "worker" in server.log)
        assert server.season.state().games == 0
        with running(*dask, "worker", address, "--nthreads", "1", "--no-nanny", *local, cwd=arena.folder):
            server.until(lambda: server.season.state().games)
            assert address in server.organiser.get("organiser").text
            server.stop()


def test_without_a_sandbox_the_demo_says_what_to_do(arena):
    env, command = os.environ | {"WINDCITY_LAUNCH": "fresh"}, [sys.executable, DEPLOY / "demo.py", "contest"]
    done = subprocess.run(command, cwd=arena.folder, env=env, capture_output=True, text=True)
    assert done.returncode == 1
    assert "`isolation: process` in contest/season.yaml.\nThen run `make serve` again." in done.stderr


@pytest.mark.extended
def test_the_demo_opens_a_contest_with_teams(new_server, arena):
    server = new_server()
    opener = arena.write("browser", '#!/bin/sh\necho "$1" > opened.tmp && mv opened.tmp opened\n')
    opener.chmod(0o700)
    command = [sys.executable, DEPLOY / "demo.py", "contest", "--port", "0", "--workers", "1"]
    server.start(command=command, env=os.environ | {"BROWSER": str(opener)})
    server.until((arena.folder / "opened").exists)
    assert (arena.folder / "opened").read_text().strip() == server.address
    rows = json.loads(server.visitor().get("api/leaderboard").text)["standings"]
    assert {row["bot"] for row in rows} == {"Careful", "Thrifty", "Surveyor", "Breeze", "greedy"}
    newcomer = server.visitor()
    assert newcomer.post(re.search(r"^Team +(\S+)", server.log, re.M)[1]).status_code == 303
    assert "Newcomer" in newcomer.get("editor").text
