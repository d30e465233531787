"""What runs for a command bot, what it may ask of the protocol, and what its faults say."""

import shutil
import sys

import pytest

from windcity_arena.base import ArenaError, Fault, FaultRecord, Program
from windcity_arena.referee.play import GameRunner

pytestmark = pytest.mark.sandbox

PYTHON = (sys.executable, "-S")
FIRST = """
import json, sys
def play(ready={"ready": True}, see=lambda message: None):
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "hello":
            reply = ready
        else:
            see(message)
            reply = {"answer": [] if message["kind"] in ("insure", "renew") else message["options"][0]}
        print(json.dumps(reply), flush=True)
"""
ZEPHYR = """
import java.io.*;

public class Zephyr {
    public static void main(String[] args) throws Exception {
        System.err.println(java.nio.file.Files.readString(java.nio.file.Path.of("book.txt")));
        System.err.println(java.util.UUID.randomUUID().version());
        var in = new BufferedReader(new InputStreamReader(System.in));
        in.readLine();
        System.out.println("{\\"ready\\":true}");
        for (String line; (line = in.readLine()) != null; ) {
            boolean cover = line.matches(".*\\"kind\\":\\"(renew|insure)\\".*");
            int first = line.indexOf("\\"options\\":[") + 11;
            String answer = cover ? "[]" : line.substring(first, line.indexOf(']', first) + 1);
            System.out.println("{\\"answer\\":" + answer + "}");
        }
    }
}
"""


class Given(GameRunner):
    def __init__(self, program):
        super().__init__("sandbox")
        self._program = program

    def program(self, entrant):
        if isinstance(self._program, Fault):
            raise self._program
        return self._program


def test_a_lone_file_reads_what_its_program_lists_and_nothing_beside_it(arena, command_job):
    listed, rival = arena.write("runtime/data", "shared"), arena.write("bots/rival.py", "secret")
    script = f"""
import os
print(os.environ["FLAVOUR"], open({str(listed)!r}).read(), file=sys.stderr)
try:
    open({rival.name!r})
except PermissionError:
    play()
"""
    lone = arena.write("bots/lone.py", FIRST + script)
    program = Program(str(lone), (*PYTHON, lone.name), (str(listed.parent),), {"FLAVOUR": "mint"})
    with Given(program) as runner:
        report = runner.play(command_job(lone, "anything")).seats[0]
    assert (report.detail, report.printed) == ("", "mint shared\n")


def test_a_failed_build_forfeits_as_a_fault_in_start_up(arena, command_job):
    with Given(Fault("crash", "it does not compile.")) as runner:
        outcome = runner.play(command_job(arena.folder, "./gale"))
    assert outcome.seats[0].forfeit == FaultRecord("crash", "start", 0, None, "it does not compile.", True)
    assert outcome.seats[0].detail == "crash at `start` in set-up: in start-up, it does not compile."
    assert outcome.result.places == [2, 1]


@pytest.mark.needs("javac")
def test_the_jvm_starts_and_reads_its_own_files(sandbox, arena, command_job):
    arena.write("bot/book.txt", "opening")
    folder = arena.write("bot/Zephyr.java", ZEPHYR).parent
    report = sandbox.play(command_job(folder, "java", "Zephyr.java")).seats[0]
    assert (report.detail, report.printed) == ("", "opening\n4\n")


