import csv
import json
import re
from dataclasses import replace

import pytest
from click.testing import CliRunner

from windcity_arena.base import InputError
from windcity_arena.cli.commands import feedback, replay
from windcity_arena.report.feedback import files
from windcity_arena.report.feedback.teams import tournament_feedback
from windcity_arena.report.feedback.write import folder_names, write_feedback

SECRETS = ["my secret notes", "a secret remark", "out of ideas"]


def run(command, *arguments):
    return CliRunner().invoke(command.command, list(map(str, arguments)), catch_exceptions=False).output


def text_of(folder):
    return "".join(path.read_text("utf-8") for path in folder.rglob("*") if path.is_file())


def write(results, out, *names):
    return write_feedback(out, [team for team in tournament_feedback(results) if team.name in names])


@pytest.fixture(scope="module")
def out(swiss, tmp_path_factory):
    out = tmp_path_factory.mktemp("feedback")
    assert "5 teams" in run(feedback, swiss.folder, "--out", out, "--workers", 1)
    return out


def test_each_team_gets_its_own_results_and_no_rivals_secrets(swiss, out):
    for row in swiss.standings:
        bot, folder = row["bot"], out / row["bot"]
        assert [secret in text_of(folder) for secret in SECRETS] == [bot == "crasher"] * 3
        assert folder.stat().st_mode & 0o077 == 0
        games = [game.slot.id for game in swiss.games if bot in game.bots]
        assert sorted(path.stem for path in (folder / "replays").iterdir()) == games
        assert [
            each["game"] for each in csv.DictReader((folder / "games.csv").read_text().splitlines())
        ] == games
        summary = json.loads((folder / "feedback.json").read_text())
        assert (summary["rank"], len(summary["faults"])) == (row["rank"], row["forfeits"])
        assert summary["times"]["decisions"] == swiss.times()[bot].decisions
        for link in re.findall(
            r'(?:href|src)="(?!data:|#)([^"#]*)', (folder / "index.html").read_text("utf-8")
        ):
            assert (folder / link).is_file()


def test_a_traceback_leads_to_its_turn_with_the_bots_note(visit, out):
    page = visit((out / "crasher/index.html").as_uri())
    assert re.search(r"crasher\.py.*RuntimeError: out of ideas", page.inner_text("#forfeited pre"), re.DOTALL)
    page.click("#forfeited a")
    page.locator("#viewer").wait_for()
    assert "a secret remark" in page.text_content("#remarks")
    assert "crashed and forfeits" in page.text_content("#sentence")


def test_the_terminal_shows_notes_to_whoever_has_the_output(swiss, out, tmp_path):
    game = next(game for game in swiss.games if game.bots[0] == "crasher")
    name = swiss.log_path(game).relative_to(swiss.folder)
    for folder in (swiss.folder, out / "crasher"):
        assert "crasher (A) notes, at plan: a secret remark (! marks 3,4)" in run(
            replay, folder / name, "--turn", 1
        )
    assert re.search(r"^  4  .{15}[^!]{0,4}!", run(replay, swiss.folder / name, "--turn", 1), re.MULTILINE)
    assert "secret" not in run(replay, swiss.folder / name, "--turn", 2)
    assert "secret" not in run(replay, swiss.folder / name, "--seat", 1)
    assert "secret" not in run(replay, out / game.bots[1] / name)
    for flags in ([], ["--bot-output"]):
        run(replay, swiss.folder / name, "--html", tmp_path / "game.html", *flags)
        assert ("a secret remark" in (tmp_path / "game.html").read_text("utf-8")) == bool(flags)


def test_a_struck_team_is_told_why_and_a_reference_gets_nothing(formats, tmp_path):
    folder = write(formats("struck"), tmp_path, "bob")["bob"]
    assert "Copied &lt;b&gt;code" in (folder / "index.html").read_text("utf-8")
    teams = tournament_feedback(formats("benchmark"))
    assert [list(team.figures)[-1] for team in teams] == ["Points against random"] * 5
    assert {(team.rank, team.standing[:5], "Rating" in team.figures) for team in teams} == {
        (None, "Mark ", False)
    }


def test_an_unfinished_run_gives_away_no_seed(swiss, tmp_path):
    seed = swiss.store.read(swiss.games[0].slot).header.seed
    bot = swiss.games[0].bots[0]
    assert seed in text_of(write(swiss, tmp_path, bot)[bot])
    assert seed not in text_of(write(replace(swiss, finished=False), tmp_path, bot)[bot])


def test_replays_are_bounded_but_the_list_and_the_output_are_whole(swiss, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_REPLAYS", 2)
    folder, games = write(swiss, tmp_path, "crasher")["crasher"], swiss.times()["crasher"].games
    assert [len(list(folder.glob(pattern))) for pattern in ("replays/*", "output/*/*.txt")] == [2, games]
    assert f"The last 2 of {games} forfeits" in (folder / "index.html").read_text("utf-8")


def test_nothing_of_the_organisers_is_lost_or_published(swiss, tmp_path):
    write(swiss, tmp_path, "ann")
    (tmp_path / "ann/grade.txt").write_text("9")
    with pytest.raises(InputError, match=r"'grade\.txt' in it is no part of a feedback"):
        write(swiss, tmp_path, "bob", "ann")
    assert [path.name for path in tmp_path.glob("[!.]*")] == ["ann"]
    with pytest.raises(InputError, match="part of the results"):
        run(feedback, swiss.folder, "--out", swiss.folder / "report" / "teams")


def test_any_name_gets_a_folder_of_its_own(hostile):
    names = [*hostile, "..", ".", "CON", "nul.txt", "Ann", "ann", "a/b", "a_b", "風" * 100, "Föhn 2", "end."]
    folders = folder_names(names)
    assert len({folder.casefold() for folder in folders.values()}) == len(names)
    assert [name for name in names if folders[name] == name] == ["a_b", "Föhn 2"]
    for folder in folders.values():
        assert not re.search(r'[<>:"/\\|?*]|^\.|[. ]$|^(con|nul)(\.|$)', folder, re.IGNORECASE)
        assert len(folder.encode()) < 200
