"""`intake` takes a course's download as it comes, and one team's trouble stops no other."""

import hashlib
import json
import shutil

import pytest

from windcity_arena import InputError, load_ruleset
from windcity_arena.base import Limits, entry_files
from windcity_arena.course import Intake, parse_roster
from windcity_arena.entries import entering
from windcity_arena.entries.checking import Report
from windcity_arena.entries.layout import entries_in, read_receipt
from windcity_arena.lab.languages import TINY_BOTS
from windcity_arena.referee import Terms
from windcity_arena.starters import python_starter, starter_files

BOT = "from windcity_arena import Bot\n\n\nclass Gale(Bot):\n    pass\n"
HOOK = "from windcity_arena import hookimpl\n@hookimpl\ndef windcity_bots():\n    return {}\n"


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


WORKSHEET = """\
ID,"Vollständiger Name",E-Mail-Adresse,Status,Gruppe,Bewertung,Bestwertung,Änderbar,Abgabe,Bewertet
Teilnehmer/in2,Ann Gale,a@example.org,Abgegeben - 2 Stunden später,Gales,,"20,00",Ja,"2. Nov. 2026, 10:11",-
Teilnehmer/in3,Bo Squall,b@example.org,"Abgegeben - Verlängert bis: 9. Nov. 2026, 12:00",Calm,,"20,00",Ja,-,-
Teilnehmer/in4,Cy Breeze,c@example.org,Abgegeben,Standard-Gruppe,,"20,00",Ja,-,-
"""
METADATA = """\
submission_1:
  :submitters:
  - {":name": Annie G, ":sid": '11', ":email": ann@example.org}
  :created_at: &1 2026-11-02 10:11:12 Z
  :results: !ruby/hash:Results {output: !binary AAEC, tests: [{":name": x}]}
submission_2:
  :submitters:
  - :name: Bo Squall
    :sid:
  - :name: Cy Breeze
    :sid: '13'
  :created_at: *1
"""
ATTEMPT = "Wind_bot_a_gale_attempt_2026-11-0"
DOWNLOADS = {
    "gradescope": (
        {
            "assignment_4_export": {
                "submission_metadata.yml": METADATA,
                "submission_1/bot.py": BOT,
                "submission_2/bot.py": BOT,
            }
        },
        "First Name,Last Name,SID,Email,Role\nAnn,Gale,11,ann@example.org,Student\nBo,Squall,12,,Student\n"
        "Cy,Breeze,13,,Student\nDee,Calm,14,,Student\nEd,Staff,,,Instructor\n",
        {
            "Ann Gale": "2026-11-02 10:11:12 Z",
            "Bo Squall & Cy Breeze": "2026-11-02 10:11:12 Z",
            "Dee Calm": "missing",
        },
    ),
    "classroom": (
        {
            "wind-bot-submissions": {"wind-bot-ann-gale/bot.py": BOT, "wind-bot-gale/bot.py": BOT},
            "roster.csv": "",
        },
        "identifier,github_username,github_id,name\n"
        "Ann Gale,Ann-Gale,501,\nBo Gale,gale,502,Bo G\nCy Calm,,,\n",
        {"Ann Gale": "", "Bo Gale": "", "Cy Calm": "missing"},
    ),
    "classroom groups": (
        {"wind-north-wind/bot.py": BOT, "wind-calm/bot.py": BOT},
        "identifier,github_username,github_id,name,group_name\nAnn,a,1,,North Wind\nBo,b,2,,Calm\n",
        {"North Wind": "", "Calm": ""},
    ),
    "blackboard": (
        {
            f"{ATTEMPT}1-09-00-00_old.py": BOT + "#",
            f"{ATTEMPT}2-10-11-12.txt": "Name: Annie Gale (a_gale)\nFiles:\n\tOriginal filename: bot.py\n"
            f"\tFilename: {ATTEMPT}2-10-11-12_b%6ft.py\n",
            f"{ATTEMPT}2-10-11-12_b%6ft.py": "import helper\n" + BOT,
            f"{ATTEMPT}2-10-11-12_helper.py": "",
        },
        "Last Name\tFirst Name\tUsername\tStudent ID\nGale\tAnn\ta_gale\t11\n",
        {"Ann Gale": "2026-11-02 10:11:12"},
    ),
    "canvas": (
        {"chenli_LATE_41003_7020_bot.py": BOT, "studenttest_49999_7021_bot.py": BOT},
        "Student,ID,SIS User ID,SIS Login ID,Section,Bot (88)\n,,,,,Manual Posting\n"
        "    Points Possible,,,,,20\n"
        '"Adams, Amy",41001,S1,a,CS,\n"Chen, Li",41003,S2,c,CS,\n"Student, Test",49999,,5f1c0a,CS,\n',
        {"Adams, Amy": "missing", "Chen, Li": "late"},
    ),
    "anonymous canvas": (
        {
            "anon_aB3xZ_90011_bot.py": "import helper\n" + BOT,
            "anon_aB3xZ_90012_helper.py": "",
            "LATE_anon_12345_90013_bot.py": BOT,
        },
        "name,anonymous id\nAnn Gale,aB3xZ\nBo Squall,12345\n",
        {"Ann Gale": "", "Bo Squall": "late"},
    ),
    "anonymous canvas, no roster": (
        {"anon_aB3xZ_90011_bot.py": BOT, "anon_ab3xz_90012_bot.py": BOT, "LATE_anon_Qr5tu_9_bot.py": BOT},
        None,
        {"anon_aB3xZ (614233785a)": "", "anon_ab3xz (616233787a)": "", "anon_Qr5tu": "late"},
    ),
    "moodle groups": (
        {
            f"{group}_assignsubmission_file/bot.py": BOT
            for group in ("Calm_2", "Gales_7", "Standard-Gruppe", "New_3")
        },
        WORKSHEET,
        {"Gales": "late 2. Nov. 2026, 10:11", "Calm": "", "Standard-Gruppe": "", "New": ""},
    ),
    "anonymous moodle": (
        {f"Deelnemer_{number}_assignsubmission_file/bot.py": BOT for number in (7, 8)},
        "Id,Toestand,Cijfer,Maximumcijfer,Te wijzigen,Gewijzigd\nDeelnemer 7,Ingestuurd,,10,Ja,-\n"
        "Deelnemer 8,Ingestuurd - 1 dag laat,,10,Ja,-\n",
        {"Deelnemer 7": "", "Deelnemer 8": "late"},
    ),
}


