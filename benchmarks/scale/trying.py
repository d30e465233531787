"""How soon the editor's "Try" shows its first replay, for a lone team and a crowd, while the ladder plays.

It starts a real server on loopback. Each team signs in, and makes the requests that the editor's script
makes, at the same pace: it sends the starter as a trial entry, follows the challenge, and fetches the first
replay. The lone team is the first to try after the server's start, so no worker is warm. The clients run on
the same machine. The exit status is 1 if a target is missed.
"""

import json
import re
import statistics
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import httpx

from benchmarks.measuring import WINDCITY, windcity
from windcity_arena.season import Season
from windcity_arena.starters import python_starter

TARGET_SECONDS = 10


class Tried(NamedTuple):
    first_replay: float
    finished: float
    places: list[int]
    """Its place in the queue, at each answer before its first game."""


def sign_in(address, token):
    client = httpx.Client(base_url=address, timeout=60, trust_env=False)
    csrf = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', client.get("sign-in").text)[1]
    client.post("sign-in", data={"token": token, "csrfmiddlewaretoken": csrf})
    client.headers["X-CSRFToken"] = re.search(r'data-csrf="(\w+)"', client.get("editor").text)[1]
    return client


def try_out(client, mark, together):
    """Any refusal, failure or forfeit raises."""
    entry = "my_bot.py", f"{python_starter('my_bot')}# {mark}\n"
    together.wait()
    start, first_replay, places = time.monotonic(), None, []
    answer = client.post("editor/challenges", data={"rival": "greedy"}, files={"entry": entry})
    while True:
        challenge = answer.raise_for_status().json()
        route = f"editor/challenges/{challenge['id']}"
        if not challenge["games"]:
            places.append(challenge["place"])
        elif first_replay is None:
            client.get(f"{route}/1").raise_for_status()
            first_replay = time.monotonic() - start
        if challenge["place"] is None:
            break
        time.sleep(min(0.4 + challenge["place"] / 10, 3))
        answer = client.get(route)
    if challenge["status"] != "finished" or any(any(game["faults"]) for game in challenge["results"]):
        raise RuntimeError(f"A challenge is {challenge['status']}: {challenge['problem']}")
    return Tried(first_replay, time.monotonic() - start, places)


def crowd(season, clients):
    """What each team saw, and the row for all of them."""
    together, before = threading.Barrier(len(clients)), season.state()
    with ThreadPoolExecutor(len(clients)) as pool:
        tried = list(pool.map(try_out, clients, range(len(clients)), [together] * len(clients)))
    after, firsts = season.state(), [each.first_replay for each in tried]
    return tried, {
        "Teams at once": len(clients),
        "First replay, median s": round(statistics.median(firsts), 1),
        "First replay, longest s": round(max(firsts), 1),
        "All games, longest s": round(max(each.finished for each in tried), 1),
        "Furthest place in the queue": max(max(each.places, default=0) for each in tried),
        "Ladder playing": "yes" if before.running and after.running else "no",
    }


def trying(size):
    folder, config = Path("contest").absolute(), Path("season.yaml")
    config.write_text("name: Trying\nbatch: 20000\n")  # one batch keeps every worker busy throughout
    season, teams = Season.create(folder, config), [f"Team {number}" for number in range(size(30, 3))]
    Path("entry.py").write_text(python_starter("entry"))
    assert season.enter("entry.py", "On the ladder").accepted
    tokens = json.loads(windcity("invite", folder, *teams, "--json").output)["tokens"]
    with open("log", "w") as log:
        command = [*WINDCITY, "serve", folder, "--port", "0"]
        server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True)
    try:
        address = server.stdout.readline().split()[-1]
        clients = [sign_in(address, token) for token in tokens.values()]
        while not season.state().running:
            time.sleep(0.2)
        time.sleep(size(5, 0))  # for the ladder's workers to start
        [lone], alone = crowd(season, clients[:1])
        everyone, at_once = crowd(season, clients)
    finally:
        server.terminate()
        server.wait()
    yield alone
    yield at_once
    told = sum(bool(each.places) and None not in each.places for each in everyone)
    yield f"No request or game failed, and {told} of {len(teams)} teams were told their place in the queue."
    if size.factor and (lone.first_replay > TARGET_SECONDS or told < len(teams)):
        sys.exit(f"Failed: a lone team must see a replay within {TARGET_SECONDS} s, and each team its place.")
    if size.factor and "no" in (alone["Ladder playing"], at_once["Ladder playing"]):
        sys.exit("Failed: the ladder was not playing.")
