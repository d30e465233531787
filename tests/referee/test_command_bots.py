"""Bots in other languages, as real programs under the real sandbox."""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import asdict, replace
from pathlib import Path
from random import Random

import pytest

from windcity_arena import Game, load_ruleset
from windcity_arena.base import MB, Entrant, Limits
from windcity_arena.game import parse_log, steps
from windcity_arena.referee.job import Job
from windcity_arena.referee.processes.seats import CommandSeat

pytestmark = pytest.mark.sandbox

ROOT = Path(__file__).parents[2]
GUST = ROOT / "bots" / "gust"
RANDOM = Entrant("random", "builtin", "windcity_arena.builtin", "random")
GREEDY = Entrant("greedy", "builtin", "windcity_arena.builtin", "greedy")

FIRST_IN_PYTHON = """\
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        reply = {"ready": True}
    else:
        reply = {"answer": [] if message["kind"] in ("insure", "renew") else message["options"][0]}
    print(json.dumps(reply), flush=True)
"""

FIRST_IN_C = r"""
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    char *line = NULL;
    size_t size = 0;
    const char *vice = argc > 1 ? argv[1] : "";
    while (getline(&line, &size, stdin) > 0) {
        if (strstr(line, "\"type\":\"hello\"")) {
            puts("{\"ready\": true}");
        } else if (strstr(line, "\"kind\":\"insure\"") || strstr(line, "\"kind\":\"renew\"")) {
            puts("{\"answer\": []}");
        } else {
            if (!strcmp(vice, "crash")) *(volatile int *)0 = 1;
            if (!strcmp(vice, "abort")) abort();
            if (!strcmp(vice, "spin")) for (volatile int i = 0;; i = 0) {}
            if (!strcmp(vice, "hoard")) for (int i = 0; i < 100000; i++) *(volatile char *)malloc(4096) = 1;
            char *first = strstr(line, "\"options\":[") + strlen("\"options\":[");
            printf("{\"answer\": %.*s}\n", (int)(strchr(first, ']') - first + 1), first);
        }
        if (strcmp(vice, "buffer")) fflush(stdout);
    }
}
"""


def need(program):
    if not shutil.which(program):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"`{program}` is not installed")


def job(folder, *command, rivals=(RANDOM,), seed="seed", options=None, **limits):
    entrant = Entrant("entry", "command", str(folder), command=command, options=options or {})
    return Job((entrant, *rivals), seed, load_ruleset(), Limits(**limits))


def compile_c(folder, *flags):
    need("cc")
    (folder / "first.c").write_text(FIRST_IN_C)
    subprocess.run(["cc", *flags, "-o", "first", "first.c"], cwd=folder, check=True)
    return folder


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    return compile_c(tmp_path_factory.mktemp("compiled"))


def assert_took_first_options(outcome):
    assert outcome.seats[0].fault is None, outcome.seats[0]
    own = [step for step in steps(parse_log(outcome.log, "log")) if step.decision.seat == 0]
    assert len(own) > 12
    for step in own:
        covers = step.decision.kind in ("insure", "renew")
        assert step.answer == ([] if covers else list(step.decision.options[0]))


def test_gust_plays_the_same_game_however_it_is_started(runner, sandbox):
    need("node")
    game = job(GUST, "node", "gust.js", rivals=[GREEDY] * 3)
    outcome = runner.play(game)
    assert outcome.seats[0].fault is None, outcome.seats[0]
    assert outcome.log == sandbox.play(game).log


def test_gust_beats_random_and_meets_every_kind_of_decision(sandbox):
    need("node")
    outcomes = [sandbox.play(job(GUST, "node", "gust.js", seed=str(seed))) for seed in range(6)]
    assert [outcome.seats[0].fault for outcome in outcomes] == [None] * 6
    assert sum(outcome.result.places[0] == 1 for outcome in outcomes) >= 5
    asked = (step.decision for outcome in outcomes for step in steps(parse_log(outcome.log, "log")))
    kinds = {decision.kind for decision in asked if decision.seat == 0}
    assert kinds == {"start", "place", "plan", "renew", "insure", "order", "build"}


def test_a_compiled_program_plays(sandbox, compiled):
    assert_took_first_options(sandbox.play(job(compiled, "./first")))


def test_a_static_program_plays_by_its_bare_name(sandbox, tmp_path):
    assert_took_first_options(sandbox.play(job(compile_c(tmp_path, "-static"), "first")))


@pytest.mark.parametrize("python", ["python3", sys.executable], ids=["on PATH", "the arena's"])
def test_a_python_command_plays(sandbox, tmp_path, python):
    (tmp_path / "first.py").write_text(FIRST_IN_PYTHON)
    assert_took_first_options(sandbox.play(job(tmp_path, python, "first.py")))


