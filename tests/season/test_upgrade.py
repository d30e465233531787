"""A season of format 1 moves on to the newest methods. `tests/releases` does this with a released one too."""

import json
import shutil
import tarfile
from contextlib import contextmanager

import pytest

from windcity_arena import CheckFailed, InputError, load_results
from windcity_arena.base import defaults
from windcity_arena.season import Season, events
from windcity_arena.season.audit import audit_season
from windcity_arena.season.chain import chained
from windcity_arena.season.journal import now
from windcity_arena.season.methods import FORMATS, NEWEST, Methods
from windcity_arena.server import Folders, back_up
from windcity_arena.tournament import Spectator

FIRST = Methods(1, 1, "anchored-bradley-terry/1")
SETTINGS = "house: [random]\nbatch: 4\nisolation: none\nfinal: {deals: 1}\n"


@contextmanager
def first_release():
    with pytest.MonkeyPatch.context() as patch:
        for module in ("journal", "opening"):
            patch.setattr(f"windcity_arena.season.{module}.NEWEST", FIRST)
        patch.setattr(defaults, "RULESET", "contest")
        patch.setattr("windcity_arena.season.rechecks._checks", lambda *_: [])
        patch.setattr("windcity_arena.season.entering.conditions", lambda *_: None)
        yield


class Stopper(Spectator):
    def game_done(self, played):
        raise KeyboardInterrupt


@pytest.fixture(scope="module")
def made_by_first_release(tmp_path_factory, bots, enter_unchecked):
    folder = tmp_path_factory.mktemp("old")
    (folder / "season.yaml").write_text(SETTINGS)
    with first_release():
        season = Season.create(folder)
        enter_unchecked(season, bots["gale-one"], "Gale")
        enter_unchecked(season, bots["mistral-one"], "Mistral")
        season.play(1, workers=1)
    return folder


@pytest.fixture
def old(made_by_first_release, tmp_path, monkeypatch):
    monkeypatch.setattr("windcity_arena.season.rechecks._checks", lambda *_: [])  # they take seconds
    return shutil.copytree(made_by_first_release, tmp_path / "old")


def lines(folder):
    return [json.loads(line) for line in (folder / "journal.jsonl").read_text().splitlines()]


def problems(folder):
    return audit_season(folder, workers=1).problems


def kinds_since(folder, count):
    return [line["kind"] for line in lines(folder)[count:]]


def play(folder, batches=1, **options):
    season = Season(folder)
    season.play(batches, workers=1, **options)
    return season.state()


def restored(folder, name):
    archive = folder.with_name(f"{name}.tar.gz")
    back_up(Season(folder), Folders(folder), archive)
    with tarfile.open(archive) as tar:
        tar.extractall(folder.with_name(name), filter="data")
    return folder.with_name(name)


def test_an_old_season_is_read_as_it_is_and_upgraded_by_its_first_change(old):
    before, stored = lines(old), json.loads((old / "leaderboard.json").read_text())
    assert stored["format"] == 1
    assert None not in [row["rank"] for row in stored["standings"]]
    assert Season(old).leaderboard() == stored
    assert not problems(old)
    assert lines(old) == before
    (old / "season.yaml").write_text(SETTINGS + "name: Renamed\n")
    state = play(old)
    assert kinds_since(old, len(before)) == ["upgrade", "settings", "seeds", "pairing", "batch"]
    upgraded, reseeded = audit_season(old, workers=1).notices
    assert state.methods == NEWEST
    assert "moved to format 2" in upgraded
    assert "fresh seeds from batch 2 on" in reseeded
    assert state.settings.ruleset["name"] == "contest" != defaults.RULESET
    assert not problems(old)


def test_a_batch_that_has_begun_keeps_its_seed_and_the_next_gets_a_fresh_one(old):
    with first_release():
        unbroken = play(shutil.copytree(old, old.with_name("unbroken")), 2)
        with pytest.raises(KeyboardInterrupt):
            play(old, spectator=Stopper())
    count = len(lines(old))
    state = play(old, 2)
    assert kinds_since(old, count) == ["upgrade", "batch", "seeds", "pairing", "batch"]
    assert state.finished[1].seed == unbroken.finished[1].seed
    assert state.finished[2].seed != unbroken.finished[2].seed
    assert not problems(old)