@pytest.mark.parametrize("site", DOWNLOADS)
def test_a_course_sites_download_matches_its_roster(course, site):
    tree, roster, expected = DOWNLOADS[site]
    course.take("download.zip" if len(site) % 2 == 0 else "download", tree, roster)
    facts = {
        team: [each.status * (each.status != "entered"), "late" * each.late, each.handed_in]
        for team, each in course.outcomes.items()
    }
    assert {team: " ".join(filter(None, words)) for team, words in facts.items()} == expected
    stray = {"canvas": "test student", "moodle groups": "'New' is not on the roster"}.get(site)
    assert [stray in warning for warning in course.warnings] == [True] * bool(stray)


@pytest.mark.parametrize("first", ["", BOT], ids=["refused", "entered"])
def test_a_bot_that_was_mended_by_hand_stays_until_its_student_hands_in_another(course, first):
    course.take("class", {"ann.py": first, "bo.py": BOT})
    (course.bots / "ann.py").write_text(mended := BOT + "# mended")
    course.take("class", {"ann.py": first, "bo.py": BOT})
    assert (course.bots / "ann.py").read_text() == mended
    assert course.take("class", {"ann.py": BOT + "# new", "bo.py": BOT})["ann"] == "entered"
    assert (course.bots / "ann.py").read_text() == BOT + "# new"
    assert (course.bots / ".replaced/ann/1/ann.py").read_text() == mended


def test_the_lecturers_own_bot_is_never_taken_for_a_mended_one(course, sent):
    sent.write(course.bots, {"house.py": BOT})
    for _ in range(2):
        assert course.take("class", {"house.py": BOT + "#", "bo.py": BOT})["house"] == "refused"


def test_an_untouched_starter_is_warned_of_each_time(course):
    for _ in range(2):
        course.take("class", {"ann.py": python_starter("ann"), "bo.py": BOT})
        assert course.outcomes["ann"].warnings[-1] == "It is the Python starter, untouched."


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
@pytest.mark.slow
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
@pytest.mark.needs("cc", "c++", "cargo", "rustc", "go", "javac", "node", "make", "cmake")
def test_a_whole_class_goes_from_the_download_to_a_verified_leaderboard(
    arena, sent, python_shapes, program_shapes
):
    hand_ins = [tree for tree, _ in python_shapes.values()]
    hand_ins += [
        {"project.zip": project.files} for project in program_shapes.values() if shutil.which(project.tool)
    ]
    hand_ins += [{path.name: path.read_text()} for path in sorted(TINY_BOTS.iterdir())]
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
    assert (len(rows), sorted(rows)) == (len(hand_ins), sorted(names))