@pytest.mark.parametrize("name", ["python3", "node"])
def test_a_version_managers_shim_is_passed_over(sandbox, arena, monkeypatch, name):
    if name == "node":
        need("node")
    shim = arena.write(f"shims/{name}", "#!/bin/sh\nexit 9\n")
    shim.chmod(0o755)
    monkeypatch.setenv("PATH", f"{shim.parent}{os.pathsep}{os.environ['PATH']}")
    script = GUST / "gust.js" if name == "node" else arena.write("bot/first.py", FIRST_IN_PYTHON)
    report = sandbox.play(job(script.parent, name, script.name)).seats[0]
    assert (report.fault, report.printed) == (None, "")


@pytest.mark.parametrize(
    "line", ["#!/usr/bin/env python3", "#! /elsewhere/bin/python3 -u\r", "\ufeff#!/usr/bin/env -S python3 -u"]
)
def test_a_script_plays_by_its_first_line_without_being_executable(sandbox, tmp_path, line):
    (tmp_path / "first").write_bytes(f"{line}\n{FIRST_IN_PYTHON}".encode())
    assert_took_first_options(sandbox.play(job(tmp_path, "./first")))


def test_a_missing_interpreter_is_named_before_the_game(arena):
    arena.write("bots/odd/run", "#!/usr/bin/env no-such-language\n")
    arena.write("bots/odd/bot.yaml", "command: [./run]")
    assert "'no-such-language' is neither on PATH" in arena("play", "odd", "random", status=2).stderr


@pytest.mark.parametrize(
    ("vice", "fault", "detail"),
    [
        ("crash", "crash", "SIGSEGV"),
        ("abort", "crash", "SIGABRT"),
        ("spin", "timeout", "of CPU time"),
        ("hoard", "memory", "the limit is 64 MB"),
        ("buffer", "timeout", "flush standard output after each reply"),
    ],
)
def test_a_compiled_programs_faults(sandbox, compiled, vice, fault, detail):
    limits = {"move": 0.1, "bank": 0} if vice == "spin" else {"idle": 0.3} if vice == "buffer" else {}
    report = sandbox.play(job(compiled, "./first", vice, memory=64 * MB, **limits)).seats[0]
    assert report.fault == fault
    assert detail in report.detail


@pytest.mark.parametrize(
    ("code", "fault", "told"),
    [
        ("throw new Error('blown away')", "crash", "blown away"),
        ("for (;;);", "timeout", "of CPU time"),
        ("const all = []; while (all.length < 60) all.push(Buffer.alloc(1e7, 1)); for (;;);", "memory", "MB"),
        ("console.log('thinking')", "illegal", "'thinking', which is not a JSON object"),
        ("console.log('{\"answer\": [99, 0]}')", "illegal", "[99, 0] is not one of the options"),
        ("console.log('{}')", "illegal", 'no "answer"'),
        ("console.log(' '.repeat(300 * 1024))", "illegal", "more than 256 KB"),
    ],
)
def test_a_node_bots_faults(sandbox, tmp_path, code, fault, told):
    need("node")
    (tmp_path / "bad.js").write_text(f"""
        require("readline").createInterface({{input: process.stdin}}).on("line", (line) => {{
            if (JSON.parse(line).type === "hello") return console.log('{{"ready": true}}');
            {code}
        }});""")
    limits = {"move": 0.2, "bank": 0} if fault == "timeout" else {}
    report = sandbox.play(job(tmp_path, "node", "bad.js", memory=128 * MB, **limits)).seats[0]
    assert report.fault == fault
    assert told in report.detail + report.printed


def test_node_has_its_own_files_and_threads_but_no_more(sandbox, arena):
    need("node")
    private, folder = arena.write("private.txt", "secret"), arena.write("bot/data.txt", "own").parent
    shutil.copy(GUST / "gust.js", folder / "gust.cjs")
    script = f"""
        import fs from "node:fs";
        import {{ execFileSync }} from "node:child_process";
        import {{ Worker }} from "node:worker_threads";
        const attempt = (deed) => {{ try {{ return deed() ?? "done"; }} catch {{ return "refused"; }} }};
        const worker = new Worker("require('worker_threads').parentPort.postMessage(7)", {{ eval: true }});
        console.error(
            await fs.promises.readFile("data.txt", "utf8"),
            await new Promise((resolve) => worker.on("message", resolve)),
            attempt(() => fs.readFileSync({json.dumps(str(private))}, "utf8")),
            attempt(() => fs.writeFileSync("data.txt", "changed")),
            attempt(() => execFileSync(process.execPath, ["-v"], {{ stdio: "inherit" }})),
        );
        await import("./gust.cjs");
    """
    arena.write("bot/main.mjs", script)
    report = sandbox.play(job(folder, "node", "main.mjs")).seats[0]
    assert (report.fault, report.printed) == (None, "own 7 refused refused refused\n")


def plain(value):
    return json.loads(json.dumps(value))


