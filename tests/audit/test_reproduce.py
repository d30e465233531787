import json
import shutil

import pytest

from windcity_arena import run_tournament
from windcity_arena.game import encode_log, steps
from windcity_arena.results import read_log

pytestmark = pytest.mark.sandbox

LOG = "out/games/r01/r01-t001-d001-g1.jsonl"
BURN = """import time
def burn(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end: pass"""


def run(arena, *bots, **keys):
    run_tournament(arena.config([*bots, "random"], **keys), arena.folder / "out", workers=1)
    shutil.rmtree(arena.folder / "bots")


def edit_manifest(arena, change):
    path = arena.folder / "out/manifest.json"
    manifest = json.loads(path.read_text())
    change(manifest)
    path.write_text(json.dumps(manifest))


def invent_forfeit(arena, reason):
    """Rewrites a log, legally, so that `mine` faults at its first plan. Gives the fault's line."""
    log = read_log(arena.folder / LOG)
    step = next(s for s in steps(log) if s.decision[:2] == ("plan", log.header.bots.index("mine")))
    step.game.forfeit(reason)
    while step.game.decision:
        step.game.forfeit("timeout")
    (arena.folder / LOG).write_bytes(encode_log(step.game, log.header.bots, {"id": log.header.id}))
    return step.line


@pytest.mark.slow
def test_real_faults_come_back(arena):
    arena.bot("spins", "def plan(self, view, options):\n    burn(99)", BURN)
    arena.bot("hoards", "def plan(self, view, options):\n    b'x' * 2**28")
    arena.bot("stalls", "pass", "while True: pass")
    arena.bot("crashes", "def place(self, view, options):\n    1 / 0")
    run(
        arena,
        "spins",
        "hoards",
        "stalls",
        "crashes",
        table_size=5,
        limits={"move": 1, "bank": 0, "startup": 0.3, "memory": 48},
    )
    assert (
        "5 games played the same, decision for decision. 20 faults came back"
        in arena("reproduce", "out").stdout
    )
    assert "1 game played the same" in arena("reproduce", LOG).stdout


@pytest.mark.slow
def test_the_first_decision_that_differs_is_named(arena):
    body = """
        def place(self, view, options):
            return options[secrets.randbelow(len(options)) if len(view.houses) > 5 else 0]
    """
    arena.bot("mine", body, "import secrets")
    run(arena, "mine")
    failure = arena("reproduce", "out", status=1).stderr
    assert f"{LOG}, line " in failure
    assert int(failure.split(", line ")[1].split(":")[0]) >= 9
    assert "mine (seat" in failure


@pytest.mark.slow
def test_a_slower_machine_makes_no_new_fault(arena):
    arena.bot("mine", "def start(self, view, options):\n    burn(0.2)\n    return options[0]", BURN)
    run(arena, "mine")
    edit_manifest(
        arena, lambda manifest: manifest["config"]["limits"].update(move=0.01, bank=0, startup=0.001)
    )
    shown = arena("reproduce", "out").stdout
    assert "OK: 2 games" in shown
    assert "Over a limit here, with no fault in the log" in shown


def test_a_log_that_was_copied_over_another_is_not_counted(arena):
    arena.bot("mine", "pass")
    run(arena, "mine")
    shutil.copy(arena.folder / LOG, arena.folder / LOG.replace("g1", "g2"))
    assert "g2.jsonl, line 1: this is the log of another game" in arena("reproduce", "out", status=1).stderr


@pytest.mark.slow
def test_an_invented_forfeit_shows(arena):
    arena.bot("mine", "pass")
    run(arena, "mine")
    original = (arena.folder / LOG).read_bytes()
    line = invent_forfeit(arena, "timeout")
    arena("verify", LOG)
    assert f"Unconfirmed fault: {LOG}, line {line}: mine" in arena("reproduce", "out").stdout
    arena("reproduce", "out", "--strict", status=1)
    (arena.folder / LOG).write_bytes(original)
    invent_forfeit(arena, "crash")
    assert "the log has the fault `crash`, but now it answers" in arena("reproduce", "out", status=1).stderr


def test_a_received_folders_bots_are_sandboxed_whatever_it_says(arena):
    mark = arena.folder / "mark"
    arena.bot("mine", "pass", f"try: open({str(mark)!r}, 'w')\nexcept OSError: pass")
    run(arena, "mine", isolation="none")
    mark.unlink()
    arena("reproduce", "out")
    assert not mark.exists()


@pytest.mark.parametrize(
    "source", ["../outside.py", "entrants/../../outside.py", "ABSOLUTE", "entrants/link.py"]
)
def test_a_received_folders_paths_cannot_lead_outside_it(arena, source):
    arena.bot("mine", "pass")
    run(arena, "mine")
    outside = shutil.copy(next(arena.folder.glob("out/entrants/*/mine.py")), arena.folder / "outside.py")
    (arena.folder / "out/entrants/link.py").symlink_to(outside)
    edit_manifest(
        arena,
        lambda manifest: manifest["entrants"][0].update(source=source.replace("ABSOLUTE", str(outside))),
    )
    failure = arena("reproduce", "out", status=1).stderr
    assert "leads outside" in failure or "is a link" in failure
