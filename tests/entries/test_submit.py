"""`submit` lets nothing in that it has not checked."""

import hashlib
import json
import os
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from windcity_arena import InputError, load_ruleset
from windcity_arena.base import Limits, copy_files
from windcity_arena.cli import main
from windcity_arena.entries import submitting
from windcity_arena.entries.catalogue import Catalogue, bot_from_argument
from windcity_arena.entries.checking import Report
from windcity_arena.entries.layout import Receipt
from windcity_arena.entries.loading import inspection_runner
from windcity_arena.entries.submitting import Submission
from windcity_arena.referee import Terms

BOT = "from windcity_arena import Bot\n\n\nclass Gale(Bot):\n    pass\n"


def pack(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, text in members.items():
            packed.writestr(name, text)
    return path


@pytest.mark.sandbox
@pytest.mark.slow
def test_an_entry_is_copied_with_its_hash_and_replaced_only_on_request(arena):
    first, second = BOT, BOT + "# better\n"
    (arena.folder / "contest").mkdir()
    bots = arena.folder / "contest/bots"
    shown = arena("submit", arena.write("gale.py", first), "--to", "contest").stdout
    sha256 = hashlib.sha256(first.encode()).hexdigest()
    assert sha256 in shown
    assert json.loads((bots / ".receipts/gale.json").read_text())["sha256"] == sha256

    newer = pack(arena.folder / "Gale.zip", {"bot.py": second})
    assert "--replace" in arena("submit", newer, "--to", "contest", status=2).stderr
    assert (bots / "gale.py").read_text() == first
    arena("submit", newer, "--to", "contest", "--replace")
    assert (bots / "Gale/bot.py").read_text() == second
    assert (bots / ".replaced/Gale/1/gale.py").read_text() == first
    assert not (bots / "gale.py").exists()


@pytest.mark.sandbox
def test_an_entry_is_checked_in_the_sandbox_and_a_faulty_one_stays_out(arena):
    mark = arena.folder / "mark"
    source = arena.write("sent/gale.py", f"open({str(mark)!r}, 'w')\n{BOT}")
    config = arena.config(["greedy", "random"], isolation="none")
    env = os.environ | {"TMPDIR": str(source.parent)}
    shown = arena("submit", source, "--config", config, status=1, env=env).stdout
    assert "sent/gale.py:1" in shown
    assert not mark.exists()
    assert not (arena.folder / "bots").exists()


@pytest.mark.sandbox
def test_an_entry_cannot_take_anothers_name_through_its_hook(arena):
    arena.bot("rival", "pass")
    hook = "from windcity_arena import hookimpl\n@hookimpl\ndef windcity_bots(): return {'Rival': Gale}"
    assert "is taken by" in arena("submit", arena.write("gale.py", BOT + hook), status=2).stderr


def test_a_team_that_forgets_the_contests_address_is_told_that_nothing_is_uploaded(arena):
    env = os.environ | {"WINDCITY_URL": "http://127.0.0.1/"}
    assert "Nothing is sent" in arena("submit", "missing.zip", status=2, env=env).stderr
    assert (
        "Nothing is sent" not in arena("submit", "missing.zip", "--to", "contest", status=2, env=env).stderr
    )


@pytest.mark.slow
def test_without_a_sandbox_submit_refuses_but_an_authors_check_does_not(arena):
    env = os.environ | {"WINDCITY_LAUNCH": "fresh"}
    assert "--no-sandbox" in arena("submit", arena.write("gale.py", BOT), status=2, env=env).stderr
    arena.write(
        "bots/.receipts/gale.json", Receipt(1, "gale.py", ["gale"], "0", "sandbox", "").encode().decode()
    )
    arena.write("bots/gale.py", f"open({str(arena.folder / 'mark')!r}, 'w')\n{BOT}")
    assert "was handed in" in arena("check", "gale", status=2, env=env).stderr
    assert "gale" in arena("bots", env=env).stdout
    assert not (arena.folder / "mark").exists()
    broken = arena.bot("own", "pass", "import no_such_library")  # so that its check ends after one game
    assert "no_such_library" in arena("check", broken, status=1, env=env).stdout


@pytest.mark.sandbox
def test_an_entry_cannot_take_a_name_that_the_config_gives_another_bot(arena):
    config = arena.config([{"name": "Gale", "bot": "greedy"}, "random"])
    assert "is taken" in arena("submit", arena.write("gale.py", BOT), "--config", config, status=2).stderr


@pytest.mark.sandbox
def test_an_entry_that_the_config_would_not_play_gets_a_warning(arena):
    config = arena.config(["greedy", "random"])
    assert (
        "does not name bots/gale.py"
        in arena("submit", arena.write("gale.py", BOT), "--config", config).stderr
    )


@pytest.fixture
def submit(arena, monkeypatch):
    """Submits in this process. Naming and filing are under test, so the check plays no games."""
    monkeypatch.setattr(submitting, "check_bot", lambda offer, terms, **_: Report(offer.entrant, terms))
    monkeypatch.chdir(arena.folder)
    terms = Terms(load_ruleset(), Limits(), "process")
    return lambda source, **more: submitting.submit(Submission(source, arena.folder / "bots", terms, **more))


def field(arena, *bots):
    """The entrants of a config with these items, by name."""
    with inspection_runner("process") as runner:
        catalogue = Catalogue(runner, arena.folder, Limits(), pytest.fail)
        return {entrant.name: entrant for entrant in catalogue.entrants(list(map(bot_from_argument, bots)))}


def test_entering_imports_no_rival_but_knows_the_names_in_their_hooks(arena, submit):
    mark = arena.folder / "mark"
    hook = "from windcity_arena import hookimpl\n@hookimpl\ndef windcity_bots(): return {'left': Gale}"
    arena.write("bots/rival.py", f"open({str(mark)!r}, 'w')\n{BOT}{hook}")
    assert submit(arena.write("gale.py", BOT)).entry == arena.folder / "bots/gale.py"
    with pytest.raises(InputError, match=r"taken by a bot in .*rival\.py"):
        submit(arena.write("Left.py", BOT))
    assert not mark.exists()


def test_replacing_my_bot_leaves_an_entry_with_a_hyphen_alone(arena, submit):
    arena.bot("my-bot", "pass")
    arena.bot("my_bot", "pass")
    done = submit(arena.write("my_bot.py", BOT), replace=True)
    assert [path.name for path in done.replaced.parent.iterdir()] == ["my_bot.py"]
    assert list(field(arena, "bots")) == ["my-bot", "my_bot"]


def test_two_teams_zips_with_one_folder_name_do_not_replace_each_other(arena, submit):
    for team in ("alpha", "beta"):
        submit(pack(arena.folder / f"{team}_project.zip", {"project/bot.py": BOT}), replace=True)
    submit(pack(arena.folder / "alpha_cup.zip", {"cup/bot.py": BOT}))
    assert submit(pack(arena.folder / "alpha_cup_v2.zip", {"cup/bot.py": BOT + "#"}), replace=True).replaced
    with pytest.raises(InputError, match="may be another team's"):
        submit(pack(arena.folder / "beta_cup.zip", {"cup/bot.py": BOT}), replace=True)
    assert list(field(arena, "bots")) == ["alpha_project", "beta_project", "cup"]


def test_a_number_is_a_version_only_after_the_bots_name(arena, submit):
    submit(pack(arena.folder / "group1.zip", {"storm/bot.py": BOT}))
    with pytest.raises(InputError, match="may be another team's"):
        submit(pack(arena.folder / "group2.zip", {"storm/bot.py": BOT + "#"}), replace=True)
    assert submit(
        pack(arena.folder / "group1_storm2.zip", {"storm/bot.py": BOT + "#"}), replace=True
    ).replaced


def test_a_name_overrules_a_hook_and_may_be_in_any_script(arena, submit):
    hook = "from windcity_arena import hookimpl\n@hookimpl\ndef windcity_bots(): return {'other': Gale}"
    source = arena.write("gale.py", BOT + hook)
    names = [
        "हवा",
        "พายุ",
        "Böe",
        "AC/DC",
        "AC:DC",
        "O'Brien & Co.",
        ".NET",
        "_x",
        "con",
        "Node.js",
        "風" * 100,
    ]
    for name in names:
        submit(source, name=name)
    assert sorted(field(arena, "bots")) == sorted(names)
    assert list(field(arena, *names)) == names
    with pytest.raises(InputError, match="already entered"):
        submit(source, name="BO\u0308E")
    for name in ("../up", "Random", "expert", "Ex\u200bpert", "human", "?!", "a\x1bb"):
        with pytest.raises(InputError):
            submit(source, name=name)


@pytest.mark.parametrize("name", ["greedy", "expert"])
def test_your_own_file_comes_first_but_cannot_be_handed_in_under_a_built_in_name(arena, submit, name):
    (arena.folder / name).mkdir()
    assert field(arena, name)[name].kind == "builtin"
    for place in (f"{name}.py", f"{name}/bot.py", f"bots/{name}.py"):
        own = arena.write(place, BOT)
        assert own.is_relative_to(field(arena, name)[name].source)
    arena.write("builtin.py", BOT)
    assert field(arena, f"builtin:{name}")[name].kind == "builtin"
    with pytest.raises(InputError, match="taken by a built-in bot"):
        submit(arena.folder / f"{name}.py")


def test_what_is_stored_is_private_whatever_the_umask(arena, submit):
    (arena.folder / "bots").mkdir()
    before = os.umask(0o022)
    try:
        submit(arena.write("gale.py", BOT))
        submit(arena.write("gale/bot.py", BOT).parent, replace=True)
    finally:
        os.umask(before)
    stored = [path for path in (arena.folder / "bots").iterdir() if path.name != ".lock"]
    assert sorted(path.name for path in stored) == [".receipts", ".replaced", "gale"]
    assert [path for path in stored if path.stat().st_mode & 0o077] == []


def test_a_folder_fields_a_lone_notebook_only_once_it_is_entered(arena, submit, sent):
    source = arena.write("bots/gale.ipynb", sent.notebook("%pip install numpy", BOT))
    arena.bot("plain", "pass")
    assert list(field(arena, "gale")) == list(field(arena, "bots/gale.ipynb")) == ["gale"]
    with pytest.raises(pytest.fail.Exception, match=r"gale\.ipynb is left out. Enter it"):
        field(arena, "bots")
    submit(source)
    assert list(field(arena, "bots")) == ["gale", "plain"]


def test_a_failed_swap_puts_the_old_entry_and_its_receipt_back(arena, submit, monkeypatch):
    submit(arena.write("gale.py", BOT))
    before = {path: path.read_bytes() for path in (arena.folder / "bots").rglob("*.*") if path.is_file()}
    real = os.replace

    def replace(source, destination):
        if Path(destination) == arena.folder / "bots/gale.py":
            raise KeyboardInterrupt
        real(source, destination)

    monkeypatch.setattr(os, "replace", replace)
    with pytest.raises(KeyboardInterrupt):
        submit(arena.write("gale.py", BOT + "#"), replace=True)
    assert {
        path: path.read_bytes() for path in (arena.folder / "bots").rglob("*.*") if path.is_file()
    } == before


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_is_blamed_on_the_copy_and_not_on_its_source(arena):
    with pytest.raises(OSError, match="No space left") as raised:
        copy_files({"": arena.write("gale.py", BOT)}, Path("/dev/full"))
    assert raised.value.filename == "/dev/full"


@pytest.mark.slow
@pytest.mark.sandbox
def test_with_a_config_only_its_table_sizes_are_judged(arena):
    body = "def place(self, view, options):\n    assert view.players == 2\n    return options[0]"
    config = arena.config(["./bots", "random"], table_size=2)
    assert "at tables of 2," in arena("submit", arena.bot("duel", body), "--config", config).stdout


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--to", "http://127.0.0.1:9", "--replace"], "Leave out --replace"),
        (["--to", "ftp://127.0.0.1"], "https://"),
    ],
)
def test_an_upload_takes_a_web_address_and_no_local_option(arena, arguments, words):
    done = CliRunner().invoke(main, ["submit", str(arena.write("gale.py", BOT)), *arguments])
    assert (done.exit_code, words in done.stderr) == (2, True)
