"""A contest server in the last minute before its deadline.

It starts a real server on loopback. While the ladder plays, each team uploads a bot of its own at a random
moment and follows it as `submit` does, and each reader opens a page about once a second, half of them the
leaderboard. The readers go on until the last check is done, or for 100 seconds at most. Then the server is
killed, and each upload must be either in the journal or still whole in the queue. The clients run on the same
machine, so they take some of its cores. The exit status is 1 if a target is missed.
"""

import http.client
import json
import math
import random
import statistics
import subprocess
import sys
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from pathlib import Path

import psutil

from benchmarks.measuring import WINDCITY, windcity
from windcity_arena.cli.client import next_pause
from windcity_arena.season import Season

TARGET_MS = 200
LEADERBOARDS = ["/", "/api/leaderboard"]
PAGES = [*LEADERBOARDS * 2, "/games", "/team?name=greedy", "/rules", "replay"]
SETTINGS = "name: Deadline\nruleset: contest\ntable_size: 2\nhouse: [greedy, random]\nbatch: {batch}\n"
BOT = """
from windcity_arena.builtin import Greedy

class Entry(Greedy):
    team = {team!r}
"""


class Crowd:
    def __init__(self, port, season):
        self.port, self.season = port, season
        self.times, self.errors = defaultdict(list), []
        self.over = threading.Event()

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)

    def ask(self, connection, label, path, body=None, headers=None):
        start = time.perf_counter()
        try:
            connection.request("POST" if body else "GET", path, body, headers or {})
            response = connection.getresponse()
            content = response.read()
        except (OSError, http.client.HTTPException) as error:
            connection.close()
            self.errors.append(f"{label}: {error!r}")
            return None
        self.times[label].append(1000 * (time.perf_counter() - start))
        if response.status != (202 if body else 200):
            self.errors.append(f"{label}: {response.status}")
            return None
        return content

    def read(self, number, replays):
        rng, connection = random.Random(number), self.connect()
        while not self.over.wait(rng.uniform(0.5, 1.5)):
            page = rng.choice(PAGES)
            self.ask(connection, page, rng.choice(replays) if page == "replay" else page)

    def upload(self, team, token, delay):
        """The upload as the API last described it, and the seconds until its verdict."""
        time.sleep(delay)
        connection, start = self.connect(), time.monotonic()
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "multipart/form-data; boundary=part"}
        head = '--part\r\nContent-Disposition: form-data; name="entry"; filename="bot.py"\r\n\r\n'
        answer = self.ask(
            connection, "upload", "/api/entries", f"{head}{BOT.format(team=team)}\r\n--part--\r\n", headers
        )
        entry, pause = json.loads(answer or '{"status": "lost"}'), 0
        while entry["status"] == "queued" and not self.over.wait(pause := next_pause(pause, entry["place"])):
            answer = self.ask(connection, "status", f"/api/entries/{entry['id']}", headers=headers)
            entry = json.loads(answer) if answer else entry
        return entry, time.monotonic() - start


def rush(crowd, tokens, readers, seconds, drain):
    replays = [f"/replay/{game.batch}/{game.id}" for game in crowd.season.games(limit=100)]
    rng, before = random.Random(0), crowd.season.state().games
    with ThreadPoolExecutor(readers + len(tokens)) as pool:
        stop = threading.Timer(seconds + drain, crowd.over.set)
        stop.start()
        for number in range(readers):
            pool.submit(crowd.read, number, replays)
        uploads = [pool.submit(crowd.upload, *team, rng.uniform(0, seconds)) for team in tokens.items()]
        try:
            return [upload.result() for upload in uploads], crowd.season.state().games - before
        finally:
            stop.cancel()
            crowd.over.set()


def p95(times):
    return statistics.quantiles(times, n=20)[-1] if len(times) > 1 else times[0]


def report(crowd, teams, uploads, played):
    """Yields the figures, and then fails if anything was lost or went wrong."""
    for label, times in sorted(crowd.times.items()):
        yield {
            "Request": label,
            "Count": len(times),
            "Median, ms": round(statistics.median(times)),
            "95th percentile, ms": round(p95(times)),
        }
    state, statuses = crowd.season.state(), Counter(entry["status"] for entry, _ in uploads)
    kept = {team.current.sha256 for team in state.teams.values() if team.current}
    kept |= {sha256(path.read_bytes()).hexdigest() for path in crowd.season.folder.glob("queue/*/bot.py")}
    missing = sum(sha256(BOT.format(team=team).encode()).hexdigest() not in kept for team in teams)
    faults = Counter(
        fault for game in crowd.season.games(limit=state.games) for fault in game.faults if fault
    )
    waits = [seconds for entry, seconds in uploads if entry["status"] == "accepted"] or [math.nan]
    yield f"Uploads: {dict(statuses)}; lost or refused: {missing}"
    yield f"From upload to verdict: median {statistics.median(waits):.1f} s, longest {max(waits):.1f} s"
    yield f"Ladder games finished meanwhile: {played}; forfeits: {dict(faults)}"
    if crowd.errors or missing or faults:
        sys.exit(f"Failed: {missing} uploads lost, {faults.total()} forfeits, errors {crowd.errors[:5]}")


def deadline(size):
    folder, config = Path("contest").absolute(), Path("season.yaml")
    config.write_text(SETTINGS.format(batch=size(40, 2)))
    season, teams = Season.create(folder, config), [f"Team {number}" for number in range(size(200, 2))]
    season.play(1)  # so that the readers have replays. A served ladder waits for its first entry
    tokens = json.loads(windcity("invite", folder, *teams, "--json").output)["tokens"]
    with open("log", "w") as log:
        server = subprocess.Popen(
            [*WINDCITY, "serve", folder, "--port", "0"], stdout=subprocess.PIPE, stderr=log
        )
    try:
        port = int(server.stdout.readline().rpartition(b":")[2].strip(b"/\n"))
        crowd = Crowd(port, season)
        uploads, played = rush(crowd, tokens, readers=size(50, 5), seconds=size(60, 2), drain=size(100, 3))
        web_seconds = sum(psutil.Process(server.pid).cpu_times()[:2])
    finally:
        server.kill()
        server.wait()
    yield from report(crowd, teams, uploads, played)
    yield f"CPU time of the web process, with its start: {web_seconds:.1f} s"
    if size.factor and not (played and all(p95(crowd.times[page]) < TARGET_MS for page in LEADERBOARDS)):
        sys.exit(f"Failed: the ladder must go on playing, and the leaderboard answer within {TARGET_MS} ms.")