def test_a_bot_that_asks_for_only_what_is_new_can_put_the_whole_view_together(sandbox, arena, command_job):
    script = """
import hashlib
lean, history = sys.argv[1] == "lean", []
def see(message):
    view = message["view"]
    assert ("ruleset" in view) != lean and not (lean and message["previews"])
    history[0 if not lean else len(history):] = view["history"]
    whole = view | {"history": history, "ruleset": None, "time_left": None}
    digest = hashlib.sha256(json.dumps(whole, sort_keys=True).encode()).hexdigest()
    print(digest, len(view["history"]), file=sys.stderr)
wishes = {"history": "new", "previews": False} if lean else {"history": [], "previews": 0}
play({"ready": True} | wishes, see)
"""
    folder = arena.write("bot/main.py", FIRST + script).parent
    whole, lean = (sandbox.play(command_job(folder, *PYTHON, "main.py", way)) for way in ("whole", "lean"))
    assert (lean.seats[0].fault, lean.log) == (None, whole.log)
    whole, lean = (outcome.seats[0].printed.split() for outcome in (whole, lean))
    assert lean[::2] == whole[::2]
    assert sum(map(int, lean[1::2])) == int(whole[-1]) > 30


@pytest.mark.parametrize(
    ("script", "kind", "told"),
    [
        (
            "print('#', flush=True); time.sleep(0.02); print('# Out of wind')",
            "illegal",
            ["not a JSON object", "#\n# Out of wind"],
        ),
        ("print('Loading\\x1b[2J', flush=True); input(); input()", "illegal", ["Loading\\x1b[2J"]),
        ("sys.exit('no weights')", "crash", ["status 1", "It printed:\nno weights"]),
        ("print(end='half a line')", "crash", ["status 0", "half a line"]),
        ("print('{\"ready\": true}'); time.sleep(99)", "timeout", ["flush standard output"]),
        (
            "print(end='{\"ready\": true}', flush=True); time.sleep(99)",
            "timeout",
            ["without ending the line"],
        ),
        ("print('a' * 9**6, 'the end', file=sys.stderr)", "crash", ["[...]", "the end"]),
    ],
)
def test_a_fault_in_start_up_says_what_happened(sandbox, tmp_path, command_job, script, kind, told):
    job = command_job(tmp_path, *PYTHON, "-c", f"import sys, time; {script}", idle=0.5)
    forfeit = sandbox.play(job).seats[0].forfeit
    assert (forfeit.kind, forfeit.in_start_up) == (kind, True)
    assert [words for words in told if words not in forfeit.detail] == []
    assert len(forfeit.detail) < 4000


@pytest.mark.parametrize("isolation", ["sandbox", "process", "none"])
def test_lost_files_are_the_arenas_trouble_and_no_fault(arena, make_job, command_job, isolation):
    file, folder = arena.bot("lone", "pass"), arena.write("kit/bot.py", "").parent
    program = arena.write("program/main.py", FIRST + "play()").parent
    jobs = [make_job(file), make_job(folder), command_job(program, *PYTHON, "main.py")]
    file.unlink()
    (folder / "bot.py").unlink()
    shutil.rmtree(program)
    with GameRunner(isolation) as runner:
        for job in jobs:
            with pytest.raises(ArenaError, match=r"cannot be read \(No such file"):
                runner.play(job)


@pytest.mark.parametrize("when", ["__init__(self)", "plan(self, view, options)"])
def test_a_file_that_may_not_be_read_is_no_fault_either(sandbox, arena, make_job, when):
    arena.write("kit/weights", "1").chmod(0)
    body = f"from windcity_arena import Bot\nclass Kit(Bot):\n    def {when}:\n        open('weights')"
    with pytest.raises(ArenaError, match=r"weights cannot be read \(Permission denied"):
        sandbox.play(make_job(arena.write("kit/bot.py", body).parent))


def test_files_that_vanish_during_a_game_are_no_fault(arena, make_job):
    body = """
        from windcity_arena import Bot
        import os, time

        class Kit(Bot):
            def start(self, view, options):
                print("now")
                while os.path.exists(__file__):
                    time.sleep(0.01)
                import helper
    """
    folder = arena.write("kit/bot.py", body).parent
    arena.write("kit/helper.py", "")
    runner = GameRunner("sandbox", lambda *_: shutil.rmtree(folder, ignore_errors=True))
    with runner, pytest.raises(ArenaError, match="cannot be read"):
        runner.play(make_job(folder))
