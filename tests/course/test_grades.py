"""From a class's marks to its gradebook and its feedback."""

import csv
import json
import shutil
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from windcity_arena import InputError, load_results, load_ruleset, run_tournament, strike
from windcity_arena.base import Limits, parse_yaml
from windcity_arena.cli.commands import feedback, grade
from windcity_arena.course import Intake, parse_roster
from windcity_arena.course.grading import read_grading
from windcity_arena.entries import entering
from windcity_arena.entries.checking import Report
from windcity_arena.referee import Terms

BOT = "from windcity_arena import Bot\n\n\nclass Gale(Bot):\n    pass\n"
CONFIG = """\
format: benchmark
bots: [bots]
references: [random]
deals: 1
seed: a-seed-that-is-long-enough
isolation: none
report: false
grading: {scale: {0: 10, 1: 20}, late_penalty: 2, column: Assignment 3}
"""
GRADEBOOK = """\
Student,ID,SIS User ID,SIS Login ID,Section,Assignment 30 (1),Assignment 3 (2),Current Score\r
    Points Possible,,,,,5.00,20.00,(read only)\r
"Adams, Amy",101,S1,amy,CS,4.00,,80\r
"Bell, Bo",102,S2,bo,CS,,,\r
"Chen, Cy",103,S3,cy,CS,,,\r
"Dunn, Di",104,S4,di,CS,,,\r
"Eng, Ed",105,S5,ed,CS,,EX,\r
"Fox, Flo",106,S6,flo,CS,,7,\r
"Gray, Gus",107,S7,gus,CS,,,\r
"Student, Test",999,,5f1c0a,CS,,,\r
"""
DOWNLOAD = {
    "adamsamy_101_901_bot.py": BOT,
    "bellbo_LATE_102_902_bot.py": BOT + "# late",
    "chency_103_903_bot.py": "import no_such_library\n" + BOT,
    "graygus_107_907_bot.py": BOT + "# copied",
}


def take(files, roster=None):
    """An intake whose checks play no games."""
    shutil.rmtree("download", ignore_errors=True)
    for name, text in files.items():
        Path("download", name).parent.mkdir(parents=True, exist_ok=True)
        Path("download", name).write_text(text)

    def check_bot(offer, terms, **_):
        if offer.failure:
            raise InputError(offer.failure)
        return Report(offer.entrant, terms, games=1)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(entering, "check_bot", check_bot)
        terms = Terms(load_ruleset(), Limits(), "process")
        intake = Intake(Path("bots"), terms, print, roster and parse_roster(roster.encode(), "roster"))
        intake.take(Path("download"), lambda run, checks: ((key, run(check)) for key, check in checks))


def call(command, *arguments):
    return CliRunner().invoke(command.command, [*arguments, "--workers", "1"], catch_exceptions=False)


def grades(*arguments):
    rows = json.loads(call(grade, "results/course", "--json", "--no-screen", *arguments).stdout)["grades"]
    return {row["student"]: row for row in rows}


def filled(roster):
    Path("roster.csv").write_bytes(roster.encode())
    shown = call(grade, "results/course", "--no-screen", "--roster", "roster.csv", "--out", "out.csv").output
    return Path("out.csv").read_bytes().decode(), shown


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(home := tmp_path_factory.mktemp("course"))
        Path("course.yaml").write_text(CONFIG)
        take(DOWNLOAD, GRADEBOOK)
        run_tournament("course.yaml", workers=1)
        strike("results/course", "Gray, Gus", "A copy")
    return home


@pytest.fixture
def due(marked, tmp_path, monkeypatch):
    """Works in a copy of the marked class. Gives the grade of its bots, which all play alike."""
    monkeypatch.chdir(shutil.copytree(marked, tmp_path / "moved"))
    return 10 + 10 * load_results("results/course").mark_of["Adams, Amy"].points


