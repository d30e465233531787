"""How long a move in `/play` takes to be answered, on a real server whose ladder is playing."""

import http.cookiejar
import json
import re
import subprocess
import time
import urllib.parse
import urllib.request
from pathlib import Path
from statistics import median, quantiles

from benchmarks.measuring import WINDCITY, windcity
from windcity_arena.season import Season


def moves(size):
    windcity("season", "init", "contest")
    Path("team.py").write_text("from windcity_arena.builtin import Greedy\nclass Team(Greedy): pass\n")
    windcity("season", "enter", "contest", "team.py", "--team", "team")
    season, serve = Season("contest"), [*WINDCITY, "serve", "contest", "--port", "0"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            address = next(line for line in server.stdout if " is at " in line).split()[-1]
            while not season.state().running:
                time.sleep(0.1)
            for rival in size.rows(["greedy", "search", "expert"]):
                times = [each for _ in range(size(6, 1)) for each in _game(address, rival)]
                yield {
                    "Rival": rival,
                    "Moves": len(times),
                    "Median": f"{median(times):.0f} ms",
                    "95th percentile": f"{quantiles(times, n=20)[-1]:.0f} ms",
                    "The ladder was playing": bool(season.state().running),
                }
        finally:
            server.terminate()


def _game(address, rival):
    """The milliseconds from each answer until the next question, the rival's moves included."""
    cookies = urllib.request.HTTPCookieProcessor(http.cookiejar.CookieJar())
    browser = urllib.request.build_opener(cookies, urllib.request.ProxyHandler({}))
    token = re.search(r'csrfmiddlewaretoken" value="(\w+)"', browser.open(f"{address}play").read().decode())[
        1
    ]
    browser.addheaders = [("X-CSRFToken", token)]
    table = browser.open(f"{address}play", urllib.parse.urlencode({"rival": rival}).encode()).url

    def next_question(answer):
        shown = json.load(browser.open(f"{table}/state", answer))
        return shown if shown["question"] or "ending" in shown else next_question(None)

    shown = next_question(None)
    while shown["question"]:
        start = time.perf_counter()
        shown = next_question(json.dumps([shown["number"], shown["question"]["suggested"]]).encode())
        yield 1000 * (time.perf_counter() - start)
