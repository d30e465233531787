from datetime import UTC, datetime
from functools import partial

import pytest

from windcity_arena import InputError
from windcity_arena.base import Node, defaults
from windcity_arena.season import Season
from windcity_arena.season.audit import audit_season
from windcity_arena.season.deadline import read_deadline
from windcity_arena.season.settings import TEMPLATE
from windcity_arena.tournament import Spectator


@pytest.mark.parametrize(
    "typed",
    [
        "2027-02-01 18:00 Europe/Amsterdam",
        " 2027-2-1,  18:00:00  europe/amsterdam ",
        "2027/02/01 6:00 pm (Europe/Amsterdam)",
        "2027-02-01T17:00:00Z",
        "2027-02-01t18:00+01:00",
        "2027-02-01 12:00 America/New York",
        "2027-02-01 22:30 UTC+5:30",
        "2027-02-01 09:00 -0800",
        "2027-02-01 05:00 AoE",
        "2027-02-01 24:00 +07",
        datetime(2027, 2, 1, 17, tzinfo=UTC),
    ],
)
def test_a_deadline_however_it_is_written(typed):
    assert read_deadline(Node(typed, "x")) == datetime(2027, 2, 1, 17, tzinfo=UTC)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("01/02/2027 18:00 UTC", "Start with the year"),
        ("2027-02-01", "no time of day"),
        ("2027-02-01 18:00", "no time zone"),
        ("2027-02-01 18:00 Amsterdam", "Did you mean 'Europe/Amsterdam'"),
        ("2027-02-01 18:00 CST", "Give `UTC`"),
        ("2027-02-01 18:00 ../../etc/passwd", "no time zone that is known"),
        ("2027-02-30 18:00 UTC", "no date and time"),
        ("2027-02-01 18:00 pm UTC", "1..12"),
        ("2027-03-28 02:30 Europe/Amsterdam", "twice or never"),
        ("2027-10-31 02:30 Europe/Amsterdam", "twice or never"),
        ("9999-12-31 23:00 -05:00", "no date and time"),
    ],
)
def test_a_doubtful_deadline_is_refused(typed, cause):
    with pytest.raises(InputError, match=cause):
        read_deadline(Node(typed, "x"))


def test_the_template_leaves_everything_to_the_defaults(tmp_path):
    (tmp_path / "bare.yaml").write_text("closes:\n")
    written = Season.create(tmp_path / "a", warn=print).state().settings
    bare = Season.create(tmp_path / "b", tmp_path / "bare.yaml", warn=print).state().settings
    assert list(written.typed) == ["name"]
    for key in set(written.__struct_fields__) - {"typed"}:
        assert getattr(written, key) == getattr(bare, key)
    assert (bare.ruleset["name"], bare.store, bare.limits.game_idle) == (defaults.RULESET, "packed", 30)
    assert (bare.table_size, bare.isolation) == (2, "sandbox")
    assert [bot.name for bot in bare.house] == ["greedy", "search", "expert"]
    assert (tmp_path / "a" / "season.secret").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("batches: 100", "line 2: batches: unknown key. Did you mean 'batch'"),
        ("table_size: 6", "line 2: table_size: expected a whole number from 2 to 5"),
        ("house: [gredy]", "line 2.*greedy"),
        ("house: []", "line 2: house"),
        ("final:\n  format: halfing", "line 3: final.format: .* Did you mean 'halving'"),
        ("final: {seed: abc}", "final.seed: the seed comes from the season's secret"),
        ("final: {report: {bot_output: true}}", "final.report"),
    ],
)
def test_bad_settings_name_the_place_and_leave_no_season(tmp_path, text, message):
    (tmp_path / "bad.yaml").write_text(f"isolation: process\n{text}\n")
    with pytest.raises(InputError, match=f"bad.yaml, .*{message}"):
        Season.create(tmp_path / "league", tmp_path / "bad.yaml")
    assert not (tmp_path / "league").exists()


def test_nothing_is_overwritten(season, tmp_path):
    with pytest.raises(InputError, match="holds a season already"):
        Season.create(season.folder)
    with pytest.raises(InputError, match="other files"):
        Season.create(tmp_path)


def edit(season, old, new):
    path = season.folder / "season.yaml"
    path.write_text(path.read_text().replace(old, new))


def test_an_edit_goes_into_the_journal_and_counts_from_the_next_batch(season):
    edit(season, "batch: 8", "batch: 3\ntable_size: 3")
    season.play(1, workers=1)
    assert [len(game.bots) for game in season.games(limit=4)] == [3, 3, 3, 2]
    assert (season.folder / "journal.jsonl").read_text().count('"kind":"settings"') == 1


def test_an_edited_comment_is_no_change(season):
    head = season.state().head
    edit(season, "batch: 8", "batch: 8  # small")
    season.apply_settings()
    assert season.state().head == head


@pytest.mark.parametrize(("old", "new"), [("classic", "contest"), ("[greedy, random]", "[random, greedy]")])
def test_the_scale_cannot_change_once_games_are_played(season, old, new):
    edit(season, old, new)
    with pytest.raises(InputError, match=r"season.yaml: The .* cannot change"):
        season.apply_settings()


