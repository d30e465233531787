"""A held final: nothing public gives it away, and one step reveals it."""

import shutil
import stat
import tarfile

import pytest

from windcity_arena import InputError
from windcity_arena.season import Season, SeasonFolder, final_progress, final_standings, holding
from windcity_arena.server.backup import back_up
from windcity_arena.server.folders import Folders
from windcity_arena.tournament import Spectator


@pytest.fixture(scope="module")
def held(tmp_path_factory, played):
    season = Season(shutil.copytree(played, tmp_path_factory.mktemp("held") / "league"))
    season.close()
    season.final(workers=1, hold=True)
    return season.folder


@pytest.fixture
def season(held, tmp_path):
    return Season(shutil.copytree(held, tmp_path / "league"))


def contents(folder, but=()):
    files = (path for path in folder.rglob("*") if path.is_file())
    found = {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
    return {name: data for name, data in found.items() if not name.startswith(but)}


def published(season, target):
    """All that others get to see: the season's own files, an export, and the teams' feedback."""
    folder = SeasonFolder(season, workers=1)
    folder.publish()
    folder.export(target / "export")
    folder.write_feedback(target / "feedback")
    return contents(season.folder, but=("held/", ".locks/")), contents(target)


def test_nothing_public_depends_on_a_held_final(season, tmp_path):
    assert stat.S_IMODE((season.folder / "held").stat().st_mode) == 0o700
    assert not (season.folder / "final").exists()
    assert final_standings(season.folder, season.state()) == []
    with pytest.raises(InputError):
        season.read_log("final", "r01-t001-d001-g1")
    with_it = published(season, tmp_path / "with")
    shutil.rmtree(season.folder / "held")
    assert published(season, tmp_path / "without") == with_it
    audit = SeasonFolder(Season(tmp_path / "with" / "export"), workers=1).verify()
    assert not audit.problems
    assert "the held final" in audit.left_out
    with pytest.raises(InputError, match="the final is not there"):
        season.reveal()


def test_one_step_reveals_it_with_the_rulings_made_meanwhile(season):
    season.final(workers=1)
    assert season.state().final == "held"
    season.strike("Gale", "copied")
    assert not (season.folder / "final").exists()
    season.reveal()
    head = season.state().head
    season.reveal()
    assert season.state().head == head
    assert not (season.folder / "held").exists()
    assert [place.team for place in final_standings(season.folder, season.state())] == ["=Mistral <b>"]
    assert "won the final" in (season.folder / "report" / "index.html").read_text()
    assert not SeasonFolder(season, workers=1).verify().problems


def test_a_reveal_that_is_cut_short_can_be_run_again(season, monkeypatch):
    def die(folder):
        raise KeyboardInterrupt

    monkeypatch.setattr(holding, "sync", die)
    with pytest.raises(KeyboardInterrupt):
        season.reveal()
    monkeypatch.undo()
    season.reveal()
    assert len(final_standings(season.folder, season.state())) == 2


def test_a_backup_keeps_it_private_and_can_reveal_it(season, tmp_path):
    back_up(season, Folders(season.folder), tmp_path / "backup.tar.gz")
    with tarfile.open(tmp_path / "backup.tar.gz") as archive:
        assert {each.mode for each in archive if each.name.startswith("held/")} == {0o600}
        archive.extractall(tmp_path / "restored", filter="tar")
    restored = Season(tmp_path / "restored")
    restored.reveal()
    assert (restored.folder / "final" / "report" / "index.html").stat().st_mode & 0o004
    assert not SeasonFolder(restored, workers=1).verify().problems


def test_only_a_held_final_can_be_revealed_and_a_public_one_cannot_be_held(played, ended_season):
    with pytest.raises(InputError, match="no final to reveal"):
        Season(played).reveal()
    with pytest.raises(InputError, match="without being held"):
        ended_season.final(workers=1, hold=True)


@pytest.mark.slow
def test_the_commands_name_no_team_until_the_reveal(season, arena):
    assert "Gale" not in arena("season", "final", season.folder, "--hold", "--workers", "1").stdout
    assert "Gale" in arena("season", "reveal", season.folder).stdout


def test_a_running_final_tells_its_progress_and_cannot_be_revealed(played, tmp_path):
    season, seen = Season(shutil.copytree(played, tmp_path / "league")), []

    class Watcher(Spectator):
        def game_done(self, played):
            seen.append(final_progress(season.folder, season.state()))
            assert not (season.folder / "final").exists()
            with pytest.raises(InputError, match="unfinished"):
                season.reveal()

    season.close()
    season.final(workers=1, hold=True, spectator=Watcher())
    assert seen == [(1, 4), (2, 4), (3, 4), (4, 4)]
