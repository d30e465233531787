"""The machine or the terms change under accepted entries, and no team pays for it."""

import json
import os
import shutil
import sys
from contextlib import contextmanager
from datetime import timedelta

import pytest

from windcity_arena import InputError
from windcity_arena.entries import checking
from windcity_arena.season import Season, last_finding, now
from windcity_arena.season.audit import audit_season
from windcity_arena.tournament import Spectator

RANDOM = "from windcity_arena.builtin import RandomBot\n{}\nclass Entry(RandomBot):\n    pass\n"


class Meddler(Spectator):
    """Does `what` after the first game, and keeps the warnings."""

    def __init__(self, what=None):
        self.what, self.warnings = what, []

    def game_done(self, played):
        if what := self.what:
            self.what = None
            what()

    def warn(self, message):
        self.warnings.append(message)


def interrupt():
    raise KeyboardInterrupt


def current(season, team):
    return season.state().find(team).current


def forfeits(season):
    return [game for game in season.games(limit=1000) if any(game.faults)]


def verified(season):
    audit = audit_season(season.folder, workers=1)
    assert audit.problems == []
    return audit


def edit(season, old, new):
    path = season.folder / "season.yaml"
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.fixture
def season(season):
    return Season(season.folder, warn=lambda _: None)


@pytest.fixture
def library(season, tmp_path, monkeypatch, enter_unchecked):
    """An installed package, which the team Needy imports in every game. Gives the folder that it is in."""
    site = tmp_path / "site"
    folders = site / "gusts", site / "gusts-1.0.dist-info"
    for folder in folders:
        folder.mkdir(parents=True)
    (folders[0] / "__init__.py").write_text("")
    (folders[1] / "top_level.txt").write_text("gusts\n")
    monkeypatch.syspath_prepend(site)
    bot = tmp_path / "needy.py"
    bot.write_text(
        "import sys\nfrom windcity_arena.builtin import RandomBot\n\nclass Entry(RandomBot):\n"
        "    def place(self, *arguments):\n"
        "        sys.modules.pop('gusts', None)\n        import gusts\n"
        "        return super().place(*arguments)\n"
    )
    enter_unchecked(season, bot, "Needy")
    yield site
    sys.modules.pop("gusts", None)


@pytest.mark.slow
def test_a_library_lost_in_mid_batch_costs_no_game_and_holds_up_the_final(season, library):
    aside = library.with_name("aside")
    meddler = Meddler()
    with pytest.raises(KeyboardInterrupt):
        season.play(1, workers=1, spectator=Meddler(interrupt))
    meddler.what = lambda: library.rename(aside)
    assert season.play(1, workers=1, spectator=meddler) == 1
    state, needy = season.state(), current(season, "Needy")
    assert (state.failure(needy), state.games_of[needy.player], forfeits(season)) == ("check", 0, [])
    assert any("Needy sits out" in each and "gusts" in each for each in meddler.warnings)
    assert "ModuleNotFoundError" in last_finding(season.folder, state, needy).report
    assert "gusts" not in (season.folder / "journal.jsonl").read_text()
    assert any("batch 4 was voided" in notice for notice in verified(season).notices)

    season.close()
    with pytest.raises(InputError, match=r"Needy: It no longer passes.*gusts"):
        season.final(workers=1, spectator=Meddler())
    assert season.state().final == "none"
    aside.rename(library)
    results = season.final(workers=1, spectator=Meddler())
    assert "Needy" in results.manifest.bots
    assert not any(any(game.faults) for game in results.games)
    verified(season)


@pytest.mark.slow
def test_a_final_that_loses_a_library_stops_and_after_a_strike_starts_again(season, library):
    season.close()
    with pytest.raises(InputError, match="strike the team, and it starts again"):
        season.final(workers=1, beacon="7", spectator=Meddler(lambda: shutil.rmtree(library)))
    assert season.state().final == "running"
    season.strike("Needy", "its library is gone")
    results = season.final(workers=1, spectator=Meddler())
    assert (len(results.manifest.bots), results.manifest.beacon) == (2, "7")
    assert any("final was voided" in notice for notice in verified(season).notices)


def test_a_copy_lost_in_mid_batch_stops_neither_the_ladder_nor_the_final(season, bots, enter_unchecked):
    enter_unchecked(season, bots["fresh"], "Fresh")
    home = (season.folder / current(season, "Fresh").entrant.source).parent
    with pytest.raises(KeyboardInterrupt):
        season.play(1, workers=1, spectator=Meddler(interrupt))
    shutil.rmtree(home)
    season.withdraw("Fresh")
    season.close()
    assert len(season.final(workers=1, spectator=Meddler()).games) == 4
    assert season.state().batches == 3
    assert verified(season).left_out == ["the lost entries"]


def test_a_copy_that_was_changed_sits_out_and_a_dry_run_says_so_without_a_trace(season, arena):
    copy = season.folder / current(season, "Gale").entrant.source
    copy.chmod(0o644)
    copy.write_text("changed")
    edit(season, "deals: 2", "deals: 3")

    def files():
        return {path: path.stat().st_mtime_ns for path in season.folder.rglob("*")}

    before = files()
    done = arena("season", "final", season.folder, "--dry-run", "--json", "--workers", 1, status=1)
    assert files() == before
    shown = json.loads(done.stdout)
    assert (shown["games"], list(shown["cannot_play"])) == (6, ["Gale"])
    assert "Gale cannot play. Its stored copy is lost" in done.stderr

    assert season.play(1, workers=1, spectator=Meddler()) == 1
    assert current(season, "Gale").player not in season.state().finished[-1].players
    assert "Gale" in [row["bot"] for row in season.standings()]
    assert "stored copy is lost" in next(season.folder.glob("report/teams/*ale.html")).read_text()


