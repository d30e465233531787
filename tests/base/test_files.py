import itertools
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from windcity_arena import run_tournament
from windcity_arena.audit import audit_folder
from windcity_arena.base import LOCK_FILE, FolderBusy, InputError, decode, decode_utf8, locked
from windcity_arena.results import publishing


def test_writers_of_a_folder_wait_for_one_another(arena):
    out = arena.folder / "out"
    run_tournament(arena.config(["greedy", "random"], isolation="none"), out, workers=1)
    commands = [
        ["report", out],
        ["report", out],
        ["leaderboard", out],
        ["strike", out, "random", "--why", "x"],
    ]
    with publishing(out):
        writers = [subprocess.Popen(arena.argv(*command), stdout=subprocess.DEVNULL) for command in commands]
        assert not (out / "report").exists()
    assert [writer.wait() for writer in writers] == [0] * 4
    assert [row["bot"] for row in arena.standings(out)] == ["greedy"]
    audit = audit_folder(out)
    assert (audit.problems, audit.left_out) == ([], [])


def test_a_report_during_a_run_does_not_disturb_it(arena, stopping):
    config = arena.config(["greedy", "random"], deals=2, isolation="none", report=True, store="packed")
    results = stopping(config, arena.folder / "out", 2, lambda: arena("report", "out"))
    audit = audit_folder(results.folder)
    assert (audit.problems, audit.left_out) == ([], [])


def test_a_lock_holds_against_threads_and_processes(tmp_path):
    def take():
        with locked(tmp_path, wait=False):
            pass

    code = "import pathlib, windcity_arena.base as b; b.locked(pathlib.Path(), False).__enter__()"
    with locked(tmp_path), ThreadPoolExecutor(1) as thread:
        assert isinstance(thread.submit(take).exception(), FolderBusy)
        assert (
            b"FolderBusy"
            in subprocess.run([sys.executable, "-c", code], capture_output=True, cwd=tmp_path).stderr
        )
    take()


def test_a_read_only_folder_needs_no_lock(tmp_path):
    tmp_path.chmod(0o500)
    if os.access(tmp_path, os.W_OK):
        pytest.skip("this user may write anywhere")
    with locked(tmp_path):
        assert os.listdir(tmp_path) == []


def test_a_lock_file_that_is_a_link_is_not_followed(tmp_path):
    (tmp_path / LOCK_FILE).symlink_to(tmp_path / "elsewhere")
    with pytest.raises(OSError, match=LOCK_FILE), locked(tmp_path):
        pass
    assert not (tmp_path / "elsewhere").exists()


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_short_texts_are_read_as_they_were_saved(encoding):
    words = ["Zoë", "José Müller", "北京", "Иван", "😀", "✓", "→", "°", "€", "“x”", "½", "É ™", "plain"]
    for word, form in itertools.product(words, ["name: {}\n", "// {}\nint main(){{}}\n", "a,b\n{},1\n"]):
        text = form.format(word)
        if encoding != "cp1252" or b"?" not in text.encode(encoding, "replace"):
            assert decode(text.replace("\n", "\r\n").encode(encoding), "file") == text


def test_any_bytes_are_some_text_but_our_own_files_are_utf8():
    warnings = []
    assert decode(b"", "file", warnings.append) + decode(b"a\x81\xe9", "file", warnings.append) == "a\x81é"
    assert len(warnings) == 1
    with pytest.raises(InputError, match="file, line 2: this is not UTF-8"):
        decode_utf8(b"a\n\xe9", "file")
