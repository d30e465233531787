"""A benchmark that is run again marks only the entries that are new or changed."""

import os
from pathlib import Path

import pytest

from windcity_arena import load_results, run_tournament, strike
from windcity_arena.api import open_folder
from windcity_arena.audit import audit_folder

CHEAP = "def plan(self, view, options):\n    return min(options, key=view.card.price)"


@pytest.fixture
def config(arena, monkeypatch):
    monkeypatch.chdir(arena.folder)
    arena.bot("ann", CHEAP)
    arena.bot("bo", "pass")
    arena.write("course.secret", "a-secret-that-is-long-enough")

    def write(**keys):
        keys = {"format": "benchmark", "references": ["random"], "isolation": "none", "seed": None} | keys
        return arena.config(["./bots"], "course.yaml", **keys)

    return write


def run(config, **keywords):
    return run_tournament(config, workers=1, **keywords)


def marked(results):
    return results.folder.name, sorted(results.mark_of)


def test_only_new_and_changed_entries_are_marked_on_the_classs_deals(arena, config):
    trial, first = run(config(), bots=["bots/ann.py"]), run(config())
    assert (marked(trial), marked(first)) == (("course", ["ann"]), ("course-2", ["ann", "bo"]))
    assert [(row["mark"], row["mark_low"], row["mark_high"]) for row in first.standings] == [
        first.mark_of[row["bot"]] for row in first.standings
    ]
    arena.bot("cy", CHEAP)
    arena.bot("bo", "pass  # changed")
    later = run(config(name="Renamed", grading={"late_penalty": 1}))
    assert marked(later) == ("course-3", ["bo", "cy"])
    assert trial.manifest.seed != first.manifest.seed == later.manifest.seed
    assert later.mark_of["cy"] == first.mark_of["ann"]
    assert marked(run(config())) == marked(first)
    assert len(os.listdir("results")) == 3
    with pytest.warns(UserWarning, match="`deals` is not as it was in results/course-2"):
        assert marked(run(config(deals=2))) == ("course-4", ["ann", "bo", "cy"])


@pytest.mark.parametrize(
    ("show", "keys"), [("export", {"secret": "course.secret"}), ("write_feedback", {"seed": "s" * 20})]
)
def test_deals_that_were_shown_are_not_dealt_again_even_after_a_stop(arena, config, stopping, show, keys):
    first = run(config(**keys))
    getattr(open_folder(first.folder, pytest.fail, 1), show)(Path("shown"))
    arena.bot("cy", CHEAP)
    stopping(config(**keys), None, 1)
    later = run(config(**keys))
    assert marked(later) == ("course-2", ["cy"])
    assert later.manifest.seed != first.manifest.seed
    assert audit_folder(later.folder).problems == []


def test_a_student_needs_no_secret(config):
    assert marked(run(config(secret="kept-back.secret"), bots=["bots/bo.py"])) == ("course", ["bo"])


def test_the_only_entrant_of_a_later_run_can_be_struck(config):
    folder = run(config(report=True), bots=["bots/bo.py"]).folder
    strike(folder, "bo", "A copy")
    assert (load_results(folder).standings, audit_folder(folder).problems) == ([], [])
    assert "Every bot is disqualified" in (folder / "report/index.html").read_text("utf-8")
