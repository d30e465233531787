import json
import multiprocessing
import os
import shutil
import signal
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from windcity_arena import ArenaError, InputError, run_tournament, strike
from windcity_arena.api import open_folder
from windcity_arena.audit import audit_folder
from windcity_arena.audit.export import write_export
from windcity_arena.cli import main
from windcity_arena.report.site.packs import unpack

PRIVATE = ["private source", "private print", "private note", "private error", "private addition"]
TELLTALE = """
def plan(self, view, options):  # private source
    print("private", "print")
    self.note("private " + "note")
    if view.turn > 2:
        raise RuntimeError("private " + "error")
    return options[0]
"""


def windcity(*arguments, status=0):
    done = CliRunner().invoke(main, list(map(str, arguments)))
    assert done.exit_code == status, done.output
    return done.output


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def leaks(folder):
    everything = b"".join(data + (unpack(data) or b"") for data in contents(folder).values())
    return [secret for secret in PRIVATE if secret.encode() in everything]


@pytest.fixture(scope="module")
def played(new_arena):
    arena = new_arena()
    arena.bot("telltale", TELLTALE)
    keys = {"table_size": 2, "isolation": "process", "report": True}
    config = arena.config(["random", "greedy", str(arena.folder / "bots/telltale.py")], **keys)
    return run_tournament(config, arena.folder / "cup", workers=1).folder


@pytest.fixture
def cup(played, tmp_path):
    return shutil.copytree(played, tmp_path / "cup")


def test_a_config_of_only_bots_is_run_and_its_export_verifies(arena):
    arena.write("cup.yaml", "bots: [greedy, random]")
    arena("run", "cup.yaml", "--workers", 1)
    windcity("export", arena.folder / "results/cup", arena.folder / "public")
    assert "OK:" in windcity("verify", arena.folder / "public")
    assert (arena.folder / "public/report/index.html").is_file()


@pytest.mark.parametrize("target", ["public", "public.ZIP"])
def test_an_export_verifies_and_holds_nothing_private(cup, tmp_path, target):
    windcity("report", cup, "--bot-output")
    log = next(cup.glob("games/*/*.jsonl"))
    for added in (cup / "grades.csv", cup / "report/grades.html", log.with_name(f"{log.name}.notes.json")):
        added.write_text("private addition")
    assert leaks(cup) == PRIVATE
    assert "private print" in leaks(cup / "report")
    windcity("export", cup, tmp_path / target)
    if target != "public":
        with zipfile.ZipFile(tmp_path / target) as archive:
            archive.extractall(tmp_path)
            usual = (tmp_path / "public/manifest.json").stat().st_mode
            assert {each.external_attr >> 16 for each in archive.infolist()} == {usual}
    assert leaks(tmp_path / "public") == []
    audit = audit_folder(tmp_path / "public")
    assert audit.problems == []
    assert any("the site's pages" in claim for claim in audit.checked)


def test_an_export_of_an_export_verifies_and_reproduce_says_what_it_lacks(cup, tmp_path):
    windcity("export", cup, tmp_path / "one")
    windcity("export", tmp_path / "one", tmp_path / "two")
    assert audit_folder(tmp_path / "two").problems == []
    assert "lacks the code of telltale" in windcity("reproduce", tmp_path / "two", "--no-sandbox", status=2)
    shutil.copytree(cup / "entrants", tmp_path / "two/entrants")
    assert "OK:" in windcity("reproduce", tmp_path / "two", "--no-sandbox", "--workers", 1)


def test_an_export_follows_the_rulings_even_if_a_strike_was_cut_short(cup, tmp_path):
    stale = (cup / "leaderboard.json").read_bytes()
    strike(cup, "telltale", "Copied")
    (cup / "leaderboard.json").write_bytes(stale)
    windcity("export", cup, tmp_path / "public")
    audit = audit_folder(tmp_path / "public")
    assert (audit.problems, len(audit.rulings)) == ([], 1)


def test_a_rulings_commitment_shows_that_it_was_removed_or_changed(cup):
    printed = windcity("strike", cup, "telltale", "--why", "Copied")
    commitment = printed.partition("Commitment: ")[2].split()[0]
    strike(cup, "telltale", "A mistake", undo=True)
    assert audit_folder(cup, [commitment]).problems == []
    first = json.loads((cup / "rulings.jsonl").read_text().splitlines()[0])
    for rulings in (json.dumps(first | {"why": "Late"}), ""):
        (cup / "rulings.jsonl").write_text(rulings)
        windcity("report", cup)
        assert audit_folder(cup).problems == []
        assert "removed or changed" in audit_folder(cup, [commitment]).problems[0]


def test_an_unfinished_run_is_refused(arena, stopping):
    stopping(arena.config(["random", "greedy"], deals=3, isolation="none"), arena.folder / "cup", 2)
    assert "unfinished" in windcity("export", arena.folder / "cup", arena.folder / "public", status=2)
    assert sorted(os.listdir(arena.folder)) == ["cup", "cup.yaml"]


@pytest.mark.parametrize(
    "target", ["cup", "cup/games/public", "cup/report/public.zip", "taken", "taken/a.zip"]
)
def test_nothing_is_overwritten_or_put_among_the_results(cup, tmp_path, target):
    (tmp_path / "taken").mkdir()
    (tmp_path / "taken/a.zip").write_text("mine")
    before = contents(tmp_path)
    windcity("export", cup, tmp_path / target, status=2)
    assert contents(tmp_path) == before


def test_a_target_that_cannot_be_written_is_named(cup, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(ArenaError, match="public was not written"):
        open_folder(cup, print).export(tmp_path / "file/public")


def read_export(target):
    if target.is_dir():
        return {name: data for name, data in contents(target).items() if name[0] != "."}
    with zipfile.ZipFile(target) as archive:
        return {name: archive.read(f"public/{name}") for name in "ab"}


@pytest.mark.parametrize("name", ["public", "public.zip"])
def test_of_two_exports_at_once_one_is_whole_and_the_other_fails(tmp_path, name):
    def overtaken():
        yield "a", b"slow"
        write_export([("a", b"quick"), ("b", b"quick")], tmp_path / name)
        write_export([("a", b"other")], tmp_path / "other")
        yield "b", b"slow"

    with pytest.raises(InputError, match="exists already"):
        write_export(overtaken(), tmp_path / name)
    assert read_export(tmp_path / name) == {"a": b"quick", "b": b"quick"}
    assert sorted(os.listdir(tmp_path)) == ["other", name]


@pytest.mark.parametrize("name", ["public", "public.zip"])
def test_a_killed_export_leaves_no_copy_and_the_next_clears_up(tmp_path, name):
    def killed():
        yield "a", b"half"
        os.kill(os.getpid(), signal.SIGKILL)

    child = multiprocessing.get_context("fork").Process(target=write_export, args=(killed(), tmp_path / name))
    child.start()
    child.join()
    assert [left.startswith(".") for left in os.listdir(tmp_path)] == [True]
    write_export([("a", b"whole"), ("b", b"whole")], tmp_path / name)
    assert read_export(tmp_path / name) == {"a": b"whole", "b": b"whole"}
    assert os.listdir(tmp_path) == [name]


DATA = Path(__file__).parents[1] / "data"


@pytest.mark.parametrize("stored", ["season-1.1.0", "release-1.1.0/results/stages"])
def test_the_export_of_an_earlier_releases_folder_verifies_with_its_site(stored, tmp_path):
    windcity("export", shutil.copytree(DATA / stored, tmp_path / "old"), tmp_path / "public")
    assert "Checked: the site's pages" in windcity("verify", tmp_path / "public")
