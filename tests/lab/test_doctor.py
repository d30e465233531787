"""`doctor` reports what a probe really met."""

import json
import os
import shutil

import pytest

from windcity_arena.lab import doctor
from windcity_arena.referee.processes.forked import Launchers

ESCAPES = {"read", "write", "chmod", "truncate", "inspect", "connect", "signal", "spawn"}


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