def test_the_anchor_can_change_before_any_game(tmp_path):
    season = Season.create(tmp_path / "league", warn=print)
    (season.folder / "season.yaml").write_text("house: [random, greedy]\nbatch: 4\nisolation: none\n")
    season.play(1, workers=1)
    rows = {row["bot"]: row for row in season.standings()}
    assert rows.keys() == {"random", "greedy"}
    assert rows["random"]["rating"] == 1500 < rows["greedy"]["rating"]


def test_a_broken_edit_does_not_stop_play(season):
    warnings = []
    edit(season, "batch: 8", "batch: [")
    assert Season(season.folder, warnings.append).play(1, workers=1) == 1
    assert len(warnings) == 1
    assert "The settings stay as they were" in warnings[0]


def test_a_moved_deadline_outlives_other_edits(season):
    season.move_deadline("2099-01-01 00:00 UTC")
    edit(season, "batch: 8", "batch: 10")
    season.apply_settings()
    assert (season.state().settings.batch, season.state().deadline.year) == (10, 2099)


def test_a_house_bot_may_be_a_file_beside_the_config(tmp_path, bots):
    (tmp_path / "mine.py").write_bytes(bots["fresh"].read_bytes())
    (tmp_path / "s.yaml").write_text("house: [mine.py, greedy]\nbatch: 2\nisolation: process\n")
    season = Season.create(tmp_path / "league", tmp_path / "s.yaml")
    (tmp_path / "mine.py").unlink()
    edit(season, "batch: 2", "batch: 4")
    season.play(1, workers=1)
    assert season.state().games == 4


@pytest.mark.sandbox
def test_an_edit_that_turns_the_sandbox_on_counts_at_once(season):
    edit(season, "isolation: none", "isolation: sandbox")
    assert season.check_terms().isolation == "sandbox"


def test_the_deadline_cannot_move_to_before_an_accepted_entry(season):
    with pytest.raises(InputError, match="cannot be before"):
        season.move_deadline("2020-01-01 00:00 UTC")
    edit(season, "batch: 8", "batch: 8\ncloses: 2020-01-01 00:00 UTC")
    with pytest.raises(InputError, match=r"season.yaml: An entry of .* has been accepted"):
        season.apply_settings()
    assert season.state().deadline is None


def test_each_example_in_the_template_works(tmp_path, bots):
    lines = TEMPLATE.read_text().splitlines()
    (tmp_path / "s.yaml").write_text("\n".join(line.removeprefix("# ") for line in lines[2:]))
    (tmp_path / "mine.py").write_bytes(bots["fresh"].read_bytes())
    settings = Season.create(tmp_path / "league", tmp_path / "s.yaml", warn=print).state().settings
    assert (settings.table_size, settings.final, settings.limits.game_idle) == (4, {"format": "knockout"}, 30)
    assert settings.allow_builtin == ("random",)


@pytest.fixture
def no_sandbox(monkeypatch):
    for module in ("tournament.confinement", "referee.isolation"):
        monkeypatch.setattr(f"windcity_arena.{module}.sandbox_obstacle", lambda: "this is a test")


@pytest.mark.parametrize("line", ["", "isolation: auto"])
def test_without_a_sandbox_only_house_bots_play_until_the_organiser_allows_more(
    tmp_path, bots, no_sandbox, enter_unchecked, line
):
    text = "house: [random, greedy]\nbatch: 2\n"
    (tmp_path / "season.yaml").write_text(text + line)
    season = Season.create(tmp_path, warn=print)
    assert season.play(1, workers=1) == 1
    with pytest.raises(InputError, match=r"write `isolation: process` in .*season.yaml"):
        season.enter(bots["fresh"], "Fresh")
    (tmp_path / "season.yaml").write_text(text + "isolation: none")
    for team in ("Fresh", "Gale"):
        enter_unchecked(season, bots["fresh"], team)
    (tmp_path / "season.yaml").write_text(text + line)
    with pytest.raises(InputError, match="no sandbox"):
        season.play(1, workers=1)
    season.close()
    with pytest.raises(InputError, match="no sandbox"):
        season.final(workers=1)
    assert (season.state().running, season.state().final) == (None, "none")
    assert not audit_season(tmp_path, workers=1).problems


def test_without_a_sandbox_a_house_bots_file_is_not_even_imported(tmp_path, no_sandbox):
    (tmp_path / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    (tmp_path / "s.yaml").write_text("house: [mine.py]\n")
    with pytest.raises(InputError, match="isolation: process"):
        Season.create(tmp_path / "league", tmp_path / "s.yaml")
    assert not (tmp_path / "ran").exists()


@pytest.mark.slow
@pytest.mark.parametrize("is_final", [False, True])
def test_what_an_older_release_began_without_a_sandbox_goes_on_once_it_is_allowed(
    season, no_sandbox, monkeypatch, is_final
):
    class Stopper(Spectator):
        def game_done(self, played):
            raise KeyboardInterrupt

    go_on = partial(season.final if is_final else partial(season.play, 1), workers=1)
    edit(season, "isolation: none", "isolation: auto")
    if is_final:
        season.close()
    with monkeypatch.context() as patch:
        patch.setattr("windcity_arena.season.season.isolation_of", lambda *_: "process")
        with pytest.raises(KeyboardInterrupt):
            go_on(spectator=Stopper())
    with pytest.raises(InputError, match="isolation: process"):
        go_on()
    edit(season, "isolation: auto", "isolation: process")
    with pytest.warns(UserWarning, match="sandbox"):
        go_on()
    assert (season.state().running, season.state().final) == (None, "finished" if is_final else "none")
