"""A build is a stranger's code. Each forbidden act aims at something that the test made."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from windcity_arena.base import MB, ArenaError, Fault
from windcity_arena.sandbox import BuildLimits

pytestmark = [pytest.mark.sandbox, pytest.mark.needs("perl", "cc")]


def marked(mark):
    """The living processes that have `mark` among their arguments."""
    return [p for p in psutil.process_iter(["cmdline"]) if mark in (p.info["cmdline"] or [])]


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def test_it_cannot_include_a_rivals_file(entry, build):
    rival = entry({"rival.c": "int main(void) { return 0; } /* the secret */"}, "rival")
    thief = entry({"thief.c": f'#include "{rival.source}"'})
    with pytest.raises(Fault, match=r"thief\.c:1:.*Permission denied") as caught:
        build(thief)
    assert "the secret" not in caught.value.detail
    assert build(thief, confined=False)


@pytest.mark.needs("cargo")
def test_a_build_script_runs_but_cannot_write_outside(entry, build, tmp_path):
    outside = tmp_path / "outside"
    script = (
        f'fn main() {{ std::fs::write("inside", "").unwrap(); std::fs::write("{outside}", "").unwrap(); }}'
    )
    manifest = '[package]\nname = "bot"\nversion = "0.1.0"\n'
    with pytest.raises(Fault, match="PermissionDenied"):
        build(entry({"Cargo.toml": manifest, "src/main.rs": "fn main() {}", "build.rs": script}))
    assert not outside.exists()


def test_what_succeeds_without_the_sandbox_fails_in_it(script, build, tmp_path, cache, monkeypatch):
    rival = Path(build(script("true", name="rival")).folder)
    victim = tmp_path / "victim"
    monkeypatch.setenv("ORGANISERS_TOKEN", "secret")
    with socket.create_server(("127.0.0.1", 0)) as listener, subprocess.Popen(["sleep", "600"]) as sleeper:
        acts = {
            "read a file": f'open(F, "<", "{victim}")',
            "write a file": f'open(F, ">>", "{victim}")',
            "truncate a file": f'truncate("{victim}", 1)',
            "chmod a file": f'chmod(0666, "{victim}")',
            "chmod through a link": f'symlink("{victim}", "link") && chmod(0666, "link")',
            "date a file": f'utime(5, 5, "{victim}") && (stat "{victim}")[9] == 5',
            "link to a file": f'link("{victim}", "hard")',
            "list the cache": f'opendir(D, "{cache}")',
            "read a rival's build": f'open(F, "<", "{rival}/build")',
            "add to a rival's build": f'open(F, ">", "{rival}/planted")',
            "write beside its record": 'open(F, ">", "../planted")',
            "connect": "socket(S, PF_INET, SOCK_STREAM, 0) && "
            f'connect(S, sockaddr_in({listener.getsockname()[1]}, inet_aton("127.0.0.1")))',
            "signal a process": f'kill("CONT", {sleeper.pid})',
            "read a process": f'open(F, "<", "/proc/{sleeper.pid}/cmdline")',
            "see the environment": "$ENV{ORGANISERS_TOKEN}",
        }
        lines = "".join(f'print OUT "{name}\\n" if {code};\n' for name, code in acts.items())
        entrant = script(f'use Socket; open(OUT, ">", "done");\n{lines}', "perl")
        try:
            for confined, expected in ((True, []), (False, list(acts))):
                victim.write_text("precious")
                assert Path(build(entrant, confined).folder, "done").read_text().splitlines() == expected
        finally:
            sleeper.kill()


def test_it_can_do_what_builds_do_in_its_own_folder(entry, build):
    makefile = (
        "all:\n\tcc -o tool tool.c\n\t./tool > $$TMPDIR/made\n\tmkdir -p a/b\n\tcp -p $$TMPDIR/made a/b\n"
    )
    makefile += "\tmv a/b/made run\n\tchmod +x run\n\t./run\n\tln -s run link\n"
    tool = '#include <stdio.h>\nint main(void) { puts("#!/bin/sh\\necho 42 > answer"); }'
    entrant = entry(
        {"bot.yaml": "build: make\ncommand: ./link", "Makefile": makefile.encode(), "tool.c": tool}
    )
    assert "gcc" in entrant.toolchain or "clang" in entrant.toolchain
    assert Path(build(entrant).folder, "answer").read_text() == "42\n"


def test_no_link_that_it_leaves_leads_out(script, build, tmp_path):
    folder = Path(build(script(f"ln -s {tmp_path} lib; ln -s ../.. up; ln -s build own; mkfifo pipe")).folder)
    assert sorted(os.listdir(folder)) == ["bot.yaml", "build", "own"]


WRITE = 'syswrite($f, "x" x 2**21)'


@pytest.mark.parametrize(
    ("limit", "value", "code"),
    [
        ("cpu", 0.2, "1 while 1"),
        ("cpu", 0.2, "while (1) { fork or do { $n++ for 1..5000; exit }; wait }"),
        ("idle", 0.3, "sleep 600"),
        ("memory", 60 * MB, '$n = 2**24; fork; fork; fork; $x = "x" x $n; sleep 600'),
        ("processes", 20, "for (1..40) { fork or last } sleep 600"),
        ("processes", 20, "for (1..40) { fork or exit; select(undef, undef, undef, 0.002) } sleep 600"),
        ("disk", 12 * MB, f'for (1..10) {{ open(my $f, ">", "$ENV{{TMPDIR}}/$_"); {WRITE} }}'),
        ("disk", 12 * MB, f'open(my $f, ">", "one"); {WRITE} for 1..3'),
        (
            "disk",
            12 * MB,
            f'for (1..10) {{ open(my $f, ">", $_); unlink; {WRITE}; push @kept, $f }} sleep 600',
        ),
        ("files", 50, "mkdir $_ for 1..100"),
        ("files", 50_000, 'mkdir "d" and chdir "d" for 1..2500'),
    ],
    ids=lambda value: value if value in vars(BuildLimits()) else "",
)
def test_it_is_ended_at_each_limit(script, build, cache, limit, value, code):
    with pytest.raises(Fault) as caught:
        build(script(code, "perl"), **{limit: value})
    assert BuildLimits(**{limit: value}).explain(limit) in caught.value.detail
    assert [path.name for path in cache.glob("*/*")] == ["build.json"]


def test_an_endless_build_ends_without_a_sandbox_too(script, build):
    with pytest.raises(Fault, match="more than"):
        build(script("sleep 600"), confined=False, cpu=0.05)


def test_only_the_ends_of_a_flood_of_output_are_kept(script, build):
    with pytest.raises(Fault) as caught:
        build(script(r'print "first\e[2J\n", "x" x 2**24, "last"; exit 3', "perl"))
    detail = caught.value.detail
    assert detail.startswith("the build failed at `perl build`: it exited with status 3.\nfirst\\x1b[2J\n")
    assert detail.endswith("xlast")
    assert len(detail) < 10_000


def daemon(mark, then):
    """Perl that starts a process in a session of its own, and goes on once that runs."""
    return f"""use POSIX; pipe(R, W);
        fork or do {{ setsid; fork and exit; exec "perl", "-e", "sleep 600", "{mark}" }};
        close W; <R>; {then}"""


def test_a_daemon_ends_with_its_build(script, build, tmp_path):
    build(script(daemon(tmp_path, "exit 0"), "perl"))
    assert not marked(str(tmp_path))


@pytest.mark.parametrize("victim", ["referee", "supervisor", "compiler"])
def test_after_kill_9_nothing_is_left_and_the_next_try_builds(script, build, tmp_path, victim):
    signal_file = tmp_path / "go-on"  # a build may ask whether a file exists
    entrant = script(daemon(tmp_path, f'sleep 600 unless -e "{signal_file}"'), "perl")
    code = f"""if True:
        from pathlib import Path
        from windcity_arena.entries.programs import program_entrant
        from windcity_arena.building.runner import EntryRunner
        EntryRunner("sandbox").program(program_entrant(Path({entrant.source!r})))"""
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.PIPE, text=True) as referee:
        [stray] = wait_for(lambda: marked(str(tmp_path)))
        [supervisor] = psutil.Process(referee.pid).children()
        compiler = next(child for child in supervisor.children() if child.cmdline()[1:] == ["build"])
        {"referee": referee, "supervisor": supervisor, "compiler": compiler}[victim].kill()
        said = referee.stderr.read()
    assert victim == "referee" or ArenaError.__name__ in said  # and not the entry's fault
    wait_for(lambda: all(not p.is_running() or p.status() == psutil.STATUS_ZOMBIE for p in (stray, compiler)))
    signal_file.touch()
    assert build(entrant)


def test_it_cannot_pass_its_failure_off_as_the_machines(script, build):
    with pytest.raises(Fault, match="status 1"):
        build(script('print "No space left on device"; kill("KILL", $$); exit 1', "perl"), disk=MB)


def test_it_builds_in_a_container_that_already_intercepts_system_calls(entry):
    entrant = entry({"seven.c": "int main(void) { return 7; }"})
    code = f"""if True:
        import os, pathlib, pyseccomp
        from windcity_arena.entries.programs import program_entrant
        from windcity_arena.building.runner import EntryRunner
        container = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
        container.add_rule(pyseccomp.NOTIFY, "acct")
        container.load()
        [program] = EntryRunner("sandbox").program(program_entrant(pathlib.Path({entrant.source!r}))).command
        os.execv(program, [program])"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 7
