"""`kill -9` and a full disk, both for real."""

import json
import os
import signal
import subprocess
import sys
import textwrap

import pytest

from windcity_arena.season import Season
from windcity_arena.season.audit import audit_season

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and mount namespaces")


def logs_of(folder):
    lines = (folder / "journal.jsonl").read_text().splitlines()
    return [event["logs"] for event in map(json.loads, lines) if "logs" in event]


def quick(season):
    """Two games a batch, in this process."""
    path = season.folder / "season.yaml"
    path.write_text(path.read_text().replace("batch: 8", "batch: 2"))
    season.apply_settings()
    return season.folder


KILLER = """
    import os, shutil, signal, sys
    from pathlib import Path
    from windcity_arena.season import Season

    def work(folder):
        season = Season(folder)
        season.play(4 - season.state().batches, workers=1)

    def kill_at(step):
        def counting(real):
            def call(*arguments, **keywords):
                nonlocal step
                if (step := step - 1) == 0:
                    os.kill(os.getpid(), signal.SIGKILL)
                return real(*arguments, **keywords)
            return call
        for name in ("replace", "rename", "fsync", "rmdir"):
            setattr(os, name, counting(getattr(os, name)))

    start = Path(sys.argv[1])
    work(shutil.copytree(start, start.with_name("unbroken")))
    for step in (*range(1, 26), *range(26, 1000, 5)):  # the site comes last, with many files
        folder = shutil.copytree(start, start.with_name(f"killed-{step}"))
        if not os.fork():
            kill_at(step)
            work(folder)
            os._exit(0)
        if os.wait()[1] != signal.SIGKILL:
            break
"""


