"""Archives unpack as people pack them, and a hostile or damaged one is refused."""

import gzip
import stat
import struct
import tarfile
import zipfile
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from windcity_arena import InputError
from windcity_arena.base import entry_files
from windcity_arena.entries import archives
from windcity_arena.entries.entering import stage_entry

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
        archives.unpack(pack(tmp_path / "gale.zip", {str(tmp_path / "escaped.py"): ""}), tmp_path / "home")


@pytest.mark.parametrize("kind", ["bytes", "files"])
def test_an_oversized_zip_is_refused(tmp_path, kind):
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        for number in range(257 if kind == "bytes" else 10_001):
            packed.writestr(str(number), bytes(2**20 if kind == "bytes" else 0))
    with pytest.raises(InputError, match="10,000 files and folders and 256 MB"):
        archives.unpack(tmp_path / "bomb.zip", tmp_path / "home")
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
        archives.unpack(folder / "gale.zip", folder / "home")
        outcome = "unpacked"
    except InputError as error:
        outcome = str(error)
    assert outcome == "unpacked" or outcome.startswith(str(folder / "gale.zip"))


def test_a_link_in_a_folder_is_refused(arena):
    arena.write("gale/bot.py", BOT)
    (arena.folder / "gale/notes").symlink_to(arena.write("private.txt", "hush"))
    with pytest.raises(InputError, match="links"):
        stage_entry(arena.folder / "gale", None, arena.folder / "home")


@pytest.mark.parametrize("ending", ["tar", "tar.gz", "tar.bz2", "tar.xz"])
def test_a_tar_unpacks_and_a_cut_one_is_refused(tmp_path, sent, ending):
    source = sent.write(
        tmp_path, {f"gale.{ending}": {"./bot.py": BOT, "./data/w.bin": bytes(range(256)) * 40}}
    )
    assert list(entry_files(stage_entry(source, None, tmp_path / "home").path)) == ["bot.py", "data/w.bin"]
    source.write_bytes(source.read_bytes()[: source.stat().st_size // 3])
    with pytest.raises(InputError, match="not a whole zip or tar file"):
        stage_entry(source, None, tmp_path / "again")


def test_an_unsafe_tar_is_refused(tmp_path, sent):
    for member, words in [({"../up.py": BOT}, "leads outside"), ({"w": sent.Link("/etc")}, "is a link")]:
        with pytest.raises(InputError, match=words):
            stage_entry(
                sent.write(tmp_path, {"gale.tar.gz": {"bot.py": BOT, **member}}), None, tmp_path / "h"
            )
    assert not (tmp_path / "h").exists()


@pytest.mark.parametrize("kind", [tarfile.REGTYPE, tarfile.GNUTYPE_LONGNAME, tarfile.XHDTYPE])
def test_a_tar_is_refused_on_the_size_that_a_header_claims(tmp_path, kind):
    member = tarfile.TarInfo("w.bin")
    member.type, member.size = kind, 300 * 2**20
    (tmp_path / "bomb.tgz").write_bytes(gzip.compress(member.tobuf(tarfile.GNU_FORMAT)))
    with pytest.raises(InputError, match="256 MB"):
        archives.unpack(tmp_path / "bomb.tgz", tmp_path / "home")


def test_archives_in_an_archive_share_its_allowance_and_have_a_depth(tmp_path, sent):
    source = sent.write(tmp_path, {"gale.zip": {"in.zip": {"bot.py": BOT, "w.bin": bytes(5000)}}})
    allowance = archives.Allowance(size=5100)
    archives.unpack(source, tmp_path / "outer", allowance)
    with pytest.raises(InputError, match="256 MB"):
        archives.unpack(tmp_path / "outer/in.zip", tmp_path / "inner", allowance)
    tree = {"bot.py": BOT}
    for _ in range(5):
        tree = {"in.zip": tree}
    with pytest.raises(InputError, match="3 deep"):
        stage_entry(sent.write(tmp_path, tree), None, tmp_path / "home")


def test_a_virtual_environment_does_not_count_towards_the_limits(tmp_path):
    venv = {f"venv/Lib/site-packages/big/{number}.py": "" for number in range(10_001)}
    staged = stage_entry(pack(tmp_path / "gale.zip", {"bot.py": BOT, **venv}), None, tmp_path / "home")
    assert list(entry_files(staged.path)) == ["bot.py"]


def test_a_rar_file_is_named_as_one(tmp_path):
    (tmp_path / "gale.zip").write_bytes(b"Rar!\x1a\x07\x01")
    with pytest.raises(InputError, match="RAR archives are not read"):
        stage_entry(tmp_path / "gale.zip", None, tmp_path / "home")


@pytest.mark.parametrize(
    ("meant", "stands_for", "name"),
    [("веса.txt", b"????.txt", "веса.txt"), ("old.txt", b"renamed", "____.txt"), ("../x", b"????.txt", None)],
)
def test_a_unicode_path_field_gives_the_name_unless_it_is_stale(tmp_path, meant, stands_for, name):
    member = zipfile.ZipInfo("????.txt" if stands_for != b"renamed" else "____.txt")
    field = struct.pack("<BI", 1, zlib.crc32(stands_for)) + meant.encode()
    member.extra = struct.pack("<HH4xHH", 0xCAFE, 4, 0x7075, len(field)) + field
    archive = pack(tmp_path / "a.zip", {member: ""})
    if name is None:
        with pytest.raises(InputError, match="leads outside"):
            archives.unpack(archive, tmp_path / "out")
    else:
        archives.unpack(archive, tmp_path / "out")
        assert list(entry_files(tmp_path / "out")) == [name]
