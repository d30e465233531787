"""What another user of the machine can read, under the usual umask."""

import json
import os
import subprocess
import sys

import pytest

from windcity_arena.season import Season
from windcity_arena.server import Folders, back_up
from windcity_arena.tournament import Spectator

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def readable(folder):
    """The files that others can open, also by guessing their names."""
    for path in folder.iterdir():
        if path.is_dir() and path.stat().st_mode & 0o011:
            yield from readable(path)
        elif path.is_file() and path.stat().st_mode & 0o044:
            yield path


def assert_only_the_public_part_is_readable(folder):
    found = set(readable(folder))
    secret = (folder / "season.secret").read_bytes()
    for path in found:  # each bot's source has the word that it prints
        assert not any(word in path.read_bytes() for word in (b"print('gale-", secret)), path
        assert not {"output", "entrants"} & set(path.relative_to(folder).parts), path
    assert list(folder.glob("batches/*/output/*"))
    public = ["report/**/*.*", "final/report/**/*.*", "batches/*/manifest.json", "journal.jsonl"]
    assert {path for pattern in public for path in folder.glob(pattern)} <= found
    assert {folder / "report/index.html", folder / "final/report/index.html"} <= found


def test_a_new_season_and_its_restored_backup(tmp_path, bots, enter_unchecked):
    folder, seen = tmp_path / "league", {}

    class Snoop(Spectator):
        def started(self, running, manifest, games, resumed):
            self.running = running

        def game_done(self, played):
            seen[self.running.name] = [path.name for path in readable(self.running) if path.name != ".lock"]
            assert json.loads((self.running / "manifest.json").read_text())["seed"] is None

    (tmp_path / "s.yaml").write_text("house: [random]\nbatch: 2\nisolation: none\nfinal: {deals: 1}\n")
    season = Season.create(folder, tmp_path / "s.yaml")
    enter_unchecked(season, bots["gale-one"], "Gale")
    enter_unchecked(season, bots["gale-two"], "Other")
    season.play(1, workers=1, spectator=Snoop())
    season.close()
    season.final(workers=1, spectator=Snoop())
    assert seen == {"000001": ["manifest.json"], "final": ["manifest.json"]}
    assert_only_the_public_part_is_readable(folder)

    back_up(season, Folders(folder), tmp_path / "backup.tar.gz")
    assert tmp_path / "backup.tar.gz" not in readable(tmp_path)
    (tmp_path / "restored").mkdir()
    subprocess.run(["tar", "-xf", "backup.tar.gz", "-C", "restored"], cwd=tmp_path, check=True)
    assert_only_the_public_part_is_readable(tmp_path / "restored")


def test_a_folder_that_all_can_read_is_mended_by_its_first_change(ended_season):
    folder = ended_season.folder
    subprocess.run(["chmod", "-R", "go+rX", folder], check=True)
    ended_season.pause()
    assert_only_the_public_part_is_readable(folder)


def test_a_running_batch_that_all_can_read_is_mended_too(season):
    class Stopper(Spectator):
        def game_done(self, played):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        season.play(1, workers=1, spectator=Stopper())
    subprocess.run(["chmod", "-R", "go+rX", season.folder], check=True)
    Season(season.folder).pause()
    assert {path.name for path in readable(season.folder / "batches/000004")} <= {"manifest.json", ".lock"}
