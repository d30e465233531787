"""Each way in which a bot can fail forfeits its game for the right reason, and the game is played out."""

import os
import signal

import psutil
import pytest

from windcity_arena.base import ArenaError
from windcity_arena.game import parse_log, recheck
from windcity_arena.referee.play import GameRunner, new_game, referee

IMPORTS = "import ctypes, itertools, mmap, os, re, signal, sys, threading, time"
LIMITS = {"move": 0.1, "bank": 0.1, "idle": 0.5, "memory": 128 * 2**20}

IN_ANY_ISOLATION = {
    "exception": ("return 1 / 0", "crash", "ZeroDivisionError"),
    "exception that is not text": ("raise ValueError(chr(0xDCE9))", "crash", "ValueError: \\udce9"),
    "exit": ("sys.exit(0)", "crash", "SystemExit"),
    "base exception": ("raise GeneratorExit", "crash", "GeneratorExit"),
    "recursion": ("return self.plan(view, options)", "crash", "RecursionError"),
    "no such plan": ("return (7, 8)", "illegal", "[7, 8] is not one of the options"),
    "no answer": ("pass", "illegal", "Does the method return"),
    "not data": ("return object()", "illegal", "<object object"),
    "text": ("return 'north'", "illegal", "'north'"),
    "not a number": ("return [float('nan')]", "illegal", "nan"),
    "huge number": ("return [10**5000]", "illegal", "too large"),
    "cycle": ("a = []; a.append(a); return a", "illegal", "not one of the options"),
    "changed options": ("options.append((9,)); return options[-1]", "illegal", "[9]"),
    "memory error": ("return bytearray(2**60)", "memory", "MemoryError"),
}
IN_A_PROCESS = {
    "endless loop": ("while True: pass", "timeout", "CPU time"),
    "one long C call": ("return sum(itertools.repeat(0))", "timeout", "CPU time"),
    "sleep": ("time.sleep(1000)", "timeout", "slept"),
    "short naps": ("while True: time.sleep(0.05)", "timeout", "slept"),
    "naps and prints": ("while True: print(end='.'); time.sleep(0.001)", "timeout", "slept"),
    "naps and trickles a reply": ("while True: os.write(4, b' '); time.sleep(0.001)", "timeout", "slept"),
    "deadlock": ("threading.Event().wait()", "timeout", "blocked"),
    "stops itself": ("os.kill(os.getpid(), signal.SIGSTOP)", "timeout", "blocked"),
    "os._exit": ("os._exit(0)", "crash", "status 0"),
    "segmentation fault": ("ctypes.string_at(0)", "crash", "SIGSEGV"),
    "abort": ("os.abort()", "crash", "SIGABRT"),
    "kills itself": ("os.kill(os.getpid(), 9)", "crash", "kill"),
    "terminates itself": ("signal.raise_signal(signal.SIGTERM)", "crash", "SIGTERM"),
    "keyboard interrupt": ("raise KeyboardInterrupt", "crash", "KeyboardInterrupt"),
    "closes the wire": ("os.closerange(3, 99); time.sleep(99)", "crash", "closed"),
    "garbage on the wire": ("os.write(4, b'\\x80\\x04pickle\\n')", "illegal", "not a JSON object"),
    "flood on the wire": ("while True: os.write(4, b'x' * 65536)", "illegal", "more than 256 KB"),
}
HOARDERS = {
    "heap": "self.x = [b'x' * 2**20 for _ in range(400)]",
    "shared mapping": "m = mmap.mmap(-1, 400 * 2**20); [m.write(b'x' * 2**20) for _ in range(400)]",
    "threads": "[threading.Thread(target=time.sleep, args=[99]).start() for _ in range(400)]",
}


def assert_forfeit(outcome, reason, words):
    assert [seat.fault for seat in outcome.seats] == [reason, None], outcome.seats[0].detail
    assert words in outcome.seats[0].detail
    assert outcome.result.places == [2, 1]
    assert recheck(parse_log(outcome.log, "log")).faults == [reason, None]


def planning(arena, line):
    return arena.bot("faulty", f"def plan(self, view, options):\n    {line}", IMPORTS)


@pytest.mark.parametrize("case", IN_ANY_ISOLATION | IN_A_PROCESS)
def test_a_fault_forfeits_for_its_reason(runner, arena, make_job, case):
    line, reason, words = (IN_ANY_ISOLATION | IN_A_PROCESS)[case]
    limits = {"idle": 0.5, "bank": 100} if "naps" in case else LIMITS if reason == "timeout" else {}
    assert_forfeit(runner.play(make_job(planning(arena, line), **limits)), reason, words)


@pytest.mark.parametrize("case", IN_ANY_ISOLATION)
def test_exceptions_and_illegal_answers_forfeit_without_isolation_too(arena, make_job, case):
    line, reason, words = IN_ANY_ISOLATION[case]
    with GameRunner("none") as runner:
        assert_forfeit(runner.play(make_job(planning(arena, line))), reason, words)


@pytest.mark.parametrize("case", HOARDERS)
def test_using_too_much_memory_is_a_memory_fault(runner, arena, make_job, case):
    job = make_job(planning(arena, HOARDERS[case]), memory=128 * 2**20, move=20)
    assert_forfeit(runner.play(job), "memory", "the limit is 128 MB")