def test_every_student_has_a_row(due):
    assert [
        [row[key] for key in ("student", "id", "status", "late", "grade")] for row in grades().values()
    ] == [
        ["Adams, Amy", "101", "marked", False, due],
        ["Bell, Bo", "102", "marked", True, due - 2],
        ["Chen, Cy", "103", "refused", False, 0],
        ["Dunn, Di", "104", "missing", False, 0],
        ["Eng, Ed", "105", "missing", False, 0],
        ["Fox, Flo", "106", "missing", False, 0],
        ["Gray, Gus", "107", "struck", False, 0],
    ]


def test_canvass_gradebook_changes_only_in_its_column_and_keeps_what_was_set_by_hand(due):
    expected = GRADEBOOK.replace("4.00,,", f"4.00,{due:.2f},").replace("bo,CS,,", f"bo,CS,,{due - 2:.2f}")
    for login in ("cy", "di", "gus"):
        expected = expected.replace(f"{login},CS,,", f"{login},CS,,0.00")
    text, shown = filled(GRADEBOOK)
    assert text == expected
    assert "'Fox, Flo' keeps the 7" in shown
    with pytest.raises(InputError, match=r"line 8: grading.column: .* no column .* Assignment 30"):
        filled(GRADEBOOK.replace("Assignment 3 ", "Essay "))
    with pytest.raises(InputError, match="no hand-in is from anyone on it"):
        filled("name,id\nSomebody Else,7\n")


def test_moodles_worksheet_is_filled_in_its_own_language(due):
    worksheet = (
        "\ufeffIdentifiant;Nom complet;Statut;Note;Note maximale;Modifiable;Remis\n"
        "Participant7;Amy Adams;Remis - en retard de 2 heures;{};20,00;Oui;-\n"
        "Participant8;Bo Bell;Remis;{};20,00;Oui;-\n"
    )
    expected = worksheet.format(*(f"{each:.2f}".replace(".", ",") for each in (due - 2, due)))
    assert filled(worksheet.format("", ""))[0] == expected
    with pytest.raises(InputError, match="maximum grade is 5,00"):
        filled(worksheet.format("", "").replace("20,00", "5,00"))


def test_a_plain_roster_keeps_its_columns_and_each_member_gets_the_teams_grade(due):
    text, shown = filled("name,team,status,note\nAmy Adams,Gales,new,=1+1\nHal Hill,Gales,old,\n")
    rows = list(csv.DictReader(text.splitlines()))
    assert list(rows[0])[:4] == ["name", "team", "status", "note"]
    assert [(row["status"], row["windcity_status"], float(row["grade"])) for row in rows] == [
        ("new", "marked", due),
        ("old", "marked", due),
    ]
    assert rows[0]["note"] == "'=1+1"
    assert "'Bell, Bo' is not on the roster" in shown


def test_a_late_hand_in_is_graded_from_its_own_run_and_moves_no_other_grade(due):
    before = grades()
    take({"dunndi_LATE_104_910_bot.py": BOT + "# 1", "graygus_107_911_bot.py": BOT + "# 2"}, GRADEBOOK)
    with pytest.raises(InputError, match='not marked: "Dunn, Di"'):
        grades()
    run_tournament("course.yaml", workers=1)
    after = grades()
    assert (after["Dunn, Di"]["grade"], after["Dunn, Di"]["run"]) == (due - 2, str(Path("results/course-2")))
    assert after["Gray, Gus"]["status"] == "struck"
    assert all(after[name] == before[name] for name in before.keys() - {"Dunn, Di", "Gray, Gus"})


def test_a_team_that_is_renamed_keeps_its_mark_and_a_gradebook_finds_all_its_members(due):
    take({"adamsamy_101_901_bot.py": BOT}, "name,id,team\nAmy Adams,101,Gales\nDi Dunn,104,Gales\n")
    Path("roster.csv").write_text(GRADEBOOK)
    rows = grades("--roster", "roster.csv")
    assert [(rows[name]["team"], rows[name]["grade"]) for name in ("Adams, Amy", "Dunn, Di")] == [
        ("Gales", due)
    ] * 2