def test_each_question_holds_the_seats_view_and_the_docs_name_every_field():
    class Wire:
        usage, time_left, fault, answer, note = None, 11.0, None, (), None

        def __init__(self):
            self.child = self

        def send(self, data):
            self.message = json.loads(data)

        def reply(self):
            return self

    game, rng, wires = Game(3, "views"), Random(4), [Wire() for _ in range(3)]
    entrant = Entrant("entry", "command", "", options={"depth": 2})
    seats = [CommandSeat(wire, entrant, game, seat) for seat, wire in enumerate(wires)]
    hello = wires[1].message
    assert (hello["protocol"], hello["seat"], hello["options"]) == (1, 1, {"depth": 2})
    fields, kinds = set(hello), set()
    while decision := game.decision:
        seats[decision.seat].ask(game, decision)
        message, view = wires[decision.seat].message, game.view(decision.seat, 11.0)
        public = [name for name in dir(view) if hasattr(getattr(type(view), name, None), "__set__")]
        expected = {name: getattr(view, name) for name in public if not name.startswith("_")} | {
            "houses": [{"cell": cell, **house._asdict()} for cell, house in view.houses.items()],
            "cards_left": [card.id for card in view.cards_left],
            "card": view.card and asdict(view.card),
            "ruleset": view.ruleset.as_dict(),
        }
        assert message["view"] == plain(expected)
        assert (message["kind"], message["options"]) == (decision.kind, plain(decision.options))
        if decision.kind in ("plan", "order"):
            offered = {tuple(preview[decision.kind]) for preview in message["previews"]}
            assert offered == set(decision.options)
        assert bool(message["previews"]) == (decision.kind in ("plan", "renew", "order"))
        for preview in message["previews"]:
            assert preview["price"] == view.card.price(preview["plan"])
            assert preview.items() >= plain(view.preview(preview["order"])._asdict()).items()
        fields.update(message, message["view"], *message["previews"], *message["view"]["houses"])
        kinds.add(decision.kind)
        if decision.kind in ("insure", "renew"):
            game.apply(decision.options[:1] if view.money > 25 else [])
        else:
            game.apply(rng.choice(decision.options))
    assert len(kinds) == 7
    assert fields | kinds <= set(re.findall(r"`(\w+)`", (ROOT / "docs/author/protocol.md").read_text()))


def test_the_transcript_in_the_docs_is_what_a_real_process_is_sent(sandbox, tmp_path):
    need("node")
    shutil.copy(GUST / "gust.js", tmp_path)
    (tmp_path / "tap.js").write_text("""
        let left = 40;
        const tap = (arrow, line) => left-- > 0 && console.error(arrow, line.replace(/"deck":.*?]}]/, ""));
        require("readline").createInterface({input: process.stdin}).on("line", (line) => tap(">", line));
        const log = console.log;
        console.log = (line) => { tap("<", line); log(line); };
        require("./gust.js");""")
    game = job(tmp_path, "node", "tap.js", rivals=[GREEDY], seed="demo")
    printed = sandbox.play(replace(game, ruleset=load_ruleset())).seats[0].printed
    quoted = re.findall(r"^[<>] \{.*", (ROOT / "docs/author/protocol.md").read_text(), re.MULTILINE)
    assert len(quoted) >= 6
    for line in quoted:
        assert re.search("^" + ".*".join(map(re.escape, line.split("…"))) + "$", printed, re.MULTILINE), line


@pytest.mark.slow
def test_a_tournament_verifies_and_reproduces_after_it_moved_and_lost_its_execute_bits(arena, compiled):
    need("node")
    shutil.copytree(GUST, arena.folder / "bots/gust")
    shutil.copytree(compiled, arena.folder / "bots/compiled")
    arena.write("bots/script/run", "#!/usr/bin/env python3\n" + FIRST_IN_PYTHON)
    arena.write("bots/script/bot.yaml", "command: [./run]")
    bots = [
        "gust",
        "script",
        {"name": "c", "command": ["./first"], "folder": "bots/compiled"},
        {"name": "crasher", "command": ["./first", "crash"], "folder": "bots/compiled"},
    ]
    arena("run", arena.config(bots, isolation="sandbox"), "--out", "out", "--workers", 1)
    forfeits = {row["bot"]: row["forfeits"] for row in arena.standings("out")}
    assert forfeits == {"gust": 0, "script": 0, "c": 0, "crasher": 6}

    shutil.rmtree(arena.folder / "bots")
    moved = (arena.folder / "out").rename(arena.folder / "moved here")
    for path in moved.rglob("*"):
        if path.is_file():
            path.chmod(0o644)
    arena("verify", moved)
    assert "12 games" in arena("reproduce", moved, "--workers", 1).stdout


def test_a_perl_bot_has_its_core_modules(sandbox, tmp_path):
    need("perl")
    (tmp_path / "first.pl").write_text("""
        use JSON::PP; $| = 1;
        <STDIN>; print qq({"ready": true}\\n);
        while (<STDIN>) {
            my $q = decode_json($_);
            print encode_json({answer => $q->{kind} =~ /insure|renew/ ? [] : $q->{options}[0]}), "\\n";
        }""")
    assert_took_first_options(sandbox.play(job(tmp_path, "perl", "first.pl")))
