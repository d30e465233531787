"""The terminal's leaderboard, on the same tournaments as the site's."""

import re

import pytest

from windcity_arena.cli.terminal.standings import show_standings


@pytest.fixture
def shown(formats, capsys):
    def show(name):
        results = formats(name)
        capsys.readouterr()
        show_standings(results)
        return results, capsys.readouterr().out

    return show


@pytest.mark.parametrize("name", ["knockout", "gauntlet", "halving", "benchmark", "stages"])
def test_the_figure_that_decides_is_shown_even_in_80_columns(shown, monkeypatch, name):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("TERM", "dumb")
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    results, text = shown(name)
    assert results.ranking.rule in " ".join(text.split())
    assert results.ranking.title in text
    for row in results.standings:
        figure = re.escape(results.ranking.figures[row["bot"]])
        beside = f"{row['mark_low']:.2f} to " if name == "benchmark" else f"{row['points']:.3f}"
        assert re.search(rf"^ *{row['rank']} +{row['bot'][:2]}.* {figure} +{beside}", text, re.MULTILINE)
    assert "…" not in text


def test_each_format_tells_what_led_to_the_leaderboard(shown):
    results, text = shown("knockout")
    assert text.count("(through)") == 3
    assert re.findall(r"^(?:Round \d|Semi-final|Final)$", text, re.M) == ["Round 1", "Semi-final", "Final"]
    assert f"Sat out, and went through: {', '.join(results.rounds[0].sat_out)}" in text
    assert text.count("decided by") == sum(len(played.tie_breaks) for played in results.rounds)
    assert "cy (challenger)" in shown("gauntlet")[1]
    results, text = shown("halving")
    through = [set(names.split(", ")) for names in re.findall(r"Through: (.*?)\.", " ".join(text.split()))]
    assert through == [set(played.through) for played in results.rounds[:-1]]
    results, text = shown("stages")
    assert re.findall(r"Group .* Through: (\w+)\.", text) == [
        group.through[0] for group in results.stages[0].groups
    ]
    assert text.count("The tie was decided by the lots") == sum(
        group.tie_break == "the draw" for group in results.stages[0].groups
    )
    results, text = shown("benchmark")
    assert all(f"{mark['points']:.3f} ({mark['low']:.2f} to" in text for mark in results.marks)
    text = shown("struck")[1]
    assert "Byes" in text
    assert re.findall(r"(\w+) is disqualified: (.*)", text) == [("bob", "Copied <b>code</b>")]
