"""Work that is cut short, entries that cannot be played, and a season in the wrong place."""

import json

import pytest

from windcity_arena import InputError
from windcity_arena.season import final
from windcity_arena.season.audit import audit_season


def test_a_strike_that_was_cut_short_reaches_the_finals_leaderboard(ended_season, monkeypatch):
    def killed(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(final, "publish", killed)
        ended_season.strike("Gale", "copied")
    with pytest.raises(InputError, match="struck already"):
        ended_season.strike("Gale", "copied")
    board = json.loads((ended_season.folder / "final" / "leaderboard.json").read_text())
    assert [row["bot"] for row in board["standings"]] == ["=Mistral <b>"]
    audit = audit_season(ended_season.folder, workers=1)
    assert (audit.problems, audit.left_out) == ([], [])
