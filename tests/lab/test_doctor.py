"""`doctor` reports what a probe really met."""

import json
import os
import shutil

import pytest

from windcity_arena.lab import doctor
from windcity_arena.lab.languages import play_each_language
from windcity_arena.referee.processes.forked import Launchers

ESCAPES = {"read", "write", "chmod", "truncate", "inspect", "connect", "signal", "spawn"}


@pytest.fixture(autouse=True)
def few_tools(tmp_path, monkeypatch, request):
    """Only Node is on PATH, but for the slow test, since `doctor` builds a bot with each compiler."""
    (tmp_path / "bin").mkdir()
    if node := shutil.which("node"):
        (tmp_path / "bin/node").symlink_to(node)
    if not request.node.get_closest_marker("slow"):
        monkeypatch.setenv("PATH", str(tmp_path / "bin"))


@pytest.mark.slow
@pytest.mark.sandbox
@pytest.mark.needs("cc", "c++", "cargo", "go", "javac", "node")
def test_every_language_plays():
    toolchains, problems = play_each_language("sandbox")
    assert (problems, all(toolchains.values())) == ({}, True)


def test_a_toolchain_that_tells_its_version_but_cannot_build_gets_no_yes(tmp_path):
    broken = tmp_path / "bin/cc"
    broken.write_text(
        "#!/bin/sh\ncase $1 in --version|-dumpmachine) echo 1.0;; *) echo no headers; exit 1;; esac"
    )
    broken.chmod(0o755)
    toolchains, problems = play_each_language("process")
    assert (toolchains["C"], "no headers" in problems["C"]) == (None, True)


@pytest.mark.sandbox
def test_with_a_sandbox_everything_is_enforced(arena):
    found = json.loads(arena("doctor", "--json").stdout)
    assert found["isolation"] == "sandbox"
    assert {row["name"] for row in found["protections"] if row["enforced"]} > ESCAPES
    assert all(row["enforced"] for row in found["protections"])
    assert bool(found["languages"]["JavaScript"]) == bool(shutil.which("node"))
    assert {"C", "C++", "Rust", "Go", "Java"} <= found["languages"].keys()


@pytest.mark.sandbox
def test_a_sandbox_that_does_nothing_is_found_out(monkeypatch):
    monkeypatch.setattr(Launchers, "_confinement", lambda self, spec: (None, b""))
    failed = {finding.name for finding in doctor.diagnose().protections if not finding.enforced}
    assert failed == ESCAPES - {"write", "chmod", "truncate"}  # the read-only mounts still stop those


@pytest.mark.sandbox
def test_without_user_namespaces_all_else_is_still_enforced(arena):
    import pyseccomp

    refusal = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    refusal.add_rule(pyseccomp.ERRNO(1), "unshare")
    found = json.loads(arena("doctor", "--json", preexec_fn=refusal.load, status=1).stdout)
    [lacking] = [row for row in found["protections"] if not row["enforced"]]
    assert (lacking["name"], "user namespaces" in lacking["cure"]) == ("stat", True)


def test_without_a_sandbox_it_says_what_is_left_and_what_to_do(arena):
    shown = arena("doctor", env=os.environ | {"WINDCITY_LAUNCH": "fresh"}).stdout
    assert "NO   A bot cannot read other files" in shown
    assert "yes  CPU time is limited" in shown
    assert "There is no sandbox: " in shown
