"""Versions, rulings, the close and the final, through the Python API."""

import json
import math
import os
import threading
import time
from datetime import UTC, datetime, timedelta

import pytest

from windcity_arena import InputError, load_results
from windcity_arena.season import Season, matchmaking
from windcity_arena.season.audit import audit_season
from windcity_arena.season.entering import checking
from windcity_arena.season.runner import FIRST_REST
from windcity_arena.tournament import Spectator

MISTRAL = "=Mistral <b>"


def now():
    return datetime.now(UTC)


def row(season, team):
    return next((row for row in season.standings() if row["bot"] == team), None)


def test_the_standings(season):
    rows = json.loads((season.folder / "leaderboard.json").read_text())["standings"]
    assert rows == season.standings()
    assert [row["rating_low"] for row in rows] == sorted((row["rating_low"] for row in rows), reverse=True)
    assert {row["bot"]: row["version"] for row in rows} == {"greedy": 1, "random": 1, "Gale": 2, MISTRAL: 1}
    anchor = row(season, "greedy")
    assert anchor["rating_low"] < anchor["rating"] == 1500 < anchor["rating_high"]
    assert all(row["provisional"] for row in rows)
    assert sum(each["games"] for each in rows) + season.versions("Gale")[0]["games"] == 2 * 24


def test_a_batch_is_an_ordinary_tournament_without_copies_of_its_own(season):
    assert len(load_results(season.folder / "batches" / "000002").games) == 8
    assert not list(season.folder.glob("batches/*/entrants"))
    assert len(list(season.folder.glob("entrants/*/*.py"))) == 3


def test_the_same_bytes_again_change_nothing(season, bots):
    head = season.state().head
    assert "It keeps its rating" in season.enter(bots["gale-two"], "GALE").report
    assert season.state().head == head


@pytest.mark.parametrize("by_entering", [True, False])
def test_an_older_version_comes_back_with_its_games_and_rating(season, bots, by_entering):
    before = season.versions("Gale")[0]
    if by_entering:
        season.enter(bots["gale-one"], "Gale")
    else:
        season.go_back("Gale", 1)
    now_ = row(season, "Gale")
    assert (now_["version"], now_["games"], now_["rating"]) == (1, before["games"], before["rating"])
    assert before["games"] > 0
    assert len(season.versions("Gale")) == 2


def test_a_refused_entry_leaves_the_current_one(season, tmp_path):
    (tmp_path / "broken.py").write_text("def (")
    head = season.state().head
    verdict = season.enter(tmp_path / "broken.py", "Gale")
    assert not verdict.accepted
    assert "SyntaxError" in verdict.report
    assert season.state().head == head


def test_what_cannot_be_done_says_why(season, bots):
    assert "house bot" in season.enter(bots["fresh"], "Greedy").why
    for action, message in [
        (lambda: season.withdraw("Gail"), "Did you mean 'Gale'"),
        (lambda: season.withdraw("greedy"), "house bot"),
        (lambda: season.strike("greedy", "why"), "house bot"),
        (lambda: season.strike("Gale", " "), "needs a reason"),
        (lambda: season.strike("Gale", "why", undo=True), "not struck"),
        (lambda: season.go_back("Gale", 3), "no version 3"),
        (lambda: season.enter(season.folder.parent, "Gale"), "would get the season's secret"),
        (lambda: season.final(), "The season is open"),
        (lambda: Season(season.folder / "batches"), "no journal.jsonl"),
    ]:
        with pytest.raises(InputError, match=message):
            action()


def test_changes_during_a_batch_count_from_the_next(season, bots):
    class Meddler(Spectator):
        def started(self, folder, manifest, games, resumed):
            if folder.name == "000004":
                other = Season(season.folder)
                other.enter(bots["gale-one"], "Gale")
                other.withdraw(MISTRAL)

    season.play(2, workers=1, spectator=Meddler())
    seated = {4: set(), 5: set()}
    for game in season.games(limit=16):
        seated[game.batch] |= set(zip(game.bots, game.versions, strict=True))
    assert ("Gale", 1) in seated[5] - seated[4]
    assert (MISTRAL, 1) not in seated[5]
    assert row(season, MISTRAL) is None
    assert not audit_season(season.folder).problems


