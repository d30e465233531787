"""`intake` takes a course's download as it comes, and one team's trouble stops no other."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

from windcity_arena import InputError, load_ruleset
from windcity_arena.base import Limits, entry_files
from windcity_arena.course import Intake, parse_roster
from windcity_arena.entries import entering
from windcity_arena.entries.checking import Report
from windcity_arena.entries.layout import entries_in, read_receipt
from windcity_arena.referee import Terms
from windcity_arena.starters import starter_files

BOT = "from windcity_arena import Bot\n\n\nclass Gale(Bot):\n    pass\n"
HOOK = "from windcity_arena import hookimpl\n@hookimpl\ndef windcity_bots():\n    return {}\n"
LONE = Path(__file__).parents[1] / "entries/lone"


class Course:
    """Runs intakes in this process. Finding, naming and filing are under test, so checks play no games."""

    def __init__(self, folder, sent):
        self.folder, self.sent, self.bots = folder, sent, folder / "bots"
        self.checked, self.warnings = [], []

    def check_bot(self, offer, terms, **_):
        self.checked.append(offer.entrant.name)
        return Report(offer.entrant, terms, games=1)

    def take(self, name, tree, roster=None, limits=None):
        shutil.rmtree(self.folder / "sent", ignore_errors=True)
        download = self.sent.write(self.folder / "sent", {name: tree})
        terms = Terms(load_ruleset(), limits or Limits(), "process")
        intake = Intake(self.bots, terms, self.warnings.append, roster and parse_roster(roster.encode(), "r"))
        outcomes = intake.take(download, lambda run, checks: ((key, run(check)) for key, check in checks))
        self.outcomes = {outcome.team: outcome for outcome in outcomes}
        return {outcome.team: outcome.status for outcome in outcomes}

    def entries(self):
        return {read_receipt(entry).team: list(entry_files(entry)) for entry in entries_in(self.bots)}


@pytest.fixture
def course(tmp_path, sent, monkeypatch):
    course = Course(tmp_path, sent)
    monkeypatch.setattr(entering, "check_bot", course.check_bot)
    return course


@pytest.mark.parametrize("name", ["submissions", "submissions.zip", "submissions.tar.gz"])
def test_canvas_files_are_grouped_by_student_and_get_their_names_back(course, sent, name):
    statuses = course.take(
        name,
        {
            "northteam_LATE_123_456_bot-2.py": sent.HELPED,
            "northteam_LATE_123_457_helpers-1.py": sent.HELPERS,
            "southteam_124_400_bot.py": "an older upload",
            "southteam_124_458_bot-1.py": BOT + "WEIGHTS = 'w-1.json', 'w-2.json'",
            "southteam_124_459_w-1.json": "",
            "southteam_124_460_w-2.json": "",
            "east_team_125_461_gale.tar-1.gz": sent.packed("gale.tar.gz", {"agent.py": BOT}),
            "twin_126_462_bot.py": BOT,
            "twin_127_463_bot.py": BOT + "#",
            "westteam_128_text.html": "I will send it by mail",
        },
    )
    assert statuses.pop("westteam") == "refused"
    assert set(statuses.values()) == {"entered"}
    assert course.entries() == {
        "northteam": ["bot.py", "helpers.py"],
        "southteam": ["bot.py", "w-1.json", "w-2.json"],
        "east_team": [""],
        "twin (126)": [""],
        "twin (127)": [""],
    }
    assert course.outcomes["twin (126)"].sha256 == hashlib.sha256(BOT.encode()).hexdigest()


def test_moodle_folders_keep_their_teams_names(course, sent):
    tree = {
        "Bo\u0308e & Co._11_assignsubmission_file_": {"p.zip": {"project/bot.py": BOT}},
        "Bo\u0308e & Co._11_assignsubmission_onlinetext_": {"onlinetext.html": "Hello"},
        "हवा_12_assignsubmission_file": {"mybot.py": BOT + HOOK.format('{"other": Gale}')},
        ".NET_15_assignsubmission_file_": {"bot.py": BOT},
        "._.NET_15_assignsubmission_file_": "",
        ".hack.zip": {"bot.py": BOT},
        "Q: Wind_14_assignsubmission_file_": {"agent.py": BOT},
        "พายุ_13_assignsubmission_file_bot.py": BOT,
    }
    assert course.take("course.zip", {"WC101-Bots-77": tree}) == dict.fromkeys(
        [".NET", ".hack", "Böe & Co.", "Q: Wind", "हवा", "พายุ"], "entered"
    )


@pytest.mark.parametrize("name", ["class", "class.zip"])
def test_each_refusal_has_its_cause_and_a_report_and_stops_no_other_team(course, sent, name):
    sent.write(course.bots, {"house.py": BOT})
    tree = {
        "fine.py": BOT,
        "fine.pdf": sent.PDF,
        "grades.csv": "",
        "army.py": BOT + HOOK.format("{str(n): Gale for n in range(100)}"),
        "linked": {"bot.py": BOT, "w": sent.Link("/etc")},
        "escaping.zip": {"../bot.py": BOT},
        "two": {"a.py": BOT, "b.py": BOT + "#"},
        "essay.pdf": sent.PDF,
        "Greedy.py": BOT,
        "house.py": BOT + "#",
    }
    assert course.take(name, tree).pop("fine") == "entered"
    causes = {
        "army": "It offers 100 bots",
        "linked": "link",
        "escaping": "leads outside",
        "two": "2 bots (a.py, b.py)",
        "essay": "no bot",
        "Greedy": "taken by a built-in bot",
        "house": "is taken by a bot in",
    }
    assert len(course.outcomes) == len(causes) + 1
    for team, cause in causes.items():
        assert (course.outcomes[team].status, cause in course.outcomes[team].why) == ("refused", True), team
        assert cause in (course.bots / f".refused/{team}.txt").read_text()
    assert [entry.name for entry in entries_in(course.bots)] == ["fine.py", "house.py"]
    assert "grades.csv" in course.warnings[0]


def test_a_second_intake_checks_only_what_has_changed(course):
    first = {"same.py": BOT, "better.py": BOT, "worse.py": BOT, "mended.py": ""}
    course.take("class", first)
    course.checked.clear()
    statuses = course.take("class", first | {"better.py": BOT + "#", "worse.py": "", "mended.py": BOT})
    assert statuses == {"same": "unchanged", "better": "entered", "worse": "refused", "mended": "entered"}
    assert course.checked == ["better", "mended"]
    assert "earlier entry stays" in course.outcomes["worse"].why
    assert (course.bots / "worse.py").read_text() == (
        course.bots / ".replaced/better/1/better.py"
    ).read_text()
    assert [path.name for path in (course.bots / ".refused").iterdir()] == ["worse.txt"]

    assert course.take("class", {"same.py": BOT}, limits=Limits(move=0.5)) == {"same": "unchanged"}
    assert course.checked[-1] == "same"  # other limits need another check


def test_a_roster_joins_members_renames_earlier_entries_and_lists_who_is_missing(course, sent):
    tree = {
        "oneplayer_101_901_bot.py": BOT,
        "twoplayer_102_902_agent.py": BOT,
        "threeplayer_103_903_bot.py": BOT,
        "fourplayer_104_904_bot.py": BOT + "#",
        "guest_105_905_bot.py": BOT,
    }
    course.take("submissions", tree)
    roster = "name,team\nPlayer One,AC/DC\nPlayer Two,AC/DC\nPlayer Three,Split\nPlayer Four,Split\nFive,Late"
    statuses = course.take("submissions", tree, roster)
    assert statuses == {"AC/DC": "entered", "Split": "refused", "Late": "missing", "guest": "unchanged"}
    assert "2 bots (fourplayer 104/bot.py, threeplayer 103/bot.py)" in course.outcomes["Split"].why
    assert set(course.entries()) == {"AC/DC", "guest", "threeplayer", "fourplayer"}
    assert "'Split' is refused, and still plays as 'fourplayer'." in course.warnings
    assert any("'guest' is not on the roster" in warning for warning in course.warnings)


@pytest.mark.parametrize(
    ("tree", "words"),
    [({"../up.py": BOT, "a.py": BOT}, "leads outside"), ({}, "no hand-ins"), ({"bot.yaml": ""}, "one bot")],
)
def test_a_download_that_is_no_class_is_refused_whole(course, tree, words):
    with pytest.raises(InputError, match=words):
        course.take("class.zip", tree)


def test_a_receipt_of_the_first_release_still_reads(tmp_path, sent):
    receipt = {
        "format": 1,
        "entry": "gale.py",
        "bots": ["a"],
        "sha256": "0",
        "isolation": "",
        "submitted": "",
    }
    later = receipt | {
        "entry": "x-1a.py",
        "team": "x?",
        "senders": ["x#1"],
        "sent_as": "p",
        "checked_under": "f",
    }
    sent.write(tmp_path, {".receipts": {"gale.json": json.dumps(receipt), "x-1a.json": json.dumps(later)}})
    assert read_receipt(tmp_path / "gale.py").bots == ["a"]
    assert read_receipt(tmp_path / "x-1a.py").team == "x?"


def play(arena, download, *options, refused):
    """The two commands, and the audit. Returns the intake's rows and the standings, by team."""
    config = arena.config(
        ["./bots"], format="swiss", rounds=2, table_size=2, isolation="sandbox", ruleset="contest"
    )
    taken = arena("intake", download, "--config", config, *options, "--json", status=None)
    rows = {row["team"]: row for row in json.loads(taken.stdout)["entries"]}
    refusals = {team: row["why"] for team, row in rows.items() if row["status"] == "refused"}
    assert (list(refusals), taken.returncode) == (refused, 1 if refused else 0), refusals
    arena("run", config, "--out", "out")
    arena("verify", "out")
    entered = {team: row["sha256"] for team, row in rows.items() if row["status"] == "entered"}
    manifest = json.loads((arena.folder / "out/manifest.json").read_text())
    assert {entrant["name"]: entrant["sha256"] for entrant in manifest["entrants"]} == entered
    assert {row["bot"]: row["forfeits"] for row in arena.standings("out")} == dict.fromkeys(entered, 0)
    return rows


