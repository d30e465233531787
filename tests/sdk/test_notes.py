"""A bot's notes reach its report, capped, and change nothing else."""

import json
import sys
from dataclasses import replace

import pytest

from windcity_arena.base import Note
from windcity_arena.referee import GameRunner
from windcity_arena.referee.seat import MAX_NOTES_SIZE

FIRST = """
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print('{"ready": true}', flush=True)
        continue
    answer = [] if message["kind"] in ("insure", "renew") else message["options"][0]
    note = open("note").read() if message["kind"] == "start" else "null"
    print('{"answer": %s, "note": %s}' % (json.dumps(answer), note), flush=True)
"""


def test_each_note_names_the_line_of_its_decision_and_the_log_is_the_same(apart_or_inline, arena, make_job):
    body = """
        def place(self, view, options):
            self.note("here", [options[0]])
            self.note(len(view.houses), options[0])
            return options[0]

        def plan(self, view, options):
            self.note(f"turn {view.turn}")
            return options[0]
    """
    outcome = apart_or_inline.play(make_job(arena.bot("same", body)))
    assert outcome.log == apart_or_inline.play(make_job(arena.bot("same", "pass"))).log
    lines = [json.loads(line) for line in outcome.log.splitlines()]
    notes = outcome.seats[0].notes
    assert {note.decision for note in notes} == {"place", "plan"}
    for note in notes:
        line = lines[note.line - 1]
        assert (line["type"], line["seat"]) == (note.decision, 0)
        if note.decision == "place":
            assert (note.text, note.cells) == (f"here\n{note.line - 3}", (tuple(line["cell"]),))
        else:
            assert note.text == f"turn {note.turn}"
    assert outcome.seats[1].notes == ()


def test_the_note_before_a_crash_is_kept(apart_or_inline, arena, make_job):
    bot = arena.bot("last", "def start(self, view, options):\n    self.note('about to')\n    1 / 0")
    report = apart_or_inline.play(make_job(bot)).seats[0]
    assert (report.fault, report.notes) == ("crash", (Note(0, "start", 2, "about to"),))


def test_no_note_costs_a_game_or_passes_the_caps(apart_or_inline, arena, make_job):
    body = """
        def place(self, view, options):
            no_cells = [None, "ab", (1, 2, 3), (-1, 0), (99, 0), (0, 10**30), (1.5, 2)]
            self.note("\\x1b[2J\\ud800", [*no_cells, (1, 2)])
            self.note("🌪" * 10**6, itertools.repeat((3, 4)))
            self.note("unheard", 7)
            return options[0]

        plan = start = place
    """
    report = apart_or_inline.play(make_job(arena.bot("wordy", body, "import itertools"))).seats[0]
    assert report.fault is None
    first = report.notes[0]
    assert first.text == "\\x1b[2J\\ud800\n" + "🌪" * 483 + "..."
    assert first.cells == ((1, 2), (3, 4))


def test_a_games_notes_end_at_their_cap(arena, make_job, monkeypatch, apart_or_inline):
    monkeypatch.setattr("windcity_arena.referee.seat.MAX_NOTES_SIZE", MAX_NOTES_SIZE // 32)
    bot = arena.bot(
        "wordy", "def place(self, view, options):\n    self.note('x' * 500)\n    return options[0]"
    )
    texts = [note.text for note in apart_or_inline.play(make_job(bot)).seats[0].notes]
    assert texts == ["x" * 500] * 3 + ["[the rest of this bot's notes are left out]"]


OWN_NOTES = {
    "method": "class Old(Bot):\n    def note(self):\n        return 7\n"
    "    def mine(self):\n        return self.note()",
    "attribute": "class Old(Bot):\n    def mine(self):\n        self.note = 7\n        return self.note",
}


@pytest.mark.parametrize("case", OWN_NOTES)
def test_a_bot_with_a_note_of_its_own_keeps_it(apart_or_inline, arena, make_job, case):
    head = "from windcity_arena import Bot\n"
    tail = "\n    def start(self, view, options):\n        print(self.mine())\n        return options[0]\n"
    report = apart_or_inline.play(make_job(arena.write("old.py", head + OWN_NOTES[case] + tail))).seats[0]
    assert (report.detail, report.printed, report.notes) == ("", "7\n", ())


@pytest.mark.sandbox
@pytest.mark.parametrize(
    ("sent", "kept"),
    [
        ('"plain"', [("plain", ())]),
        ('{"text": "both", "cells": [[1, 2], [1, 2], [500, 0]]}', [("both", ((1, 2),))]),
        pytest.param(json.dumps({"cells": [[0, 1]] * 5000}), [("", ((0, 1),))], id="many cells"),
        ('{"text": 5, "cells": "none"}', []),
        ("[[[[[[[[1e999]]]]]]]]", []),
    ],
)
def test_a_command_bots_note(sandbox, arena, command_job, sent, kept):
    arena.write("bot/note", sent)
    folder = arena.write("bot/first.py", FIRST).parent
    report = sandbox.play(command_job(folder, sys.executable, "-S", "first.py")).seats[0]
    assert (report.detail, [(note.text, note.cells) for note in report.notes]) == ("", kept)


RELEASE_1_NOTES = {
    "mixin": "class Memo:\n    def note(self, x): return x\n"
    "class B(Bot, Memo):\n    def n(self): return self.note(7)",
    "field": "@dataclasses.dataclass\nclass B(Bot):\n    note: int\n    other: int\n"
    "    def n(self): return self.note",
    "attribute": "class B(Bot):\n    def n(self):\n        self.note = 7\n        return self.note",
    "on first use": "class B(Bot):\n    def n(self): return getattr(self, 'note', 7)",
}


@pytest.mark.parametrize("kind", RELEASE_1_NOTES)
def test_a_bot_of_release_1_keeps_a_note_of_its_own(arena, make_job, kind):
    start = "    def start(self, view, options): return options[self.n()]"
    source = f"import dataclasses\nfrom windcity_arena import Bot\n{RELEASE_1_NOTES[kind]}\n{start}\n"
    job = make_job(arena.write("old.py", source))
    old = replace(job.entrants[0], edition=1, options={"note": 7, "other": 0} if kind == "field" else {})
    with GameRunner("process") as runner:
        outcome = runner.play(replace(job, entrants=(old, *job.entrants[1:])))
    assert outcome.seats[0].forfeit is None
    assert json.loads(outcome.log.splitlines()[1])["cell"] == [7, 0]
