"""pdb opens in the author's own code, on the view that the bot had."""

import json
import shutil
import subprocess

import pytest

CLUMSY = """
    def plan(self, view, options):
        clue = f"turn {view.turn} card {view.card.id}"
        if view.turn == 3:
            raise ValueError("oops")
        return options[0]
"""


@pytest.fixture
def cards(arena):
    """Plays game.jsonl, in which the bot crashes, and gives the card of each turn."""
    arena.bot("clumsy", CLUMSY)
    arena("play", "clumsy", "greedy", "--seed", "s", "--log", "game.jsonl")
    lines = map(json.loads, (arena.folder / "game.jsonl").read_text().splitlines())
    return dict(enumerate((line["card"] for line in lines if line["type"] == "draw"), 1))


def test_pdb_opens_at_the_fault(arena, cards):
    shown = arena("debug", "game.jsonl", input="p clue\nq\n").stdout
    assert "clumsy.py(9)plan()" in shown
    assert f"'turn 3 card {cards[3]}'" in shown


@pytest.mark.slow
def test_pdb_opens_in_a_chosen_turn(arena, cards):
    shown = arena("debug", "game.jsonl", "--turn", 1, input="p 'card', view.card.id\nq\n").stdout
    assert f"('card', {cards[1]})" in shown
    assert "Choose from: 0, 1" in arena("debug", "game.jsonl", "--turn", 99, status=2).stderr


def test_a_mended_bot_is_seen_to_pass_the_fault(arena, cards):
    arena.bot("clumsy", "pass")
    shown = arena("debug", "game.jsonl", input="c\n").stdout
    assert "the log has the fault `crash`, but the bot answers" in shown
    assert "No fault" in shown


def test_any_seat_can_be_given_to_any_bot(arena, cards):
    assert "0 not as in the log" in arena("debug", "game.jsonl", "--seat", 1).stdout
    assert "but the bot answers" in arena("debug", "game.jsonl", "--seat", 1, "--bot", "random").stdout


def test_a_results_folders_own_copy_is_not_run_unasked(arena):
    arena.bot("clumsy", CLUMSY)
    arena("run", arena.config(["clumsy", "random"]), "--out", "out")
    (arena.folder / "bots/clumsy.py").unlink()
    log = next(path for path in arena.folder.glob("out/games/*/*") if '"bots":["clumsy"' in path.read_text())
    assert "only if you name it" in arena("debug", log, "--seat", 0, status=2).stderr


def test_breakpoint_works_without_isolation_and_is_skipped_with_it(arena):
    arena.bot("curious", "def start(self, view, options):\n    breakpoint()\n    return options[0]")
    play = "play", "curious", "random", "--seed", "s"
    assert "4040" in arena(*play, "--isolation", "none", input="p view.money * 101\nc\n").text
    apart = arena(*play, input="").text
    assert "breakpoint() is skipped" in apart
    assert "forfeits" not in apart


@pytest.mark.slow
@pytest.mark.parametrize("isolation", ["none", "process"])
def test_notes_are_shown_at_their_decision(arena, isolation):
    body = """
        def start(self, view, options):
            self.note("the far corner", [options[-1]])
            return options[-1]
    """
    arena.bot("chatty", body)
    arena("play", "chatty", "random", "--seed", "s", "--log", "game.jsonl", "--isolation", "none")
    shown = arena("debug", "game.jsonl", "--seat", 0, "--isolation", isolation).stdout
    assert "Set-up, `start` (line 2): note: the far corner [marks (12, 0)]" in shown


NATIVE = r"""
#include <stdio.h>
#include <string.h>

static char line[1 << 16];

void stumble(void) { *(volatile int *)0 = 1; }

int main(void) {
    fgets(line, sizeof line, stdin);
    fputs(line, stderr);
    puts("{\"ready\": true, \"history\": \"new\", \"previews\": false}");
    fflush(stdout);
    while (fgets(line, sizeof line, stdin)) {
        fputs(line, stderr);
        if (strstr(line, "\"kind\":\"place\"")) stumble();
        puts("{\"answer\": [3, 0], \"note\": \"my lucky column\"}");
        fflush(stdout);
    }
}
"""


@pytest.fixture(scope="module")
def crashed(new_arena):
    arena = new_arena()
    arena.write("bots/native.c", NATIVE)
    arena.played = arena("play", "bots/native.c", "random", "--seed", "s", "--log", "game.jsonl")
    arena.debug = "debug", "game.jsonl", "--bot", "bots/native.c"
    return arena


@pytest.mark.needs("cc")
def test_a_native_bots_input_is_what_it_was_sent_and_brings_its_crash_back(crashed):
    assert "windcity debug LOG --seat 0 --input input.txt" in crashed.played.stderr
    said = crashed(*crashed.debug, "--input", "input.txt").stdout
    sent = [json.loads(line) for line in crashed.played.stderr.splitlines() if line.startswith('{"type"')]
    written = list(map(json.loads, (crashed.folder / "input.txt").read_text().splitlines()))
    for line in sent[1:] + written[1:]:
        del line["view"]["time_left"]
    assert [line.get("kind") for line in written] == [None, "start", "place"]
    assert written == sent
    [gdb] = [line for line in said.splitlines() if line.startswith("  gdb")]
    if shutil.which("gdb"):
        shown = subprocess.run(gdb, shell=True, input="quit\ny\n", capture_output=True, text=True).stdout
        assert "SIGSEGV" in shown
    assert "not overwritten" in crashed(*crashed.debug, "--input", "game.jsonl", status=2).stderr


@pytest.mark.needs("cc")
def test_a_native_bots_answer_and_note_are_shown_for_a_turn(crashed):
    shown = crashed(*crashed.debug, "--turn", 0, "--kind", "start").stdout
    assert "note: my lucky column" in shown
    assert "the bot answers [3, 0], as in the log" in shown
