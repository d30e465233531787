"""The one way in: a hand-in becomes one bot under its team's name, kept by its hash."""

import hashlib
import os
from pathlib import Path

import pytest

from windcity_arena import load_ruleset
from windcity_arena.base import ArenaError, Limits
from windcity_arena.entries.entering import enter
from windcity_arena.entries.store import EntryStore
from windcity_arena.referee import Terms

pytestmark = pytest.mark.sandbox

BOT = "from windcity_arena import Bot, hookimpl\n\n\nclass Gale(Bot):\n    pass\n"
HOOK = "@hookimpl\ndef windcity_bots():\n    return dict.fromkeys({}, Gale)\n"
TERMS = Terms(load_ruleset(), Limits(), "sandbox", 3, (3,))


@pytest.fixture
def store(tmp_path):
    return EntryStore(tmp_path / "store")


def test_a_bot_plays_under_its_teams_name_from_one_stored_copy(arena, store):
    source = BOT + HOOK.format(["other"])
    sha256 = hashlib.sha256(source.encode()).hexdigest()
    first = enter(arena.write("sent/bot.py", source), " Bo\u0308e  & Co. ", store, TERMS)
    assert (first.accepted, first.sha256, first.entrant.name) == (True, sha256, "Böe & Co.")
    assert "at tables of 3," in first.report
    assert Path(first.entrant.source) == store.folder / sha256[:16] / "entry.py"

    second = enter(arena.write("again.py", source), "AC/DC", store, TERMS, known=[sha256])
    assert (second.entrant.name, second.entrant.source) == ("AC/DC", first.entrant.source)
    assert "at tables" not in second.report
    assert os.listdir(store.folder) == [sha256[:16]]

    Path(first.entrant.source).write_text(BOT)
    with pytest.raises(ArenaError, match="has changed"):
        enter(arena.folder / "again.py", "AC/DC", store, TERMS, known=[sha256])


@pytest.mark.parametrize(
    ("name", "text", "why"),
    [
        ("gale.py", BOT + HOOK.format(["a", "b"]), "It offers 2 bots (a, b), and a team enters one"),
        ("gale.py", "import no_such_library\n" + BOT, ":1 (1 game): ModuleNotFoundError"),
        ("gale.zip", "no zip", "gale.zip: this is not a whole"),
    ],
)
def test_a_bad_hand_in_is_refused_with_its_cause_and_no_local_path(arena, store, name, text, why):
    verdict = enter(arena.write(f"sent/{name}", text), "Gale", store, TERMS)
    assert (verdict.accepted, verdict.entrant) == (False, None)
    assert why in verdict.why
    assert str(arena.folder) not in verdict.report
    assert "windcity-scratch-" not in verdict.report
    assert not store.folder.exists()


@pytest.mark.needs("cc")
def test_a_failed_build_is_refused_with_the_compilers_message(arena, store):
    verdict = enter(arena.write("gale.c", "int main(void) { return no_such_name; }"), "Gale", store, TERMS)
    assert not verdict.accepted
    assert "gale.c:1:" in verdict.why
    assert "no_such_name" in verdict.why
    assert str(arena.folder) not in verdict.report


PLACING = BOT.replace("pass", "def place(self, view, options):\n        {}\n        return options[0]")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("assert view.seat", "AssertionError"),
        ("while not view.seat: pass", "timeout"),
        ("assert False", None),
    ],
)
def test_a_lenient_check_accepts_what_can_finish_a_game(arena, store, line, cause):
    terms = Terms(load_ruleset(), Limits(move=0.2, bank=0), "sandbox", 2, (2,))
    verdict = enter(arena.write("gale.py", PLACING.format(line)), "Gale", store, terms, lenient=True)
    assert verdict.accepted == bool(cause)
    assert cause is None or cause in verdict.warnings[0]
