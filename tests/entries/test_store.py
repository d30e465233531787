"""The command, build and options of an entry that was handed in are published only as a seal."""

import json
import shutil
import tarfile

import pytest

from windcity_arena import ArenaError, InputError, run_tournament
from windcity_arena.base import hash_entry
from windcity_arena.entries.layout import Receipt
from windcity_arena.lab.languages import TINY_BOTS
from windcity_arena.tournament import run_folder

pytestmark = pytest.mark.sandbox

SECRETS = (b"HUSH_BUILD", b"hush-command", b"hush-option")
PICKY = "def __init__(self, word):\n    assert word == 'hush-' + 'option'"


@pytest.fixture
def program(arena):
    """A C bot whose bot.yaml has a secret in its build and another in its command."""
    arena.write("sent/gale/gale.c", (TINY_BOTS / "gale.c").read_text())
    text = "build: [cc, -DHUSH_BUILD, -o, gale, gale.c]\ncommand: [./gale, hush-command]"
    return arena.write("sent/gale/bot.yaml", text).parent


def leaks(folder):
    """The files outside entrants/ that hold a secret."""
    files = [path for path in folder.rglob("*") if path.is_file() and "entrants" not in path.parts]
    return [path for path in files if any(secret in path.read_bytes() for secret in SECRETS)]


@pytest.mark.slow
@pytest.mark.needs("cc")
def test_a_tournament_publishes_only_seals_and_still_reproduces(arena, program):
    arena.bot("picky", PICKY.replace("word)", "word='hush-' + 'option')"))
    picky = {"bot": "picky", "options": {"word": "hush-option"}}
    config = arena.config(["gale", picky], table_size=2, deals=1)
    for source in (program, "bots/picky.py"):
        arena("submit", source, "--config", config)
    assert "hush" not in arena("run", config, "--out", "out").text
    out = arena.folder / "out"
    assert leaks(out) == []
    assert [row["forfeits"] for row in arena.standings("out")] == [0, 0]
    assert all(entrant["seal"] for entrant in json.loads((out / "manifest.json").read_text())["entrants"])
    arena("reproduce", "out")

    [sealed] = [path for path in out.glob("entrants/*/*.sealed.json") if "hush-command" in path.read_text()]
    sealed.write_text(sealed.read_text().replace("hush-command", "another"))
    for command in ("verify", "reproduce"):
        assert "not the command and options of gale" in arena(command, "out", status=1).text
    shutil.rmtree(out / "entrants")
    arena("verify", "out")


@pytest.mark.slow
@pytest.mark.needs("cc")
def test_a_season_publishes_only_seals_and_plays_on_from_its_backup(arena, program):
    arena("season", "init", "cup", "--config", arena.write("s.yaml", "house: [greedy]\nbatch: 2"))
    for _ in range(2):
        assert "version 1 of Gale" in arena("season", "enter", "cup", program, "--team", "Gale").text
    arena("backup", "cup", "cup.tar.gz")
    with tarfile.open(arena.folder / "cup.tar.gz") as backup:
        backup.extractall(arena.folder / "restored", filter="data")
    arena("season", "play", "restored", "--batches", 1, "--workers", 1)
    arena("verify", "restored")
    assert leaks(arena.folder / "restored") == []

    for sealed in arena.folder.glob("restored/entrants/*/*.sealed.json"):
        sealed.write_text("{}")
    assert "not the command and options of Gale" in arena("verify", "restored", status=1).text


def test_a_sealed_run_resumes_from_the_store_or_the_original_but_not_with_other_options(arena, monkeypatch):
    def resume(word="hush-option", salt="first"):
        receipt = Receipt(1, "picky.py", ["picky"], "", "sandbox", "", salt=salt)
        arena.write("bots/.receipts/picky.json", receipt.encode().decode())
        config = arena.config([{"bot": "picky", "options": {"word": word}}, "random"])
        run_tournament(config, out, workers=1)

    def full_disk(*_):
        raise OSError(28, "No space left on device")

    arena.bot("picky", PICKY)
    out = arena.folder / "out"
    with monkeypatch.context() as patch:
        patch.setattr(run_folder, "finish", full_disk)
        with pytest.raises(ArenaError, match="No space"):
            resume()
        with pytest.raises(InputError, match="picky has other options"):
            resume("another")
        shutil.rmtree(out / "entrants")
        with pytest.raises(ArenaError, match="No space"):
            resume()
    resume(salt="it was handed in again")
    assert [row["forfeits"] for row in arena.standings("out")] == [0, 0]
    assert leaks(out) == []


def test_an_entry_keeps_the_edition_of_its_receipt_until_it_is_edited(arena):
    def editions(out):
        run_tournament(arena.config([{"bot": "picky", "options": {"word": "w"}}, "random"]), out, workers=1)
        return [each.get("edition") for each in json.loads((out / "manifest.json").read_text())["entrants"]]

    arena.bot("picky", PICKY)
    file = arena.folder / "bots/picky.py"
    receipt = Receipt(1, "picky.py", ["picky"], hash_entry(file), "sandbox", "")
    arena.write("bots/.receipts/picky.json", receipt.encode().decode())
    assert editions(arena.folder / "before") == [None, None]
    file.write_text(file.read_text() + "# edited\n")
    assert editions(arena.folder / "after") == [2, None]
