"""Challenges, through the API and the pages of a real server."""

import io
import json
import os
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from windcity_arena.game import parse_log, recheck
from windcity_arena.lab.languages import TINY_BOTS

NOTING = "def plan(self, view, options):\n        self.note('my-note')\n        return options[0]"
CRASHING = "def place(self, view, options):\n        return 1 / 0"
ASLEEP = "def place(self, view, options):\n        import time; time.sleep(3600)"
PATIENT = {"idle": "1h", "game_idle": "1h"}
ON_A_SMALL_DISK = """
import dataclasses
from windcity_arena.cli import main
from windcity_arena.server import Folders
disk = Folders.disk
Folders.disk = lambda self: dataclasses.replace(disk(self), total=200 * 2**20)
main()
"""


def ask(team, rival="random", trial=None, name="gale.py", games=2, **fields):
    files = None if trial is None else {"entry": (name, trial)}
    return team.api("challenges", "POST", data={"rival": rival, "games": games, **fields}, files=files)


def now(team, challenge):
    return team.api(f"challenges/{challenge['id']}").json()


def play(server, team, *arguments, **fields):
    asked = ask(team, *arguments, **fields)
    assert asked.status_code == 202, asked.text
    server.until(lambda: now(team, asked.json())["place"] is None)
    return now(team, asked.json())


def edit(server, line):
    with open(server.folder / "season.yaml", "a") as file:
        file.write(f"{line}\n")


def test_a_challenge_plays_each_deal_from_both_seats_and_leaves_no_trace(server):
    head = server.season.state().head
    challenge = play(server, server.ann, server.rival.name, games=4)
    assert (challenge["status"], challenge["games"], challenge["version"]) == ("finished", 4, 1)
    assert server.season.state().head == head
    seeds, points = [], []
    for result in challenge["results"]:
        answer = server.ann.api(f"games/{result['id']}")
        log, seat = parse_log(answer.json()["log"].encode(), "log"), result["seat"]
        assert (log.header.bots[seat], log.header.bots[1 - seat]) == ("Ann", server.rival.name)
        places = recheck(log).result.places
        points.append(0.5 if places[0] == places[1] else float(places[seat] == 1))
        seeds.append(log.header.seed)
        assert answer.json()["output"] == {str(seat): {"printed": "printed-by-ann", "fault": "", "notes": []}}
        assert "printed-by-rival" not in answer.text
        assert server.rival.api(f"games/{result['id']}").status_code == 404
    assert [result["seat"] for result in challenge["results"]] == [0, 1, 0, 1]
    assert seeds[0] == seeds[1] != seeds[2] == seeds[3]
    assert challenge["points"] == sum(points) / 4
    assert challenge["interval"][0] <= challenge["points"] <= challenge["interval"][1]
    with zipfile.ZipFile(io.BytesIO(server.visitor().get("season.zip").content)) as public:
        assert not [name for name in public.namelist() if "challenge" in name]


@pytest.mark.parametrize("page", ["editor", "challenges"])
def test_the_first_house_bot_is_the_rival_until_another_is_chosen(server, page):
    assert '<option value="random" selected>' in server.ann.get(page).text


@pytest.mark.needs("module:schemathesis")
def test_full_answers_keep_to_the_description(server):
    """Random requests never name a challenge or a game that exists."""
    import schemathesis

    schema = schemathesis.openapi.from_dict(server.ann.get("api/openapi.json").json())
    challenge = play(server, server.ann, trial=server.bot("faulty", CRASHING), games=1)
    ids = {"challenges/{id}": challenge["id"], "games/{id}": challenge["results"][0]["id"]}
    for route in ("team", "games", "challenges", *ids):
        answer = server.ann.api(route.format(id=ids.get(route)))
        assert answer.status_code == 200
        schema[f"/api/{route}"]["GET"].validate_response(answer)


@pytest.mark.slow
def test_a_trial_becomes_current_only_when_it_is_entered(server):
    team = server.team()
    challenge = play(server, team, trial=server.bot("trial", NOTING))
    assert (challenge["status"], challenge["trial"]) == ("finished", "gale.py")
    assert server.season.state().find(team.name) is None
    assert team.api("team").json()["uploads_left"] == 4
    server.until(lambda: not (server.folder / "server/trials" / challenge["id"]).exists())
    assert "my-note" in team.get(f"challenges/{challenge['id']}/1").text
    entry = team.verdict(team.api(f"challenges/{challenge['id']}/enter", "POST"))
    assert (entry["status"], entry["version"], entry["current"]) == ("accepted", 1, True)
    against_itself = play(server, team, "v1", trial=server.bot("next"), games=1)
    assert against_itself["results"][0]["bots"] == [team.name, f"{team.name} v1"]
    output = team.api(f"games/{against_itself['results'][0]['id']}").json()["output"]
    assert [output[seat]["printed"] for seat in "01"] == ["printed-by-next", "printed-by-trial"]
    server.season.withdraw(team.name)


