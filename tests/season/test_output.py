"""What bots print on the ladder takes few files, and a bounded amount of the disk."""

from windcity_arena.results.output_zip import SMALLEST_FILE
from windcity_arena.season import output


def printed_by_batch(season, team):
    found = {}
    for game in season.games(team, limit=1000):
        seats = season.read_output(game.batch, game.id, team).values()
        found.setdefault(game.batch, set()).add(any(seat.printed for seat in seats))
    return found


def test_a_batch_has_two_files_of_output_whatever_is_printed(season):
    for batch in (season.folder / "batches").iterdir():
        assert sorted(path.name for path in (batch / "output").rglob("*")) == ["seats.zip", "times.jsonl"]
    assert printed_by_batch(season, "Gale") == {1: {True}, 2: {True}, 3: {True}}


def test_a_team_keeps_only_its_newest_output_over_all_versions_and_restarts(season, monkeypatch):
    season.withdraw("=Mistral <b>")
    monkeypatch.setattr(output, "OUTPUT_PER_TEAM", 100 * SMALLEST_FILE)
    season.play(1, workers=1)
    assert set().union(*printed_by_batch(season, "Gale").values()) == {True}
    mistral = sum(game.batch <= 3 for game in season.games("=Mistral <b>", limit=1000))
    monkeypatch.setattr(output, "OUTPUT_PER_TEAM", mistral * SMALLEST_FILE)
    season.play(4, workers=1)
    kept = printed_by_batch(season, "Gale")
    assert (kept[1], kept[2], kept[8]) == ({False}, {False}, {True})
    assert sorted(kept.items(), key=lambda item: (True in item[1], item[0])) == sorted(kept.items())
    assert set().union(*printed_by_batch(season, "=Mistral <b>").values()) == {True}


def test_a_damaged_zip_stops_nothing(season):
    (season.folder / "batches/000001/output/seats.zip").write_bytes(b"PK torn")
    assert season.play(1, workers=1) == 1
    assert printed_by_batch(season, "Gale")[1] == {False}
