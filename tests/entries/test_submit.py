"""`submit` takes entries as people pack them, and lets nothing in that it has not checked."""

import hashlib
import json
import os
import stat
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from windcity_arena import InputError
from windcity_arena.entries import archive
from windcity_arena.entries.files import entry_files
from windcity_arena.entries.unpacking import stage_entry

BOT = "from windcity_arena import Bot\n\n\nclass Gale(Bot):\n    pass\n"


def pack(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, text in members.items():
            packed.writestr(name, text)
    return path


def link(name):
    member = zipfile.ZipInfo(name)
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


@pytest.mark.parametrize(
    ("members", "name", "files"),
    [
        ({"bot.py": BOT, "data/w.txt": ""}, "gale", ["bot.py", "data/w.txt"]),
        ({"v2/squall/bot.py": BOT, "v2/README.md": ""}, "squall", ["bot.py"]),
        (
            {"s/bot.py": BOT, "__MACOSX/s/._bot.py": "", "s/__pycache__/b.pyc": "", "s/.env": ""},
            "s",
            ["bot.py"],
        ),
        ({"s\\bot.py": BOT, "s\\data\\w.txt": ""}, "s", ["bot.py", "data/w.txt"]),
        ({"solo.py": BOT}, "solo", [""]),
    ],
)
def test_a_zip_is_unwrapped_and_its_litter_left_out(tmp_path, members, name, files):
    staged = stage_entry(pack(tmp_path / "gale.ZIP", members), None, tmp_path / "home")
    assert (staged.name, list(entry_files(staged.path))) == (name, files)


@pytest.mark.parametrize(
    ("member", "words"),
    [
        ("../escaped.py", "leads outside"),
        ("a\\..\\..\\escaped.py", "leads outside"),
        ("C:/escaped.py", "leads outside"),
        (link("data"), "is a link"),
        ("a\x1b[2J.py", "control character"),
        ("BOT.py", "twice"),
        ("bot.py/inner", "twice"),
        ("a/" * 50 + "deep", "folders deep"),
    ],
)
def test_an_unsafe_zip_is_refused_before_anything_is_written(tmp_path, member, words):
    source = pack(tmp_path / "gale.zip", {"bot.py": BOT, member: "x"})
    with pytest.raises(InputError, match=words):
        stage_entry(source, None, tmp_path / "home")
    assert list(tmp_path.iterdir()) == [source]


def test_an_absolute_name_in_a_zip_is_refused(tmp_path):
    with pytest.raises(InputError, match="leads outside"):
        archive.unpack(pack(tmp_path / "gale.zip", {str(tmp_path / "escaped.py"): ""}), tmp_path / "home")


@pytest.mark.parametrize("kind", ["bytes", "files"])
def test_an_oversized_zip_is_refused(tmp_path, kind):
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        for number in range(257 if kind == "bytes" else 10_001):
            packed.writestr(str(number), bytes(2**20 if kind == "bytes" else 0))
    with pytest.raises(InputError, match="10,000 files and folders and 256 MB"):
        archive.unpack(tmp_path / "bomb.zip", tmp_path / "home")
    assert not (tmp_path / "home").exists()


@given(st.lists(st.tuples(st.integers(0, 10**4), st.integers(0, 255)), min_size=1, max_size=4))
def test_a_damaged_zip_unpacks_or_gives_a_clear_error(tmp_path_factory, changes):
    folder = tmp_path_factory.mktemp("zip")
    members = {zipfile.ZipInfo("bot.py"): BOT, zipfile.ZipInfo("data/w.txt"): "1"}
    data = bytearray(pack(folder / "gale.zip", members).read_bytes())
    for place, byte in changes:
        data[place % len(data)] = byte
    (folder / "gale.zip").write_bytes(data)
    try:
        archive.unpack(folder / "gale.zip", folder / "home")
        outcome = "unpacked"
    except InputError as error:
        outcome = str(error)
    assert outcome == "unpacked" or outcome.startswith(str(folder / "gale.zip"))


def test_a_link_in_a_folder_is_refused(arena):
    arena.write("gale/bot.py", BOT)
    (arena.folder / "gale/notes").symlink_to(arena.write("private.txt", "hush"))
    with pytest.raises(InputError, match="links"):
        stage_entry(arena.folder / "gale", None, arena.folder / "home")


@pytest.mark.sandbox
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


def test_without_a_sandbox_submit_refuses(arena):
    env = os.environ | {"WINDCITY_LAUNCH": "fresh"}
    assert "--no-sandbox" in arena("submit", arena.write("gale.py", BOT), status=2, env=env).stderr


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
