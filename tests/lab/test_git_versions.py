import hashlib
import subprocess

import pytest

from windcity_arena import InputError
from windcity_arena.lab.api import compare_bots
from windcity_arena.lab.git_versions import check_out

pytestmark = pytest.mark.needs("git")


@pytest.fixture
def repository(arena, monkeypatch):
    """`mine` crashed two commits ago. `pair` is a folder."""
    monkeypatch.chdir(arena.folder)

    def commit():
        git = ["git", "-c", "user.name=Team", "-c", "user.email=team@example.invalid"]
        for arguments in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Change", "--no-gpg-sign"]):
            subprocess.run([*git, *arguments], check=True)

    arena.bot("mine", "def place(self, view, options):\n    return 1 / 0")
    arena.write("bots/pair/bot.py", "old\n\n")
    arena.write("bots/pair/deep/empty é", "")
    arena.write("bots/pair/run", "#!/bin/sh").chmod(0o755)
    commit()
    arena.bot("mine", "pass")
    arena.write("bots/pair/bot.py", "new")
    commit()
    arena.commit = commit
    return arena


def test_an_earlier_version_plays_under_its_own_name(repository):
    with pytest.warns(UserWarning, match="mine@HEAD~1 forfeited 2 games"):
        found = compare_bots("bots/mine.py@HEAD~1", "mine", max_games=2, workers=1)
    assert (found.bots, found.forfeits) == (["mine@HEAD~1", "mine"], [2, 0])


@pytest.mark.parametrize("typed", ["bots/pair@HEAD~1", "pair@HEAD@{1}", "bots/pair/ @ HEAD^", "pair@@~1"])
def test_a_folder_is_copied_whole(repository, typed):
    copy = repository.folder / "copy/pair"
    assert check_out(typed, copy.parent).reference == str(copy)
    files = {
        path.relative_to(copy).as_posix(): path.read_text() for path in copy.rglob("*") if path.is_file()
    }
    assert files == {"bot.py": "old\n\n", "deep/empty é": "", "run": "#!/bin/sh"}
    assert (copy / "run").stat().st_mode & 0o100


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("mine@HEAD~9", "no revision"),
        ("mine@--all", "no revision"),
        ("bots/later.py@HEAD", "not in the revision"),
    ],
)
def test_what_git_lacks_is_named(repository, typed, said):
    with pytest.raises(InputError, match=said):
        check_out(typed, repository.folder / "copy")


def test_a_file_with_an_at_in_its_name_is_no_version(repository):
    assert check_out(str(repository.bot("mine@HEAD", "pass")), repository.folder / "copy") is None


def test_a_git_lfs_pointer_becomes_its_file_or_names_the_cure(repository):
    oid = hashlib.sha256(b"weights").hexdigest()
    repository.write(
        "bots/pair/w.bin", f"version https://git-lfs.github.com/spec/v1\noid sha256:{oid}\nsize 7\n"
    )
    repository.commit()
    with pytest.raises(InputError, match=r"w\.bin is a Git LFS pointer.*`git lfs fetch origin HEAD`"):
        check_out("pair@HEAD", repository.folder / "first")
    repository.write(f".git/lfs/objects/{oid[:2]}/{oid[2:4]}/{oid}", "weights")
    check_out("pair@HEAD", repository.folder / "second")
    assert (repository.folder / "second/pair/w.bin").read_text() == "weights"
