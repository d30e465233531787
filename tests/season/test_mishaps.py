"""Work that is cut short, entries that cannot be played, and a season in the wrong place."""

import json

import pytest

from windcity_arena import InputError
from windcity_arena.season import Season, final
from windcity_arena.season.audit import audit_season
from windcity_arena.season.journal import now


def test_a_strike_that_was_cut_short_reaches_the_finals_leaderboard(ended_season, monkeypatch):
    def killed(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(final, "publish", killed)
    with pytest.raises(KeyboardInterrupt):
        ended_season.strike("Gale", "copied")
    monkeypatch.undo()
    with pytest.raises(InputError, match="struck already"):
        ended_season.strike("Gale", "copied")
    board = json.loads((ended_season.folder / "final" / "leaderboard.json").read_text())
    assert [row["bot"] for row in board["standings"]] == ["=Mistral <b>"]
    audit = audit_season(ended_season.folder, workers=1)
    assert (audit.problems, audit.left_out) == ([], [])


def test_no_entry_is_built_where_a_build_could_read_the_season(season, bots, tmp_path, monkeypatch):
    for part in ("bin", "lib"):
        (tmp_path / "tools" / part).mkdir(parents=True)
    monkeypatch.setenv("PATH", str(tmp_path / "tools" / "bin"))
    monkeypatch.setattr(Season, "isolation", lambda _: "sandbox")
    exposed = Season(season.folder.rename(tmp_path / "tools" / "lib" / "league"))
    with pytest.raises(InputError, match="tools/lib, which a build can read"):
        exposed.enter(bots["fresh"], "Fresh")


def test_a_cluster_that_is_refused_starts_no_batch(season):
    with pytest.raises(InputError, match="cannot be used with --cluster"):
        season.play(1, cluster="tcp://127.0.0.1:1")
    assert season.state().running is None


def test_a_dropped_upload_shows_in_the_audit_and_cannot_enter(season, bots):
    for _ in range(2):
        season.drop_upload("Fresh", now(), "7")
    assert "took it out of the queue" in season.enter(bots["fresh"], "Fresh", receipt="7").why
    audit = audit_season(season.folder, workers=1)
    [ruling] = audit.rulings
    assert "that Fresh made" in ruling
    assert "refused unchecked" in ruling
    assert not audit.problems


def test_a_damaged_batch_is_left_out_of_the_list_of_games_with_one_warning(season):
    (season.folder / "batches/000003/games.csv").write_text("game,bot\nr01,nobody\n")
    warnings = []
    opened = Season(season.folder, warnings.append)
    assert {game.batch for game in opened.games(limit=100)} == {1, 2}
    assert opened.games("Gale")[0].batch == 2
    assert len(warnings) == 1
    assert "000003/games.csv: it is missing or damaged" in warnings[0]