@pytest.mark.sandbox
def test_a_small_class_goes_from_the_download_to_a_verified_leaderboard(arena, sent):
    tree = {
        "one_101_901_Untitled-1.ipynb": sent.notebook("%pip install numpy", BOT),
        "two_102_902_project.zip": {"src/agent.py": BOT + HOOK.format('{"other": Gale}'), "a.pdf": sent.PDF},
        "three_103_903_bot.py": "import no_such_library\n" + BOT,
    }
    roster = arena.write("class.csv", "id;team\n101;हवा\n102;What?! A/B\n103;Broken\n104;Late\n")
    rows = play(arena, sent.write(arena.folder, {"all.zip": tree}), "--roster", roster, refused=["Broken"])
    assert {team: row["status"] for team, row in rows.items()} == {
        "Broken": "refused",
        "Late": "missing",
        "What?! A/B": "entered",
        "हवा": "entered",
    }
    assert "bot.py:1" in rows["Broken"]["why"]
    assert "No module named 'no_such_library'" in rows["Broken"]["why"]


@pytest.mark.extended
@pytest.mark.sandbox
@pytest.mark.needs("cc", "c++", "cargo", "rustc", "go", "javac", "node")
def test_a_class_of_forty_goes_from_the_download_to_a_verified_leaderboard(arena, sent, python_shapes):
    hand_ins = [tree for tree, _ in python_shapes.values()]
    hand_ins += [{path.name: path.read_text()} for path in sorted(LONE.iterdir())]
    for language in ("js", "java", "cpp", "rust", "go"):
        files = starter_files(language, "gale")
        hand_ins += [{"project": files, "report.pdf": sent.PDF}, {"project.tar.gz": files}]
        if language != "rust":  # the sources alone, with nothing that says how to build them
            hand_ins.append(
                {name: data for name, data in files.items() if name not in ("bot.yaml", "go.mod")}
            )
    hand_ins += [{"project.zip": {"project/bot.py": BOT + f"# {team}"}} for team in ("alpha", "beta")]
    names = [
        "हवा",
        "พายุ",
        "Böe",
        "旋风",
        "رياح",
        "O'Brien & Co.",
        "Why Not?",
        ".NET",
        "Node.js",
        "C++",
        "con",
        "🌪",
    ]
    names += [f"Team {number}" for number in range(len(names), len(hand_ins))]
    folders = {f"{name}_{n}_assignsubmission_file_": hand_ins[n] for n, name in enumerate(names)}
    rows = play(arena, sent.write(arena.folder, {"course.zip": folders}), refused=[])
    assert (len(rows), sorted(rows)) == (40, sorted(names))