@pytest.mark.parametrize("has_started", [False, True])
def test_a_final_has_the_defaults_of_the_format_under_which_it_started(old, has_started):
    with first_release():
        Season(old).close()
        if has_started:
            with pytest.raises(KeyboardInterrupt):
                Season(old).final(workers=1, spectator=Stopper())
    Season(old).final(workers=1)
    assert load_results(old / "final").manifest.config.same_deals != has_started
    assert not problems(old)


def test_the_finals_defaults_of_a_format_never_change():
    """If this fails because a default has changed, add a format, and keep the old values for this one."""
    kept = {number: rules.final_defaults for number, rules in FORMATS.items()}
    assert {number: (each.same_deals, each.most_tables) for number, each in kept.items()} == {
        1: (False, None),
        2: (True, 1000),
    }


@pytest.mark.slow
@pytest.mark.parametrize("in_mid_batch", [False, True])
def test_no_restored_backup_deals_the_decks_of_another_copy(old, in_mid_batch):
    play(old)
    if in_mid_batch:
        with pytest.raises(KeyboardInterrupt):
            play(old, spectator=Stopper())
    copies = [restored(old, "first"), restored(old, "second")]
    states = [play(folder) for folder in (old, *copies)]
    assert len({state.finished[2].seed for state in states}) == 3
    again = restored(copies[0], "third")
    assert play(again).finished[3].seed != play(copies[0]).finished[3].seed
    assert [line["why"] for line in lines(again) if line["kind"] == "seeds"] == [
        "upgrade",
        "backup",
        "backup",
    ]
    assert [line["why"] for line in lines(copies[0]) if line["kind"] == "seeds"] == ["upgrade", "backup"]
    assert not problems(again)


def test_a_restored_backup_keeps_the_finals_seed(old):
    copy = restored(old, "copy")
    play(copy)
    seeds = set()
    for season in (Season(old), Season(copy)):
        season.close()
        seeds.add(season.final(workers=1).manifest.seed)
    assert len(seeds) == 1


def upgrade(**changes):
    return events.Upgraded(time=now(), **{**NEWEST._asdict(), **changes})


def reseed(why):
    return events.Reseeded(time=now(), why=why, salt="0" * 64, seeds="0" * 64)


@pytest.mark.parametrize(
    ("added", "error", "message"),
    [
        ([reseed("backup")], CheckFailed, "format 1 has no `seeds` lines"),
        ([upgrade(), upgrade()], CheckFailed, "not newer"),
        ([upgrade(), upgrade(format=1)], CheckFailed, "not newer"),
        ([upgrade(), reseed("upgrade"), reseed("upgrade")], CheckFailed, "No upgrade calls for"),
        (
            [upgrade(), events.BatchStarted(time=now(), number=2, tables=((0, 1),))],
            CheckFailed,
            "no fresh seeds",
        ),
        ([upgrade(format=99)], InputError, "upgrade windcity-arena"),
        ([upgrade(matchmaking=99)], InputError, "upgrade windcity-arena"),
        ([upgrade(rating="elo/1")], InputError, "upgrade windcity-arena"),
    ],
)
def test_lines_that_break_the_rules_of_versions_are_refused(old, added, error, message):
    position = Season(old).state().position
    with open(old / "journal.jsonl", "ab") as journal:
        for event in added:
            line, position = chained(event, position)
            journal.write(line)
    with pytest.raises(error, match=message):
        Season(old).state()


@pytest.mark.slow
def test_an_old_entry_is_checked_again_but_not_against_allow_builtin(tmp_path, bots, enter_unchecked):
    (folder := tmp_path / "old").mkdir()
    (folder / "season.yaml").write_text(SETTINGS.replace("none", "process") + "allow_builtin: [greedy]\n")
    with first_release():
        enter_unchecked(season := Season.create(folder), bots["gale-one"], "Gale")
    assert season.play(1, workers=1) == 1
    assert [line["failure"] for line in lines(folder) if line["kind"] == "check"] == [None]
    assert "built-in bot" in season.enter(bots["fresh"], "Fresh").why
