"""A contest server in the last minute before its deadline.

    python benchmarks/server_deadline.py [--teams 200] [--readers 50] [--seconds 60] [--drain 100]

It starts a real server on loopback. While the ladder plays, each team uploads a bot of its own at a random
moment and follows it as `submit` does, and each reader opens a page about once a second, half of them the
leaderboard. The readers go on until the last check is done, for at most `--drain` seconds more. Then the
server is killed, and each upload must be either in the journal or still whole in the queue. The clients run
on the same machine, so they take some of its cores. The exit status is 1 if a target is missed.
"""

import argparse
import http.client
import json
import math
import random
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from pathlib import Path

import psutil

from windcity_arena.cli.upload import next_pause
from windcity_arena.season import Season

TARGET_MS = 200
LEADERBOARDS = ["/", "/api/leaderboard"]
PAGES = [*LEADERBOARDS * 2, "/games", "/team?name=greedy", "/rules", "replay"]
SETTINGS = "name: Deadline\ntable_size: 2\nhouse: [greedy, random]\nbatch: 40\n"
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


def windcity(*arguments):
    return [sys.executable, "-m", "windcity_arena", *map(str, arguments)]


def rush(crowd, tokens, options):
    while not crowd.season.state().batches:
        time.sleep(0.2)
    replays = [f"/replay/{game.batch}/{game.id}" for game in crowd.season.games(limit=100)]
    rng, before = random.Random(0), crowd.season.state().games
    with ThreadPoolExecutor(options.readers + len(tokens)) as pool:
        stop = threading.Timer(options.seconds + options.drain, crowd.over.set)
        stop.start()
        for number in range(options.readers):
            pool.submit(crowd.read, number, replays)
        uploads = [
            pool.submit(crowd.upload, *team, rng.uniform(0, options.seconds)) for team in tokens.items()
        ]
        try:
            return [upload.result() for upload in uploads], crowd.season.state().games - before
        finally:
            stop.cancel()
            crowd.over.set()


def p95(times):
    return statistics.quantiles(times, n=20)[-1] if len(times) > 1 else times[0]


def report(crowd, teams, uploads, played):
    """Prints the figures, and returns whether every target is met."""
    print(f"{'Request':20}{'Count':>7}{'Median ms':>11}{'95% ms':>9}")
    for label, times in sorted(crowd.times.items()):
        print(f"{label:20}{len(times):7}{statistics.median(times):11.0f}{p95(times):9.0f}")
    state, statuses = crowd.season.state(), Counter(entry["status"] for entry, _ in uploads)
    kept = {team.current.sha256 for team in state.teams.values() if team.current}
    kept |= {sha256(path.read_bytes()).hexdigest() for path in crowd.season.folder.glob("queue/*/bot.py")}
    missing = sum(sha256(BOT.format(team=team).encode()).hexdigest() not in kept for team in teams)
    faults = Counter(
        fault for game in crowd.season.games(limit=state.games) for fault in game.faults if fault
    )
    waits = [seconds for entry, seconds in uploads if entry["status"] == "accepted"] or [math.nan]
    print(f"Uploads: {dict(statuses)}; lost or refused: {missing}")
    print(f"From upload to verdict: median {statistics.median(waits):.1f} s, longest {max(waits):.1f} s")
    print(f"Ladder games finished meanwhile: {played}; forfeits: {dict(faults)}")
    print(f"Errors: {len(crowd.errors)}", *crowd.errors[:5])
    is_quick = all(p95(crowd.times[page]) < TARGET_MS for page in LEADERBOARDS)
    return is_quick and played > 0 and not (crowd.errors or missing or faults)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name, default in (("teams", 200), ("readers", 50), ("seconds", 60), ("drain", 100)):
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="windcity-deadline-", ignore_cleanup_errors=True) as scratch:
        folder, config = Path(scratch, "contest"), Path(scratch, "season.yaml")
        config.write_text(SETTINGS)
        season, teams = Season.create(folder, config), [f"Team {number}" for number in range(options.teams)]
        tokens = json.loads(subprocess.check_output(windcity("invite", folder, *teams, "--json")))["tokens"]
        with open(Path(scratch, "log"), "w") as log:
            server = subprocess.Popen(
                windcity("serve", folder, "--port", 0), stdout=subprocess.PIPE, stderr=log
            )
        try:
            port = int(server.stdout.readline().rpartition(b":")[2].strip(b"/\n"))
            crowd = Crowd(port, season)
            uploads, played = rush(crowd, tokens, options)
            web_seconds = sum(psutil.Process(server.pid).cpu_times()[:2])
        finally:
            server.kill()
            server.wait()
        is_met = report(crowd, teams, uploads, played)
        print(f"CPU time of the web process, with its start: {web_seconds:.1f} s")
    print("Every target is met." if is_met else "A target is missed.")
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
