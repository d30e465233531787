"""Closed pipes, full disks, narrow encodings and early interrupts give no traceback and spoil no work."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from windcity_arena import ArenaError, InputError
from windcity_arena.cli.failures import explain
from windcity_arena.cli.terminal.output import quote_for_cmd


def in_shell(arena, script, *arguments):
    """`"$@"` in the script is the command."""
    command = ["bash", "-c", script, "bash", *arena.argv(*arguments)]
    return subprocess.run(command, cwd=arena.folder, capture_output=True, text=True, timeout=300)


@pytest.fixture
def cup(arena):
    arena.config(["random", "greedy"], isolation="none")
    return "run", "cup.yaml", "--out", "out", "--workers", "1"


def test_a_run_ends_although_nobody_reads_its_output(arena, cup):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(arena.argv(*cup), cwd=arena.folder, stdout=writer, stderr=writer, timeout=300)
    os.close(writer)
    assert done.returncode == 0
    assert len(arena.standings("out")) == 2


def test_a_run_ends_with_every_stream_closed(arena, cup):
    assert in_shell(arena, '"$@" <&- >&- 2>&-', *cup).returncode == 0
    assert len(arena.standings("out")) == 2


def test_output_to_a_full_disk_fails_only_after_the_work(arena, cup):
    done = in_shell(arena, '"$@" >/dev/full', *cup)
    assert done.returncode == 1
    assert "the output could not be written: No space left on device" in done.stderr
    assert len(arena.standings("out")) == 2


def test_a_narrow_encoding_gets_plain_signs(arena, cup):
    shown = arena(*cup, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, encoding="cp1252").stdout
    assert "~ marks a bot" in shown
    assert "\\u" not in shown


@pytest.mark.parametrize("module", ["click", "windcity_arena.cli.failures", "rich"])
def test_an_interrupt_during_an_import_ends_quietly_even_if_the_import_swallows_it(module):
    script = f"""
import signal, sys
class Interrupter:
    def find_spec(self, name, *rest):
        if name == {module!r}:
            try:
                signal.raise_signal(signal.SIGINT)
            except KeyboardInterrupt:
                pass
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Interrupter())
from windcity_arena.cli import main
main(["leaderboard", "nowhere"])
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, "Interrupted.\n")


def test_no_slow_module_is_loaded_before_an_interrupt_can_be_caught():
    script = "import sys; known = {*sys.modules}; import windcity_arena; print(*sys.modules.keys() - known)"
    done = subprocess.run(
        [sys.executable, "-S", "-c", script], cwd=Path(__file__).parents[2], capture_output=True, text=True
    )
    assert {name.partition(".")[0] for name in done.stdout.split()} - {"importlib", "warnings"} == {
        "windcity_arena"
    }


def raised_while_handling(cause, error):
    error.__context__ = cause
    return error


def system_error(code, file=None):
    return OSError(code, os.strerror(code), file)


@pytest.mark.parametrize(
    ("error", "status", "words"),
    [
        (system_error(errno.ENOSPC, "report/a.html"), 1, "report/a.html: No space left on device. Free"),
        (system_error(errno.EAGAIN), 1, "temporarily unavailable"),
        (system_error(errno.ENOTDIR, "a/b"), 2, "a/b: Not a directory. Check the path."),
        (MemoryError(), 1, "Out of memory"),
        (RuntimeError("can't start new thread"), 1, "ulimit -u"),
        (raised_while_handling(system_error(errno.EMFILE), InputError("Check the path.")), 1, "ulimit -n"),
        (raised_while_handling(system_error(errno.EMFILE), ArenaError("No process.")), 1, "process. Raise"),
        (raised_while_handling(system_error(errno.ENOENT), InputError("No such bot.")), 2, "No such bot."),
        (raised_while_handling(KeyboardInterrupt(), ImportError()), 130, "Interrupted."),
    ],
)
def test_the_machines_troubles_are_not_called_bad_input(error, status, words):
    failure = explain(error)
    assert failure.status == status
    assert words in failure.message


def test_a_bug_keeps_its_traceback():
    assert explain(KeyError("seat")) is None


@pytest.mark.parametrize(
    ("word", "typed"),
    [
        (r"C:\arena\results", r"C:\arena\results"),
        ("my bot's", '"my bot\'s"'),
        ("a&b", '"a&b"'),
        ("old results\\", '"old results\\\\"'),
        ('{bot: "a&b"}', '"{bot: ""a&b""}"'),
        ("%PATH% x", '^%"PATH"^%" x"'),
        ("", '""'),
    ],
)
def test_words_are_quoted_for_cmd(word, typed):
    assert quote_for_cmd(word) == typed