@pytest.mark.parametrize(
    ("body", "status", "line", "words"),
    [
        (CRASHING, "finished", 6, 'File "gale.py", line 6, in place'),
        (
            "def place(self, view, options):\n        pass",
            "finished",
            5,
            "Does the method return its answer?",
        ),
        ("def place(((", "refused", 5, "SyntaxError"),
    ],
    ids=["crash", "illegal", "syntax"],
)
def test_a_fault_is_shown_at_its_line(server, body, status, line, words):
    challenge = play(server, server.team(), trial=server.bot("faulty", body), games=1)
    problem = challenge["problem"]
    assert words in problem["text"]
    assert str(server.folder) not in json.dumps(challenge)
    assert (challenge["status"], problem["file"], problem["line"]) == (status, "gale.py", line)


def test_a_trial_is_held_to_the_built_in_bots_that_the_contest_allows(server):
    borrowing = "from windcity_arena.builtin import Search\n\nclass Entry(Search):\n    pass\n"
    assert "search" in play(server, server.team(), trial=borrowing, games=1)["problem"]["text"]


def test_a_trial_can_neither_see_a_batch_nor_read_a_rival(server):
    batch = server.folder / "batches/000001"
    rival = server.folder / server.season.state().find(server.rival.name).current.entrant.source
    assert batch.exists()
    assert rival.exists()
    looking = f"import os\nassert not os.path.exists({str(batch)!r})\nopen({str(rival)!r})\n"
    challenge = play(server, server.team(), trial=looking + server.bot("looking"))
    assert challenge["status"] == "refused"
    assert "PermissionError" in challenge["problem"]["text"].splitlines()[-1]


@pytest.mark.slow
@pytest.mark.needs("c++")
def test_a_compiled_trial_leaves_no_build_behind(server):
    team, cache = server.team(), Path(os.environ["WINDCITY_CACHE"])
    refused = play(server, team, trial="int main() {\n    oops;\n}\n", name="gale.cpp")
    assert refused["status"] == "refused"
    assert "gale.cpp:2:" in refused["problem"]["text"]
    assert (refused["problem"]["file"], refused["problem"]["line"]) == ("gale.cpp", 2)
    source = (TINY_BOTS / "gale.c").read_text() + "// tried-once\n"
    played = play(server, team, trial=source, name="gale.c")
    assert (played["status"], played["problem"]) == ("finished", None)
    server.until(lambda: not (server.folder / "server/trials" / played["id"]).exists())
    assert not [path for path in cache.rglob("*.c") if "tried-once" in path.read_text()]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"rival": "randon"}, "Did you mean 'random'?"),
        ({"rival": ""}, "Name a team"),
        ({"rival": "v7"}, "Ann has no version 7"),
        ({"version": 7}, "Ann has no version 7"),
        ({"version": 1, "trial": "pass"}, "either a version or a trial entry"),
        ({"games": 0}, "from 1 to 100"),
        ({"games": 101}, "from 1 to 100"),
        ({"games": "9" * 5000}, "from 1 to 100"),
    ],
)
def test_a_slip_is_named_and_costs_nothing(server, fields, words):
    left = server.ann.api("team").json()["challenge_games_left"]
    answer = ask(server.ann, **fields)
    assert (answer.status_code, words in answer.json()["error"]) == (400, True), answer.text
    assert server.ann.api("team").json()["challenge_games_left"] == left


@pytest.mark.slow
def test_only_a_teams_latest_challenges_are_kept(server):
    team = server.team()
    ids = [play(server, team, trial="no bot", name="notes.txt", games=1)["id"] for _ in range(21)]
    assert [each["id"] for each in team.api("challenges").json()["challenges"]] == ids[:0:-1]
    assert not (server.folder / "server/challenges" / ids[0]).exists()
    assert team.api("team").json()["challenge_games_left"] == 300 - 21