def test_a_struck_team_has_no_row_and_its_games_count_for_nobody(season, bots):
    before = season.standings()
    season.strike("gale", "Copied from another entry")
    assert row(season, "Gale") is None
    assert [each["rating_high"] for each in season.standings()] != [
        each["rating_high"] for each in before if each["bot"] != "Gale"
    ]
    assert "Copied" in season.enter(bots["gale-one"], "Gale").why
    assert season.upload_refusal("Gale", now(), []).reason == "struck"
    assert "Copied" in audit_season(season.folder).rulings[0]
    season.strike("Gale", "It was not", undo=True)
    assert season.standings() == before
    assert not audit_season(season.folder).problems


def test_the_daily_limit_is_for_any_24_hours(season):
    moment = now()
    earlier = [moment - timedelta(hours=hours) for hours in (30, 23, 5, 4, 3)]
    assert season.upload_refusal("Gale", moment, earlier) is None
    refusal = season.upload_refusal("Gale", moment, [*earlier, moment])
    assert (refusal.reason, refusal.retry_at) == ("limit", moment + timedelta(hours=1))


def test_an_upload_counts_from_when_it_came_and_only_once(season, bots):
    received = now()
    season.close()
    assert season.upload_refusal("Gale", now(), []).reason == "closed"
    assert "closed at" in season.enter(bots["gale-one"], "Gale").why
    assert season.enter(bots["gale-one"], "Gale", received, "upload 1").accepted
    head = season.state().head
    assert season.enter(bots["gale-one"], "Gale", received, "upload 1").accepted
    assert (season.state().head, row(season, "Gale")["version"]) == (head, 1)


def test_a_check_that_ends_late_does_not_displace_a_later_upload(season, bots):
    first, second = now(), now()
    season.enter(bots["gale-one"], "Gale", second, "second")
    assert "since then stands" in season.enter(bots["gale-two"], "Gale", first, "first").report
    assert row(season, "Gale")["version"] == 1


def test_the_deadline_closes_the_ladder_and_moving_it_opens_it_again(season):
    season.move_deadline(now() + timedelta(seconds=1))
    time.sleep(1)
    assert season.play(workers=1) == 0
    assert season.state().closed == season.state().settings.closes
    season.move_deadline(now() + timedelta(days=1))
    assert season.play(1, workers=1) == 1
    assert not audit_season(season.folder).problems


def test_a_pause_and_uploads_hold_batches_back(season):
    with season.runner(workers=1) as runner:
        season.pause()
        assert runner.step() == math.inf
        season.resume()
        (season.folder / "queue" / "7").mkdir(parents=True)
        assert 0 < runner.step() < 1
        os.utime(season.folder / "queue" / "7", (0, 0))  # its build has taken long
        assert (runner.step(), season.state().batches) == (0, 4)
        with pytest.raises(InputError, match="another process is playing"):
            Season(season.folder).play(1)


def test_a_settled_ladder_rests_ever_longer(season, monkeypatch):
    season.play(1, workers=1)
    monkeypatch.setattr(matchmaking, "SETTLED_GAMES", 1)
    with season.runner(workers=1) as runner:
        assert 0 < runner.step() <= FIRST_REST
        monkeypatch.setattr("windcity_arena.season.runner.now", lambda: now() + timedelta(seconds=FIRST_REST))
        assert runner.step() == 0
        assert FIRST_REST < runner.step() <= 2 * FIRST_REST


def test_games_are_listed_and_opened_with_only_the_teams_own_output(season):
    everything = season.games(limit=100)
    assert len(everything) == 24
    assert season.games(offset=9, limit=9) == everything[9:18]
    assert season.games(MISTRAL, offset=3, limit=100) == [g for g in everything if MISTRAL in g.bots][3:]
    assert {game.batch for game in season.games("Gale", version=1)} == {1}
    game = season.games("Gale")[0]
    header, *_, last = season.read_log(game.batch, game.id)
    assert (header["id"], tuple(header["bots"]), tuple(last["scores"])) == (game.id, game.bots, game.scores)
    [(seat, output)] = season.read_output(game.batch, game.id, "Gale").items()
    assert game.bots[seat] == "Gale"
    assert "gale-two" in output.printed
    assert season.read_output(game.batch, game.id, "a stranger") == {}
    for batch, name in [(4, game.id), ("final", game.id), ("../final", game.id), (1, "../../season.secret")]:
        with pytest.raises(InputError):
            season.read_log(batch, name)