def test_a_damaged_batch_is_voided_by_hand_and_played_again_on_the_same_deals(season):
    with pytest.raises(InputError, match="none to void"):
        season.void_batch("no reason")
    with pytest.raises(KeyboardInterrupt):
        season.play(1, workers=1, spectator=Meddler(interrupt))
    batch, tables = season.folder / "batches/000004", season.state().running.tables
    seed = (batch / "seed.secret").read_text()
    (batch / "manifest.json").write_text("{")
    with pytest.raises(InputError, match="season void"):
        season.play(1, workers=1)
    assert season.void_batch("its manifest is damaged") == 4
    with pytest.raises(KeyboardInterrupt):
        season.play(1, workers=1, spectator=Meddler(interrupt))
    assert (season.state().running.tables, (batch / "seed.secret").read_text()) == (tables, seed)
    assert any("its manifest is damaged" in notice for notice in verified(season).notices)


@pytest.mark.slow
@pytest.mark.sandbox
def test_a_lower_limit_says_whom_it_puts_out_and_the_same_bytes_are_checked_again(arena, monkeypatch):
    monkeypatch.setattr(checking, "PATIENCE", 0)
    season = Season.create(arena.folder / "league", arena.write("s.yaml", "house: [random]\nbatch: 4\n"))
    hog = arena.write("hog.py", RANDOM.format("HOARD = b'x' * 150_000_000"))
    assert season.enter(hog, "Hog").accepted
    assert season.enter(arena.write("lean.py", RANDOM.format("")), "Lean").accepted
    head = season.state().head
    for fields, put_out in (
        ({"name": "Another"}, []),
        ({"final": "{limits: {memory: 100MB}}"}, ["Hog"]),
    ):
        assert list(season.put_out_by(season.change_settings(fields, save=False).settings)) == put_out
    assert season.state().head == head

    with open(season.folder / "season.yaml", "a") as file:
        file.write("limits: {memory: 100MB}\n")
    said = arena("season", "pause", "league").stderr
    assert "Hog sits out" in said
    assert "Lean" not in said
    again = arena("season", "enter", "league", hog, "--team", "Hog", status=1).text
    assert "Fault: memory" in again
    assert "passed the check before" not in again
    assert "plays on" not in again

    edit(season, "limits: {memory: 100MB}", "final: {limits: {memory: 100MB}}")
    assert "Hog cannot play the final" in arena("season", "resume", "league").stderr
    assert current(season, "Hog") in season.state().playing()
    arena("season", "close", "league")
    assert "final's limits" in arena("season", "final", "league", status=2).stderr


@pytest.mark.slow
@pytest.mark.sandbox
@pytest.mark.needs("node")
def test_play_goes_on_without_a_runtime_that_left_the_path(arena, monkeypatch):
    arena.write("league/season.yaml", "house: [random, greedy]\nbatch: 4\n")
    arena("new", "gale", "--language", "js")
    season = Season.create(arena.folder / "league")
    assert season.enter(arena.folder / "bots/gale", "Gale").accepted
    with pytest.raises(KeyboardInterrupt):
        season.play(1, workers=1, spectator=Meddler(interrupt))
    without = os.environ | {"PATH": str(arena.folder / "nothing")}
    said = arena("season", "play", "league", "--batches", 1, env=without).stderr
    assert "Gale sits out" in said
    assert "'node'" in said
    assert "can play again" in arena("season", "play", "league", "--batches", 1).stderr
    assert season.games("Gale")
    assert forfeits(season) == []
    verified(season)


@pytest.fixture
def clock_ahead(monkeypatch):
    """A context in which the season's clock is a day ahead."""

    @contextmanager
    def ahead():
        with monkeypatch.context() as patch:
            for name, module in list(sys.modules.items()):
                if name.startswith("windcity_arena.season.") and getattr(module, "now", None) is now:
                    patch.setattr(module, "now", lambda: now() + timedelta(days=1))
            yield

    return ahead


def test_what_came_later_counts_although_the_clock_was_ahead(season, bots, enter_unchecked, clock_ahead):
    with clock_ahead():
        enter_unchecked(season, bots["fresh"], "Gale")
    enter_unchecked(season, bots["mistral-one"], "Gale")
    assert current(season, "Gale").number == 4
    assert season.upload_refusal("Gale", now(), [now() + timedelta(days=1)] * 9) is None
    season.move_deadline(now() + timedelta(hours=1))
    verified(season)


def test_a_close_under_a_wrong_clock_is_corrected(season, clock_ahead):
    season.move_deadline(now() + timedelta(hours=1))
    with clock_ahead():
        assert season.play(1, workers=1) == 0
    assert season.state().closed
    assert season.play(1, workers=1) == 1

    season.move_deadline(None)
    with clock_ahead():
        season.close()
    season.apply_settings()
    assert season.upload_refusal("Gale", now(), []).reason == "closed"
    verified(season)


def test_the_ladder_goes_on_without_its_first_house_bot(arena, bots):
    house = f"house: ['{bots['fresh']}', greedy, random]\nbatch: 4\nisolation: none\n"
    season = Season.create(arena.folder / "league", arena.write("s.yaml", house), warn=lambda _: None)
    shutil.rmtree(season.folder / "entrants")
    assert season.play(2, workers=1) == 2
    assert season.state().games_of[0] == 0
    verified(season)
