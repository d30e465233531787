"""A run plays its copies of the entries, whatever becomes of the originals, and no accident costs a bot."""

import os
import shutil

import pytest

from windcity_arena import ArenaError, InputError, run_tournament
from windcity_arena.audit import audit_folder
from windcity_arena.base import hash_entry
from windcity_arena.tournament import entrant_copies, plan

CHEAP = "def plan(self, view, options):\n    return min(options, key=view.card.price)"


def resume(arena, config):
    results = run_tournament(config, arena.folder / "out", workers=1)
    assert audit_folder(results.folder).problems == []
    return {row["bot"]: row["forfeits"] for row in results.standings}


def test_teams_that_resubmit_leave_or_join_do_not_block_a_resume(arena, stopping):
    for name in ("changed", "gone", "broken"):
        arena.bot(name, CHEAP)
    config = arena.config(["./bots", "random"], table_size=4)
    run_tournament(config, arena.folder / "whole", workers=1)
    stopping(config, arena.folder / "out", 1)
    arena.bot("changed", "pass")
    arena.bot("late", "pass")
    arena.write("bots/broken.py", "this is not Python")
    (arena.folder / "bots/gone.py").unlink()
    with pytest.warns(UserWarning, match="the run began|is gone") as warnings:
        resume(arena, config)
    said = " ".join(str(warning.message) for warning in warnings)
    assert all(words in said for words in ("changed has changed", "broken has", "gone is gone", "late came"))
    assert arena.fixed_bytes("out") == arena.fixed_bytes("whole")


def test_an_entry_that_stops_loading_forfeits_the_rest(arena, stopping):
    late = arena.folder / "it-is-late"
    top = f"import os\nfrom windcity_arena import hookimpl\nassert not os.path.exists({str(late)!r})\n"
    top += "@hookimpl\ndef windcity_bots(): return {'hooked': Entry}"
    config = arena.config([str(arena.bot("dated", CHEAP, top)), "random"], deals=2)
    stopping(config, arena.folder / "out", 1)
    late.touch()
    with pytest.warns(UserWarning, match="hooked is gone from where the config finds it, or does not load"):
        assert resume(arena, config) == {"hooked": 3, "random": 0}


def test_a_new_version_of_the_arena_resumes_a_run(arena, stopping, monkeypatch):
    config = arena.config(["greedy", "random"], isolation="none")
    with monkeypatch.context() as patch:
        patch.setattr(plan, "__version__", "0.9")
        stopping(config, arena.folder / "out", 1)
    assert resume(arena, config) == {"greedy": 0, "random": 0}


@pytest.mark.sandbox
@pytest.mark.parametrize("accident", ["removed", "edited", "data removed"])
def test_an_accident_to_the_copies_stops_the_run_and_costs_no_game(arena, stopping, accident):
    arena.write("bots/nest/data.txt", "7")
    arena.write(
        "bots/nest/bot.py",
        "from windcity_arena import Bot\nclass Nest(Bot):\n    def __init__(self): open('data.txt').close()",
    )
    config, out = arena.config(["./bots/nest", "random"], deals=2), arena.folder / "out"
    spoil = {
        "removed": lambda: shutil.rmtree(out / "entrants"),
        "edited": lambda: next(out.glob("entrants/*/nest/bot.py")).write_text("raise SystemExit"),
        "data removed": lambda: next(out.glob("entrants/*/nest/data.txt")).unlink(),
    }
    with pytest.raises(ArenaError, match="entrants"):
        stopping(config, out, 1, spoil[accident])
    assert len(list(out.glob("games/*/*"))) == 1
    assert resume(arena, config) == {"nest": 0, "random": 0}


def test_a_copy_that_cannot_be_restored_is_named_with_its_hash(arena, stopping):
    config = arena.config([str(arena.bot("mine", "pass")), "random"])
    stopping(config, arena.folder / "out", 1)
    shutil.rmtree(arena.folder / "out/entrants")
    arena.bot("mine", CHEAP)
    with (
        pytest.raises(InputError, match="Put back either one"),
        pytest.warns(UserWarning, match="has changed"),
    ):
        resume(arena, config)


def test_a_command_gets_its_run_bit_whatever_the_order(arena):
    arena.write("both/bot.py", "from windcity_arena import Bot\nclass Both(Bot): pass")
    arena.write("both/run", "#!/bin/sh\nexit 3\n")
    command = {"name": "command", "command": ["./run"], "folder": "both"}
    for out, bots in (("one", ["./both", command]), ("two", [command, "./both"])):
        results = run_tournament(arena.config(bots), arena.folder / out, workers=1)
        assert next(results.folder.glob("entrants/*/both/run")).stat().st_mode & 0o100
        assert [row["forfeits"] for row in results.standings] == [0, 2]


def many_files(arena):
    for number in range(150):
        arena.write(f"bots/nest/data/{number}.txt", "7")
    arena.write("bots/nest/bot.py", "from windcity_arena import Bot\nclass Nest(Bot): pass")
    return arena.folder / "bots/nest"


@pytest.mark.sandbox
def test_no_game_counts_that_ended_after_one_of_many_files_changed(arena, monkeypatch):
    config, out = arena.config([str(many_files(arena)), "random"], deals=2), arena.folder / "out"
    checked = entrant_copies.EntrantCopies.checked

    def spoiling(copies, games):
        next(out.glob("entrants/*/nest/data/77.txt")).write_text("88")
        return checked(copies, games)

    with monkeypatch.context() as patch:
        patch.setattr(entrant_copies.EntrantCopies, "checked", spoiling)
        with pytest.raises(ArenaError, match=r"77\.txt"):
            run_tournament(config, out, workers=1)
    assert not list(out.glob("games/*/*"))
    assert resume(arena, config) == {"nest": 0, "random": 0}


@pytest.mark.parametrize("change", ["edited", "added", "removed"])
def test_an_entry_of_many_files_is_hashed_again_only_after_a_change(arena, monkeypatch, change):
    entry, hashed = many_files(arena), []
    os.utime(entry / "data", (0, 0))  # so that a change shows, however coarse the disk's clock is
    sha256 = hash_entry(entry)
    monkeypatch.setattr(entrant_copies, "hash_entry", lambda path: hashed.append(path) or hash_entry(path))
    assert [entrant_copies.is_intact(entry, sha256) for _ in range(3)] == [True] * 3
    assert len(hashed) == 1
    if change == "removed":
        (entry / "data/5.txt").unlink()
    else:
        (entry / ("data/5.txt" if change == "edited" else "data/new.txt")).write_text("88")
    assert not entrant_copies.is_intact(entry, sha256)