def test_the_final_plays_the_current_versions_afresh(ended_season, bots):
    results = load_results(ended_season.folder / "final")
    current = {row["bot"]: row["sha256"] for row in ended_season.standings() if not row["house"]}
    assert {entrant.name: entrant.sha256 for entrant in results.manifest.entrants} == current
    assert (len(results.games), results.manifest.beacon) == (4, "lottery 7 11 23")
    head = ended_season.state().head
    assert ended_season.final().standings == results.standings
    assert not ended_season.enter(bots["gale-one"], "Gale", now() - timedelta(days=1)).accepted
    with pytest.raises(InputError, match="has started"):
        ended_season.final(beacon="another")
    with pytest.raises(InputError, match="has started"):
        ended_season.move_deadline(None)
    assert ended_season.state().head == head


def test_the_final_waits_for_entries_that_came_in_time(season, bots):
    received = now()
    (season.folder / "queue" / "7").mkdir(parents=True)
    season.close()
    with pytest.raises(InputError, match="waits for 1 upload"):
        season.final(wait=False)
    (season.folder / "queue" / "7").rmdir()
    with checking(season.journal):
        with pytest.raises(InputError, match="waits for the check"):
            season.final(wait=False)
        waiting = threading.Thread(target=Season(season.folder).final, kwargs={"workers": 1})
        waiting.start()
        sha256 = season.enter(bots["gale-one"], "Gale", received).sha256
    waiting.join()
    assert sha256 in [each.sha256 for each in load_results(season.folder / "final").manifest.entrants]


def test_a_final_may_have_stages_and_one_that_cannot_be_played_does_not_start(season):
    path = season.folder / "season.yaml"
    text = path.read_text().partition("final:")[0]
    season.close()
    path.write_text(text + "final: {stages: [{groups: 2}, {format: knockout}]}")
    with pytest.raises(InputError, match="group of 1 bot"):
        season.final()
    assert season.state().final == "none"
    path.write_text(text + "final: {deals: 1, limits: {move: 2s}, stages: [{name: 007}, {format: knockout}]}")
    results = season.final(workers=1)
    assert [stage.terms.name for stage in results.stages] == ["007", "Stage 2"]
    assert (results.manifest.limits().move, results.manifest.limits().game_idle) == (2, 30)
    assert not audit_season(season.folder).problems


def test_a_strike_after_the_final_counts_there_too(ended_season):
    ended_season.strike("Gale", "Copied")
    assert [row["bot"] for row in load_results(ended_season.folder / "final").standings] == [MISTRAL]
    assert not audit_season(ended_season.folder).problems
    (ended_season.folder / "final" / "rulings.jsonl").unlink()
    assert audit_season(ended_season.folder).problems


def test_threads_share_a_season_and_a_state_never_changes(season):
    before = season.state()
    lines = before.position.line
    threads = [threading.Thread(target=season.go_back, args=("Gale", 1)) for _ in range(8)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert Season(season.folder).state().position.line == lines + 8
    assert (before.position.line, before.teams["Gale"].current.number) == (lines, 2)


def test_only_a_team_that_has_played_has_a_rank(season, bots, enter_unchecked):
    enter_unchecked(season, bots["fresh"], "Fresh")
    board = json.loads((season.folder / "leaderboard.json").read_text())
    ranks = {row["bot"]: row["rank"] for row in board["standings"]}
    assert (board["format"], next(iter(ranks))) == (2, "greedy")
    assert [ranks.pop(name) for name in ("greedy", "random", "Fresh")] == [None] * 3
    assert list(ranks.values()) in ([1, 2], [1, 1])  # they may be level


@pytest.mark.parametrize("final", ["{deals: 2}", "{format: halving, games: 28}"])
def test_identical_bots_tie_in_the_final(season, bots, enter_unchecked, final):
    path = season.folder / "season.yaml"
    path.write_text(path.read_text().partition("final:")[0] + f"final: {final}")
    for team in ("Twin", "Triplet"):
        enter_unchecked(season, bots["gale-two"], team)
    season.close()
    rows = {row["bot"]: row for row in season.final(workers=1).standings}
    assert rows["Gale"]["rank"] == rows["Twin"]["rank"] == rows["Triplet"]["rank"]