@pytest.mark.slow
def test_a_kill_before_any_write_that_matters_loses_nothing(season):
    folder = quick(season)
    subprocess.run([sys.executable, "-c", textwrap.dedent(KILLER), folder], check=True, timeout=600)
    expected, killed = logs_of(folder.with_name("unbroken")), list(folder.parent.glob("killed-*"))
    assert len(killed) > 20
    for copy in killed:
        again = Season(copy)
        assert not audit_season(copy).problems, copy
        again.pause()  # any writer settles whether a line that lacks only its end counts
        assert not audit_season(copy).problems, copy
        again.resume()
        again.play(4 - again.state().batches, workers=1)
        assert logs_of(copy) == expected, copy
        again.update_site()
        assert not [*copy.glob("report/**/.*")], copy
    assert not audit_season(killed[len(killed) // 2]).problems


@pytest.mark.slow
def test_the_command_goes_on_after_a_kill_and_keeps_its_finished_games(season, arena):
    path = season.folder / "season.yaml"
    path.write_text(
        path.read_text().replace("batch: 8", "batch: 30\nstore: files").replace("none", "process")
    )
    command = arena.argv("season", "play", season.folder, "--batches", 1, "--workers", 1)
    with subprocess.Popen(command, start_new_session=True, stdout=subprocess.DEVNULL) as process:
        while len(done := list(season.folder.glob("batches/000004/games/*/*.jsonl"))) < 3:
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.01)
        os.killpg(process.pid, signal.SIGKILL)
    written = {log: log.stat().st_mtime_ns for log in done}
    assert season.state().running
    assert "Resuming" in arena("season", "play", season.folder, "--batches", 1, "--workers", 1).text
    assert {log: log.stat().st_mtime_ns for log in done} == written
    assert season.state().batches == 4
    assert not audit_season(season.folder).problems


def test_a_torn_line_is_cut_off(season):
    with open(season.folder / "journal.jsonl", "ab") as journal:
        journal.write(b'{"kind":"withdrawal","time":"20')
    assert not audit_season(season.folder).problems
    season.withdraw("Gale")
    assert not audit_season(season.folder).problems
    assert Season(season.folder).state().teams["Gale"].current is None


def test_a_final_that_was_stopped_goes_on(season, ended):
    from windcity_arena.tournament import Spectator

    class Stopper(Spectator):
        def game_done(self, played):
            raise KeyboardInterrupt

    season.close()
    with pytest.raises(KeyboardInterrupt):
        season.final(workers=1, beacon="lottery 7 11 23", spectator=Stopper())
    assert season.state().final == "running"
    assert not audit_season(season.folder).problems
    Season(season.folder).final(workers=1)
    assert logs_of(season.folder) == logs_of(ended)


FILLER = """
    import os, shutil, subprocess, sys
    from pathlib import Path
    from windcity_arena import ArenaError
    from windcity_arena.season import Season

    start, disk, bot = map(Path, sys.argv[1:])
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "none", disk], check=True)

    def work(season):
        if season.state().teams["Gale"].current.number == 2:
            assert season.enter(bot, "Gale").accepted
        season.play(4 - season.state().batches, workers=1)
        season.update_site()

    work(Season(shutil.copytree(start, start.with_name("unbroken"))))
    for pages in (0, 1, 2, 3, 4, 5, 7, 10, 15, 25, 40, 1000):
        season = Season(shutil.copytree(start, disk / "league"))
        status = os.statvfs(disk)
        (disk / "filler").write_bytes(bytes((status.f_bavail - pages) * status.f_frsize))
        try:
            work(season)
        except ArenaError as error:
            assert "No space left" in str(error), error
        else:
            break
        (disk / "filler").unlink()
        work(Season(season.folder) if pages % 2 else season)
        shutil.move(season.folder, start.with_name(f"full-{pages}"))
"""


@pytest.mark.slow
@pytest.mark.needs("unshare", "mount")
def test_a_disk_that_fills_at_any_point_loses_nothing(season, bots, tmp_path):
    namespace = ["unshare", "--map-root-user", "--mount"]
    if subprocess.run([*namespace, "true"], capture_output=True).returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("this system gives no mount namespaces")
    folder = quick(season)
    (tmp_path / "disk").mkdir()
    script = textwrap.dedent(FILLER)
    subprocess.run(
        [*namespace, sys.executable, "-c", script, folder, tmp_path / "disk", bots["gale-one"]],
        check=True,
        timeout=600,
    )
    expected, filled = logs_of(folder.with_name("unbroken")), list(tmp_path.glob("full-*"))
    assert len(filled) > 5
    for copy in filled:
        assert logs_of(copy) == expected, copy
        assert not audit_season(copy).problems, copy


@pytest.mark.parametrize("store", ["files", "packed"])
def test_a_batch_is_on_the_disk_before_the_journal_says_that_it_is_finished(season, monkeypatch, store):
    with open(season.folder / "season.yaml", "a") as settings:
        settings.write(f"store: {store}\n")
    synced, fsync = [], os.fsync
    monkeypatch.setattr(
        os, "fsync", lambda fd: synced.append(os.readlink(f"/proc/self/fd/{fd}")) or fsync(fd)
    )
    season.play(1, workers=1)
    assert synced[-1].endswith("journal.jsonl")
    batch = season.folder.resolve() / "batches/000004"
    needed = [path for path in batch.rglob("*") if "output" not in path.relative_to(batch).parts]
    assert batch / "games.csv" in needed
    assert set(map(str, [*needed, batch, batch.parent])) <= set(synced)


@pytest.mark.parametrize("then", ["play", "final"])
def test_a_batch_line_that_lacks_only_its_end_counts(season, then):
    journal = season.folder / "journal.jsonl"
    journal.write_bytes(journal.read_bytes()[:-1])
    again = Season(season.folder)
    assert again.state().running
    if then == "play":
        assert again.play(1, workers=1) == 1
    else:
        again.close()
        again.final(workers=1)
    assert again.state().batches == 3 + (then == "play")


def test_a_site_update_that_was_cut_short_verifies_whatever_comes_next(season, monkeypatch):
    from windcity_arena.season.site import build

    def killed_at_the_front_page(path, data):
        if path.name == "index.html":
            raise KeyboardInterrupt
        write(path, data)

    write = build.write_if_changed
    monkeypatch.setattr(build, "write_if_changed", killed_at_the_front_page)
    with pytest.raises(KeyboardInterrupt):
        season.play(1, workers=1)
    monkeypatch.undo()
    season.go_back("Gale", 1)
    audit = audit_season(season.folder, workers=1)
    assert (audit.problems, audit.left_out) == ([], [])

    page = next(season.folder.glob("report/teams/*ale.html"))
    page.write_text(page.read_text().replace("Version 2", "Version 9"))
    assert "other contents" in audit_season(season.folder, workers=1).problems[0]

    for replay in list(season.folder.glob("report/replays/b4-*")):
        replay.rename(replay.with_name(f".{replay.name}.partial"))
    season.update_site()
    assert not [*season.folder.glob("report/**/.*")]
    assert not audit_season(season.folder, workers=1).problems