def test_memory_that_is_only_reserved_is_not_counted(runner, arena, make_job):
    bot = planning(arena, "self.x = mmap.mmap(-1, 2**30); self.x[0] = 1; return options[0]")
    assert runner.play(make_job(bot, memory=128 * 2**20)).seats[0].fault is None


def test_the_traceback_starts_at_the_authors_own_line(runner, arena, make_job):
    detail = runner.play(make_job(planning(arena, "return {}['storm']"))).seats[0].detail
    frames = [line.strip() for line in detail.splitlines() if line.startswith("  File")]
    assert frames == [f'File "{arena.folder}/bots/faulty.py", line 6, in plan']
    assert "return {}['storm']" in detail


@pytest.mark.parametrize(
    ("top", "reason", "words"),
    [
        ("raise OSError('no weights')", "crash", "no weights"),
        ("def (", "crash", "SyntaxError"),
        ("while True: pass", "timeout", "to start"),
        ("import os; os._exit(3)", "crash", "status 3"),
    ],
)
def test_a_fault_in_start_up_counts_at_the_first_decision(runner, arena, make_job, top, reason, words):
    outcome = runner.play(make_job(arena.bot("faulty", "pass", top), startup=0.5))
    assert_forfeit(outcome, reason, words)
    assert "in start-up" in outcome.seats[0].detail
    assert outcome.log.splitlines()[1] == b'{"type":"fault","seat":0,"reason":"%s"}' % reason.encode()


def test_an_endless_or_unaffordable_insurance_answer_is_illegal(runner, arena, make_job):
    for answer, words in (("itertools.cycle(options)", "more than 1000"), ("options", "but the seat has")):
        body = f"def insure(self, view, options):\n    return {answer}"
        assert_forfeit(runner.play(make_job(arena.bot("faulty", body, IMPORTS))), "illegal", words)


def test_answers_equal_to_an_option_are_that_option(runner, arena, make_job):
    plain = """
        def plan(self, v, o): return o[5]
        def place(self, v, o): return o[-1]
        def insure(self, v, o): return o[:v.money >= 30]
    """
    loose = """
        def plan(self, v, o): return list(reversed(o[5]))
        def place(self, v, o): return numpy.array(o[-1])
        def insure(self, v, o): return (list(cell) for cell in o[:v.money >= 30])
        def renew(self, v, o): return None
    """
    outcomes = [runner.play(make_job(arena.bot("same", body, "import numpy"))) for body in (plain, loose)]
    assert outcomes[1].seats[0].fault is None
    assert outcomes[0].log == outcomes[1].log


def test_printing_is_no_fault_and_both_ends_are_kept(runner, arena, make_job):
    body = """
        def start(self, view, options):
            for _ in range(300):
                os.write(1, bytes(range(256)) * 256)
            print("\\ud800 \\x1b[2J", file=sys.stdout)
            print("the last word", file=sys.stderr)
            return options[0]
    """
    report = runner.play(make_job(arena.bot("loud", body, IMPORTS + "\nprint('loading')"))).seats[0]
    assert report.fault is None
    assert report.printed.startswith("loading\n")
    assert report.printed.endswith("\\ud800 \\x1b[2J\nthe last word\n")
    assert len(report.printed.encode()) < 66_000


def test_what_a_bot_printed_before_it_was_killed_is_kept(runner, arena, make_job):
    report = runner.play(
        make_job(planning(arena, "print('thinking', end=''); time.sleep(99)"), idle=0.3)
    ).seats[0]
    assert (report.fault, report.printed) == ("timeout", "thinking")


def test_the_launchers_death_is_charged_to_no_bot(arena, make_job):
    job = make_job(arena.bot("calm", "pass"))

    def kill_launcher():
        [launcher] = [child for child in psutil.Process().children() if child.pid not in earlier]
        os.kill(launcher.pid, signal.SIGKILL)
        psutil.wait_procs(launcher.children(), 0.5)

    earlier = {child.pid for child in psutil.Process().children()}
    with GameRunner("process") as runner:
        expected = runner.play(job).log
        game = new_game(job)
        with pytest.raises(ArenaError), runner.seats(job, game) as seats:  # noqa: PT012
            kill_launcher()
            referee(job, seats, game)
        assert runner.play(job).log == expected
        kill_launcher()
        assert runner.play(job).log == expected


@pytest.mark.sandbox
def test_a_seat_that_the_system_kills_is_not_charged(arena, make_job):
    body = "def __init__(self):\n    print(os.getpid())\n    time.sleep(1)"
    job = make_job(arena.bot("calm", body, IMPORTS))
    seen = []

    def kill_the_first(seat, text):
        if text.strip():
            seen.append(int(text))
            if len(seen) == 1:
                os.kill(seen[0], signal.SIGKILL)

    with GameRunner("sandbox", echo=kill_the_first) as runner:
        assert runner.play(job).seats[0].fault is None
    assert len(set(seen)) == 2


@pytest.mark.sandbox
@pytest.mark.parametrize("call", ["kill(pid, number)", "tgkill(pid, pid, number)"])
@pytest.mark.parametrize("number", [9, 9 + 2**32])
def test_a_bot_cannot_earn_a_replay_by_killing_itself(sandbox, arena, make_job, call, number):
    line = f"pid, number = os.getpid(), ctypes.c_long({number}); print(ctypes.CDLL(None).{call})"
    report = sandbox.play(make_job(planning(arena, line))).seats[0]
    assert (report.printed, report.fault) == ("-1\n", "illegal")
