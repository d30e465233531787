import subprocess

from windcity_arena import run_tournament
from windcity_arena.audit import audit_folder
from windcity_arena.results import publishing


def test_writers_of_a_folder_wait_for_one_another(arena):
    out = arena.folder / "out"
    run_tournament(arena.config(["greedy", "random"], isolation="none"), out, workers=1)
    commands = [
        ["report", out],
        ["report", out],
        ["leaderboard", out],
        ["strike", out, "random", "--why", "x"],
    ]
    with publishing(out):
        writers = [subprocess.Popen(arena.argv(*command), stdout=subprocess.DEVNULL) for command in commands]
        assert not (out / "report").exists()
    assert [writer.wait() for writer in writers] == [0] * 4
    assert [row["bot"] for row in arena.standings(out)] == ["greedy"]
    audit = audit_folder(out)
    assert (audit.problems, audit.left_out) == ([], [])


def test_a_report_during_a_run_does_not_disturb_it(arena, stopping):
    config = arena.config(["greedy", "random"], deals=2, isolation="none", report=True, store="packed")
    results = stopping(config, arena.folder / "out", 2, lambda: arena("report", "out"))
    audit = audit_folder(results.folder)
    assert (audit.problems, audit.left_out) == ([], [])
