"""The site as files: what is written, what is left out, and how an old one is replaced."""

import json
import re
import subprocess
import sys
from dataclasses import replace

import msgspec
import psutil
import pytest

from windcity_arena.base import CheckFailed
from windcity_arena.report import addresses
from windcity_arena.report.site import bot_pages, build, pages, sitemap
from windcity_arena.report.site.build import write_site
from windcity_arena.report.site.packs import unpack
from windcity_arena.report.site.record import shows_bot_output
from windcity_arena.results import GameList, output_name

KILLED_HALF_WAY = """
import os, signal, sys, pathlib, psutil
from windcity_arena import load_results
from windcity_arena.report.site import build

def write_or_die(path, data, write=pathlib.Path.write_bytes):
    if path.parent.name == "replays" and os.listdir(path.parent):
        print(*[child.pid for child in psutil.Process().children()], flush=True)
        os.kill(os.getpid(), signal.SIGKILL)
    write(path, data)

results = load_results(sys.argv[1])
pathlib.Path.write_bytes, build.GAMES_PER_PACK, build._GAMES_PER_WORKER = write_or_die, 2, 1
build.write_site(results, workers=2)
"""


def files(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def everything(results):
    """With the replays unpacked, so that nothing can hide in them."""
    return b"".join(unpack(data) or data for data in files(results.folder / "report").values()).decode()


def replays_in(report):
    packs = [json.loads(unpack(path.read_bytes())) for path in report.glob("replays/*")]
    return {game: replay for games in packs for game, replay in games.items()}


def linked_replays(report):
    """Follows every link and anchor of the site, and returns the games that are linked to."""
    games = set()
    for page in report.rglob("*.html"):
        for link in re.findall(r'(?:href|src)="(?!data:|#)([^"]*)"', page.read_text("utf-8")):
            address, _, anchor = link.partition("#")
            text = (page.parent / address).read_text("utf-8")
            if anchor.startswith("game="):
                games.add(anchor.removeprefix("game=").partition("&")[0])
            elif anchor:
                assert f'id="{anchor}"' in text, f"{page} links to {link}"
    assert games == set(replays_in(report))
    return games


def test_every_link_leads_somewhere_and_every_game_has_its_replay(swiss):
    assert linked_replays(swiss.folder / "report") == {game.slot.id for game in swiss.games}


@pytest.mark.parametrize("name", ["knockout", "gauntlet", "halving", "benchmark", "stages", "struck"])
def test_every_format_has_whole_links_and_nothing_that_the_policy_forbids(formats, name):
    results = formats(name)
    assert len(linked_replays(results.folder / "report")) == len(results.games)
    pages = [path.read_text("utf-8") for path in (results.folder / "report").rglob("*.html")]
    assert not re.search(r"<style|\sstyle=|\son\w+=|<script(?! src)", "".join(pages))
    assert len({re.search("<title>(.*?)</title>", page)[1] for page in pages}) == len(pages)


def test_the_files_of_a_large_site_do_not_grow_with_its_games(tournament, monkeypatch):
    bots = [{"name": f"bot{number}", "bot": "random"} for number in range(3)]
    monkeypatch.setattr(sitemap, "MAX_REPLAYS", 6)
    monkeypatch.setattr(sitemap, "MAX_TABLES", 2)
    monkeypatch.setattr(addresses, "PAGE_ROWS", 2)
    for name in ("FRONT_BOTS", "FRONT_GRID", "FRONT_TABLES"):
        monkeypatch.setattr(pages, name, 2)
    results = tournament(bots=bots, table_size=2, deals=12, store="packed")
    front = write_site(results)
    replayed = linked_replays(front.parent)
    assert {game.slot.id for game in results.games if game.slot.deal == 1} < replayed
    assert len(replayed) <= 6 + 3 * 6
    assert f"{len(replayed)} of the 72 games are listed" in (front.parent / "games/1.html").read_text("utf-8")
    assert "the last 2 of 3 tables" in (front.parent / "tables/1.html").read_text("utf-8")
    counts = [len(list((front.parent / name).iterdir())) for name in ("leaderboard", "tables", "games")]
    assert counts == [2, 1, (len(replayed) + 1) // 2]
    assert 'href="../games.csv"' in front.read_text("utf-8")


def test_the_results_files_are_copied_into_the_site(swiss):
    for name in ("manifest.json", "leaderboard.json", "games.csv"):
        assert f'href="data/{name}"' in (swiss.folder / "report/index.html").read_text("utf-8")
        assert (swiss.folder / "report/data" / name).read_bytes() == (swiss.folder / name).read_bytes()


def test_every_forfeit_is_listed_and_a_cut_list_says_so(copy_of_swiss, monkeypatch):
    forfeited = [game.slot.id for game in copy_of_swiss.games if "crasher" in game.bots]
    monkeypatch.setattr(bot_pages, "BOT_FORFEITS", 2)
    monkeypatch.setattr(addresses, "PAGE_ROWS", 3)
    report = write_site(copy_of_swiss).parent
    listed = "".join(path.read_text("utf-8") for path in sorted(report.glob("forfeits/*/*")))
    assert re.findall(r"#game=([\w-]+)&amp;turn=[12]\b", listed) == forfeited
    assert listed.count("It crashed when asked to plan.") == len(forfeited)
    assert f"2 of its {len(forfeited)} forfeits" in (report / "bots/5-crasher.html").read_text("utf-8")
    monkeypatch.setattr(sitemap, "MAX_REPLAYS", 1)
    write_site(copy_of_swiss)
    assert f"5 of its {len(forfeited)} forfeits are listed here" in everything(copy_of_swiss)


def test_a_forfeits_public_cause_names_the_limit_and_nothing_of_the_bots(copy_of_swiss):
    game = next(game for game in copy_of_swiss.games if game.bots[0] == "crasher")
    path = copy_of_swiss.folder / output_name(game.slot, 0, ".json")
    details = json.loads(path.read_text())
    details["fault"] |= {"limit": "idle", "in_start_up": True}
    path.write_text(json.dumps(details))
    page = (write_site(copy_of_swiss).parent / "bots/5-crasher.html").read_text("utf-8")
    assert page.count("before any decision. It slept for more than 5 s in one decision.") == 1
    assert "out of ideas" not in page


def test_idle_time_is_shown(copy_of_swiss):
    path = copy_of_swiss.folder / "output/times.jsonl"
    path.write_text(re.sub(r'"idle":[^,}]+', '"idle":2.5', path.read_text()))
    page = (write_site(copy_of_swiss).parent / "bots/1-ann.html").read_text("utf-8")
    assert re.search(r"Most idle in a game.*?<td>([\d,.]+)", page, re.DOTALL)[1] == "2,500.0"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can swap two folders in one step")
def test_the_site_is_never_missing_while_it_is_replaced(copy_of_swiss, monkeypatch):
    monkeypatch.setattr("pathlib.Path.rename", None)
    (copy_of_swiss.folder / "report/stale").touch()
    assert not (write_site(copy_of_swiss).parent / "stale").exists()


def test_elsewhere_it_is_replaced_by_two_renames(swiss, copy_of_swiss, monkeypatch):
    monkeypatch.setattr("windcity_arena.report.folder._exchange", lambda *paths: False)
    (copy_of_swiss.folder / "report/stale").touch()
    write_site(copy_of_swiss)
    assert files(copy_of_swiss.folder) == files(swiss.folder)


def test_the_bytes_do_not_depend_on_the_workers(copy_of_swiss, monkeypatch):
    monkeypatch.setattr(build, "_GAMES_PER_WORKER", 1)
    for module in (build, sitemap):
        monkeypatch.setattr(module, "GAMES_PER_PACK", 5)
    by_one_worker = files(write_site(copy_of_swiss).parent)
    monkeypatch.setattr(
        "windcity_arena.report.site.replays.read_turns", None
    )  # so this process cannot be the one that reads
    assert files(write_site(copy_of_swiss, workers=2).parent) == by_one_worker


def test_what_bots_printed_stays_out_unless_asked_for(swiss, copy_of_swiss):
    assert "my secret notes" not in everything(swiss)
    assert "out of ideas" not in everything(swiss)
    assert "a secret remark" not in everything(swiss)
    write_site(copy_of_swiss, bot_output=True)
    assert all(
        words in everything(copy_of_swiss) for words in ("my secret notes", "a secret remark", "out of ideas")
    )
    assert (shows_bot_output(copy_of_swiss.folder), shows_bot_output(swiss.folder)) == (True, False)
    write_site(copy_of_swiss)
    assert "my secret notes" not in everything(copy_of_swiss)


def test_a_long_output_keeps_its_start_and_its_end(copy_of_swiss):
    slot = next(game.slot for game in copy_of_swiss.games if game.bots[0] == "crasher")
    (copy_of_swiss.folder / output_name(slot, 0)).write_bytes(b"start\xff\x1b" + b"." * 10**6 + b"the end")
    output = replays_in(write_site(copy_of_swiss, bot_output=True).parent)[slot.id]["private"]["0"]["printed"]
    assert (output[:10], output[-7:]) == ("start\ufffd\\x1b", "the end")
    assert len(output) < 33_000


def test_an_unfinished_tournament_shows_no_seed(swiss, copy_of_swiss):
    assert "the-long-and-secret-tournament-seed" in everything(swiss)
    assert '"seed":""' not in everything(swiss)
    write_site(replace(copy_of_swiss, finished=False))
    assert "the-long-and-secret-tournament-seed" not in everything(copy_of_swiss)
    assert everything(copy_of_swiss).count('"seed":""') == len(swiss.games)
    assert "Unfinished" in everything(copy_of_swiss)


def test_a_tournament_with_no_game_yet_has_a_site(copy_of_swiss):
    manifest = msgspec.structs.replace(copy_of_swiss.manifest, seed=None)
    front = write_site(replace(copy_of_swiss, manifest=manifest, rounds=[], games=GameList(), finished=False))
    assert "No table has finished yet" in front.read_text("utf-8")
    assert linked_replays(front.parent) == set()


def test_links_in_a_strangers_folder_are_replaced_and_not_followed(swiss, copy_of_swiss, tmp_path):
    mine, folder = tmp_path / "mine", copy_of_swiss.folder
    mine.mkdir()
    (mine / "index.html").write_text("precious")
    (folder / "report" / "stale").symlink_to(mine)
    (folder / "report").rename(folder / ".report.old")
    for name in ("report", ".report.new"):
        (folder / name).symlink_to(mine)
    write_site(copy_of_swiss)
    assert files(mine) == {"index.html": b"precious"}
    assert files(folder) == files(swiss.folder)


def test_a_link_in_place_of_output_is_refused_and_the_old_site_stays(swiss, copy_of_swiss, tmp_path):
    slot = next(game.slot for game in swiss.games if game.bots[0] == "crasher")
    output = copy_of_swiss.folder / output_name(slot, 0)
    output.symlink_to(output.rename(tmp_path / "private"))
    with pytest.raises(CheckFailed, match="this is a link"):
        write_site(copy_of_swiss, bot_output=True)
    assert files(copy_of_swiss.folder) == files(swiss.folder)


def test_a_worker_that_meets_a_damaged_log_names_it(copy_of_swiss, monkeypatch):
    monkeypatch.setattr(build, "_GAMES_PER_WORKER", 1)
    path = copy_of_swiss.log_path(copy_of_swiss.games[-1])
    path.write_bytes(path.read_bytes()[:900])
    with pytest.raises(CheckFailed, match=path.name):
        write_site(copy_of_swiss, workers=2)


def test_a_killed_build_leaves_no_process_and_the_next_leaves_no_litter(swiss, copy_of_swiss):
    command = [sys.executable, "-c", KILLED_HALF_WAY, copy_of_swiss.folder]
    killed = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert killed.returncode == -9, killed.stderr
    orphans = [int(pid) for pid in killed.stdout.split()]
    assert len(orphans) >= 2
    assert not any(is_alive_for_long(pid) for pid in orphans)
    assert files(copy_of_swiss.folder / "report") == files(swiss.folder / "report")
    assert files(copy_of_swiss.folder) != files(swiss.folder)
    write_site(copy_of_swiss)
    assert files(copy_of_swiss.folder) == files(swiss.folder)


def is_alive_for_long(pid):
    """An orphan that has ended stays a zombie where nothing reaps it, as in some containers."""
    for _ in range(600):
        try:
            process = psutil.Process(pid)
            if process.status() == psutil.STATUS_ZOMBIE:
                return False
            process.wait(0.05)
        except psutil.NoSuchProcess:
            return False
        except psutil.TimeoutExpired:
            continue
    return True