@pytest.mark.slow
def test_challenges_keep_to_a_tenth_of_the_disk_at_the_cost_of_the_team_that_takes_most(new_server):
    server = new_server().create()
    server.start(command=[sys.executable, "-c", ON_A_SMALL_DISK, "serve", server.folder, "--port", "0"])
    modest, greedy = server.team(), server.team()
    oldest = play(server, modest, trial="no bot", name="notes.txt")
    assert ask(greedy, trial=b"x" * 4 * 2**20, name="notes.txt").status_code == 507
    ids = [play(server, greedy, trial=b"x" * 2 * 2**20, name="notes.txt")["id"] for _ in range(11)]
    kept = [each["id"] for each in greedy.api("challenges").json()["challenges"]]
    assert kept == ids[:2:-1]
    assert now(modest, oldest) == oldest
    assert sum(path.stat().st_size for path in server.folder.glob("server/challenges/**/*.txt")) < 20 * 2**20


@pytest.mark.slow
def test_stuck_challenges_hold_a_bounded_share_and_survive_a_restart(new_server):
    server = new_server(limits=PATIENT, challenge_games_an_hour=10).create().start()
    first, second, third = (server.team() for _ in range(3))
    stuck = [ask(first, trial=server.bot("stuck", ASLEEP), games=3).json() for _ in range(3)]
    over = ask(first, trial=server.bot("more"))
    assert (over.status_code, "yours has 1 left" in over.text) == (429, True)
    assert 3000 < int(over.headers["Retry-After"]) <= 3600
    assert "3 challenges under way" in ask(first, trial=server.bot("more"), games=1).text
    assert play(server, second, trial=server.bot("quick"))["status"] == "finished"

    stuck.append(ask(second, trial=server.bot("stuck", ASLEEP)).json())
    server.until(lambda: now(second, stuck[3])["place"] == 0)
    waiting = ask(third, trial=server.bot("waiting")).json()
    third.enter(server.bot("checked"))  # checks and the ladder have workers of their own
    server.play_a_batch()
    assert (now(third, waiting)["status"], now(third, waiting)["place"]) == ("queued", 4)
    assert "behind 4 challenges" in third.get(f"challenges/{waiting['id']}").text

    server.process.kill()
    server.process.wait()
    first.address = second.address = third.address = server.organiser.address = server.start().address
    server.until(lambda: now(first, stuck[0])["place"] == now(second, stuck[3])["place"] == 0)
    for team, challenge in zip([first, first, first, second], stuck, strict=True):
        assert team.post(f"challenges/{challenge['id']}/stop").status_code == 303
    assert first.api("team").json()["challenge_games_left"] == 7
    server.until(lambda: now(third, waiting)["status"] == "finished")
    server.until(lambda: not any((server.folder / "server/trials").iterdir()))
    server.organiser.post("organiser/team", team=first.name, action="remove")
    assert not (server.folder / "server/challenges" / stuck[0]["id"]).exists()
    assert "Traceback" not in server.log


@pytest.mark.slow
def test_challenges_go_on_after_the_final_until_the_organiser_turns_them_off(new_server, arena):
    server = new_server().create().start()
    ann, bo = server.team("Ann"), server.team("Bo")
    ann.enter(server.bot("ann"))
    bo.enter(server.bot("bo"))
    before = play(server, ann, "v1")
    server.season.rename("Ann", "Anna")
    assert (now(ann, before)["games"], now(ann, before)["rival"]) == (2, "Anna v1")
    server.season.close()
    assert play(server, ann, "Bo")["results"][0]["bots"] == ["Anna", "Bo"]
    server.season.final(workers=1, hold=True)
    held = play(server, ann, "Bo", trial=server.bot("late"))
    assert held["status"] == "finished"
    assert ann.api(f"challenges/{held['id']}/enter", "POST").status_code == 403
    assert ann.api("games").json()["games"] == []
    assert not (server.folder / "held/final").exists()  # a path that a trial entry could look up
    server.season.reveal()
    final = ann.api("games").json()["games"]
    assert [ann.api(f"games/{game['id']}").status_code for game in final] == [200, 200]

    assert play(server, bo, "Anna")["status"] == "finished"
    arena("backup", server.folder, "copy.tar.gz")
    with tarfile.open(arena.folder / "copy.tar.gz") as backup:
        assert not [name for name in backup.getnames() if "challenges" in name]
        backup.extractall(arena.folder / "restored", filter="data")
    edit(server, "challenges: false")
    refused = ask(ann, "Bo")
    assert (refused.status_code, "turned challenges off" in refused.text) == (403, True)
    assert 'id="try"' not in ann.get("editor").text
    server.stop()
    arena("verify", server.folder, "--workers", "1")

    ann.address = new_server("restored").start().address
    assert ann.api("challenges").json() == {"challenges": []}
