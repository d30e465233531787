"""Edits of a running season's settings, in the file and through a form."""

import math
from datetime import timedelta

import pytest

from windcity_arena.season import Season, now, utc_text

COMMENTED = """\
# Agreed with the board.
name: Cup   # as on the poster
house:   # yardsticks
  - greedy  # the anchor
  # - search
  - random

# Small, for the demo machine.
Batch: 8
limits:
  move: 2s  # generous
isolation: none
# The end.
"""


@pytest.fixture
def fresh(tmp_path):
    (tmp_path / "season.yaml").write_text(COMMENTED)
    return Season.create(tmp_path, warn=print)


def edit(season, old, new):
    path = season.folder / "season.yaml"
    path.write_text(path.read_text().replace(old, new))


def test_nothing_is_played_or_fixed_before_the_first_entry(fresh, bots, enter_unchecked):
    with fresh.runner(1) as runner:
        assert runner.step() == math.inf
        assert not fresh.change_settings({"ruleset": "classic", "house": "random, greedy"}).mistakes
        enter_unchecked(fresh, bots["fresh"], "Fresh")
        assert runner.step() == 0
    assert (fresh.state().batches, fresh.state().settings.ruleset["name"]) == (1, "classic")


def test_a_bad_key_does_not_hold_back_the_good_ones(season):
    edit(season, "batch: 8", "batch: many\nentries_a_day: 9\ntable_size: 3")
    edit(season, "classic", "contest")
    season = Season(season.folder, print)
    mistakes = season.apply_settings_or_warn()
    assert mistakes.keys() == {"batch", "ruleset"}
    settings = season.state().settings
    assert (settings.batch, settings.entries_a_day, settings.table_size) == (8, 9, 3)
    edit(season, "many", "4")
    edit(season, "contest", "classic")
    assert (season.apply_settings_or_warn(), season.state().settings.batch) == ({}, 4)


def test_a_misspelt_key_keeps_its_value(fresh):
    edit(fresh, "Batch: 8", "btach: 9")
    assert "Did you mean 'batch'" in fresh.apply_settings_or_warn()["btach"]
    assert fresh.state().settings.batch == 8


def test_an_extended_deadline_counts_for_the_very_next_upload(fresh):
    fresh.move_deadline(now() + timedelta(hours=1))
    late = now() + timedelta(hours=2)
    assert fresh.upload_refusal("Gale", late, []).reason == "closed"
    edit(fresh, "Batch: 8", f"Batch: lots\ncloses: {utc_text(late + timedelta(hours=1))}")
    assert fresh.upload_refusal("Gale", late, []) is None


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\n")])
def test_a_form_keeps_the_comments(fresh, encoding, line_end):
    path = fresh.folder / "season.yaml"
    path.write_text(COMMENTED, encoding, newline=line_end)
    changes = {
        "name": 'Café #3: "[x]"',
        "house": "random, {name: miser, bot: greedy}",
        "batch": "",
        "limits.move": "500ms",
        "limits.memory": "1GB",
        "closes": "2099-01-01 18:00 UTC",
        "final": "{format: knockout, deals: 3}",
    }
    assert not fresh.change_settings(fresh.settings_fields() | changes).mistakes
    assert path.read_bytes().decode().replace(line_end, "\n") == (
        '# Agreed with the board.\nname: "Café #3: \\"[x]\\""   # as on the poster\n'
        "# yardsticks\n# the anchor\n# - search\nhouse: [random, {name: miser, bot: greedy}]\n\n"
        "# Small, for the demo machine.\nBatch:\nlimits:\n  move: 500ms  # generous\n  memory: 1GB\n"
        "isolation: none\ncloses: 2099-01-01 18:00 UTC\nfinal: {format: knockout, deals: 3}\n# The end.\n"
    )
    assert changes.items() <= fresh.settings_fields().items()
    settings, head = fresh.state().settings, fresh.state().head
    assert (settings.name, settings.batch, settings.limits.move) == (changes["name"], 200, 0.5)
    Season(fresh.folder).apply_settings()
    assert fresh.state().head == head


@pytest.mark.parametrize(
    "text", ["{name: x}", "name: |\n  x\n\n# c", "limits: {}", "limits:\nname: x", "limits: {move: 3s, } # c"]
)
def test_a_form_edits_any_layout(fresh, text):
    (fresh.folder / "season.yaml").write_text(text)
    settings, mistakes = fresh.change_settings({"name": "New", "limits.bank": "7s"})
    assert (settings.name, settings.limits.bank, mistakes) == ("New", 7, {})
    assert ("# c" in text) == ("# c" in (fresh.folder / "season.yaml").read_text())


def test_a_form_names_every_mistake_and_saves_nothing(season):
    path, head = season.folder / "season.yaml", season.state().head
    before = path.read_bytes()
    wrong = {
        "batch": "0",
        "limits.move": "x",
        "limits.memory": "1",
        "ruleset": "contest",
        "final": "{",
        "x": "1",
    }
    mistakes = season.change_settings(wrong | {"name": "Fine"}).mistakes
    assert mistakes.keys() == wrong.keys()
    assert mistakes["batch"].startswith("Expected a whole number")
    assert season.change_settings({"name": "Fine"}, save=False).settings.name == "Fine"
    assert (path.read_bytes(), season.state().head) == (before, head)


def test_a_form_can_undo_a_deadline_that_the_file_never_had(fresh):
    fresh.move_deadline("2099-01-01 00:00 UTC")
    assert fresh.settings_fields()["closes"] == "2099-01-01 00:00 UTC"
    fresh.change_settings({"closes": ""})
    assert fresh.state().deadline is None