def test_a_waived_penalty_reaches_the_feedback_too(due):
    assert str(due) in filled("name,late\nBo Bell,no\n")[0]
    call(feedback, "results/course", "--out", "out")
    assert json.loads(Path("out/Bell, Bo/feedback.json").read_text())["grade"] == due


def test_feedback_is_ready_for_canvas(due):
    shown = call(feedback, "results/course", "--out", "out").output
    with zipfile.ZipFile("out/upload-to-canvas.zip") as upload:
        told = {
            name: json.loads(zipfile.ZipFile(upload.open(name)).read("feedback/feedback.json"))
            for name in upload.namelist()
        }
    assert {name: (each["bot"], each["grade"], each["rank"]) for name, each in told.items()} == {
        "adamsamy_101_901_feedback.zip": ("Adams, Amy", due, None),
        "bellbo_LATE_102_902_feedback.zip": ("Bell, Bo", due - 2, None),
        "chency_103_903_feedback.zip": ("Chen, Cy", 0, None),
        "graygus_107_907_feedback.zip": ("Gray, Gus", 0, None),
    }
    assert "no_such_library" in Path("out/Chen, Cy/index.html").read_text("utf-8")
    assert "Dunn, Di 104-feedback.zip" in shown
    take({"dunndi_LATE_104_910_bot.py": BOT + "# 1", "adamsamy_101_901_bot.py": BOT}, GRADEBOOK)
    assert run_tournament("course.yaml", workers=1).manifest.seed != "a-seed-that-is-long-enough"


@pytest.mark.parametrize(
    ("column", "cells", "folder", "names"),
    [
        ("", ("", ""), "Ann Gale_2", ["Ann Gale_2", "Bo Calm_3"]),
        ("Group,", ("Gales,", "Calm,"), "Gales_3", ["Gales_3"]),  # 3 is the group's id, so Bo has none
    ],
)
def test_feedback_is_ready_for_moodle(tmp_path, monkeypatch, column, cells, folder, names):
    monkeypatch.chdir(tmp_path)
    Path("course.yaml").write_text(CONFIG)
    roster = "Identifier,Full name,Status,{}Grade,Maximum grade\n"
    roster += "Participant 2,Ann Gale,,{},20\nParticipant 3,Bo Calm,,{},20\n"
    take({f"{folder}_assignsubmission_file/bot.py": BOT}, roster.format(column, *cells))
    run_tournament("course.yaml", workers=1)
    call(feedback, "results/course", "--out", "out")
    with zipfile.ZipFile("out/upload-to-moodle.zip") as upload:
        assert upload.namelist() == [f"{name}_assignsubmission_file_feedback.zip" for name in names]


def test_a_scale_has_straight_lines_and_level_ends():
    grading = read_grading(parse_yaml(b"scale: {0.8: 20, 0.2: 0, 0.5: 12}\nlate_penalty: 2,5", "c"))
    assert [grading.grade(mark, False) for mark in (0, 0.35, 0.65, 1)] == [0, 6, 16, 20]
    assert [grading.grade(mark, True) for mark in (0.25, 1)] == [0, 17.5]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("scale: {20: 0, 80: 20}", "a mark, as a number from 0 to 1"),
        ("scale: {0,2: 0, 1: 20}", "decimal point"),
        ("scale: {0: 20, 1: 0}", "a higher mark has a lower grade"),
        ("scale: {0.5: 1, .50: 2}", "repeated"),
        ("late_penalty: 10%", "in points of the grade"),
        ("colum: A", "Did you mean 'column'"),
    ],
)
def test_a_mistake_in_grading_is_named(text, words):
    with pytest.raises(InputError, match=words):
        read_grading(parse_yaml(text.encode(), "c"))
