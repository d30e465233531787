"""`season init --from`. The tokens are tested with the server."""

import pytest
from click.testing import CliRunner

from windcity_arena.cli import main
from windcity_arena.season import Season, carrying_over
from windcity_arena.season.audit import audit_season

MISTRAL = "=Mistral <b>"


@pytest.fixture
def init(season, tmp_path):
    def init(settings="", status=0):
        config = tmp_path / "next.yaml"
        config.write_text(f"isolation: none\nbatch: 4\n{settings}")
        arguments = ["season", "init", tmp_path / "next", "--from", season.folder, "--config", config]
        done = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert done.exit_code == status, done.output
        return done.output

    return init


def current_hashes(season):
    return {name: team.current.sha256 for name, team in season.state().teams.items() if not team.house}


def test_current_versions_go_on_under_another_deck_even_if_it_is_cut_short(season, init, monkeypatch):
    season.go_back("Gale", 1)
    head, enter = season.state().head, Season.enter

    def failing(new, entry, team):
        if team == MISTRAL:
            raise carrying_over.InputError("cut short")
        return enter(new, entry, team)

    with monkeypatch.context() as patch:
        patch.setattr(Season, "enter", failing)
        init("house: [random]", status=2)
    assert f"{MISTRAL} is carried over" in init("house: [random]")
    assert "holds a season already" in init("house: [random]", status=2)
    new = Season(season.folder.with_name("next"))
    assert current_hashes(new) == current_hashes(season)
    assert (new.state().settings.rules().name, new.state().games) == ("standard", 0)
    assert new.state().opened.seeds != season.state().opened.seeds
    assert season.state().head == head
    new.play(1, workers=1)
    assert not audit_season(new.folder).problems


def test_whoever_cannot_come_along_is_named(season, init):
    season.strike(MISTRAL, "copied")
    said = init("house: [{name: gale, bot: random}]")
    assert f"{MISTRAL} is left behind: It was struck." in said
    assert 'Gale is left behind: "gale" is a house bot' in said.replace("'", '"')
    assert current_hashes(Season(season.folder.with_name("next"))) == {}
