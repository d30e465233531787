"""`store: packed`, with packs of 7 games in place of 1,000."""

import gzip
import shutil
from pathlib import Path

import pytest

from windcity_arena import InputError, load_results, run_tournament
from windcity_arena.audit import audit_folder
from windcity_arena.results import packs, read_log
from windcity_arena.tournament import running

BOTS = [{"name": f"b{number}", "bot": "random"} for number in range(4)]
KEYS = {"format": "swiss", "rounds": 3, "table_size": 2, "deals": 2, "isolation": "none"}


@pytest.fixture(autouse=True, scope="module")
def small_packs():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(packs, "GAMES_PER_PACK", 7)
        yield


@pytest.fixture(scope="module")
def both(new_arena, small_packs):
    arena = new_arena()
    return [
        run_tournament(arena.config(BOTS, store=store, **KEYS), arena.folder / store, workers=workers)
        for store, workers in (("files", 1), ("packed", 2))
    ]


@pytest.fixture
def out(both, arena):
    return Path(shutil.copytree(both[1].folder, arena.folder / "out"))


def zcat(folder):
    return b"".join(gzip.decompress(path.read_bytes()) for path in sorted(folder.glob("games/**/*.gz")))


def test_packs_are_plain_gzip_of_the_same_logs_in_order(both):
    files, packed = both
    assert zcat(packed.folder) == b"".join(files.log_path(game).read_bytes() for game in files.games)
    assert len(list(packed.folder.glob("games/[!.]*"))) == 4
    assert packed.standings == files.standings == load_results(packed.folder).standings
    assert audit_folder(packed.folder).problems == []


def test_any_game_is_found_in_any_order_and_by_any_of_its_paths(both):
    files, packed = both
    for game in [*files.games[::-1], files.games[3], files.games[3]]:
        assert packed.read_log(game) == files.read_log(game)
    game = files.games[9]
    assert packed.read_log(game)[0]["id"] == game.slot.id
    for path in (packed.log_path(game), packed.folder / "games" / game.slot.id, packed.folder / game.slot.id):
        assert read_log(path).lines == read_log(files.log_path(game)).lines
    with pytest.raises(InputError, match="holds many games"):
        read_log(next(packed.folder.glob("games/*")))
    with pytest.raises(InputError, match="no such file"):
        read_log(packed.folder / "games/r01-t001-d009-g1")


@pytest.mark.sandbox
@pytest.mark.parametrize("command", [["verify"], ["replay"], ["reproduce"], ["review", "--seat", 0]], ids=str)
def test_a_command_takes_a_packed_game(arena, both, command):
    arena(*command, both[1].log_path(both[1].games[9]))


@pytest.mark.parametrize("damage", ["none", "cut", "empty", "flipped"])
def test_a_stop_or_a_torn_pack_costs_only_games_that_are_played_again(arena, both, stopping, damage, recwarn):
    config, out = arena.config(BOTS, store="packed", **KEYS), arena.folder / "out"
    stopping(config, out, 17)
    assert len(load_results(out).games) == 17
    pack = sorted(out.glob("games/*.gz"))[1]
    data = pack.read_bytes()
    spoilt = {"none": data, "cut": data[:-900], "empty": b"", "flipped": data[:2000] + b"xyz" + data[2003:]}
    pack.write_bytes(spoilt[damage])
    run_tournament(config, out, workers=1)
    assert arena.fixed_bytes(out) == arena.fixed_bytes(both[1].folder)
    assert bool(recwarn) == (damage != "none")


def test_resuming_referees_only_logs_that_are_not_as_it_wrote_them(arena, both, stopping, monkeypatch):
    config, out = arena.config(BOTS, **KEYS), arena.folder / "out"
    stopping(config, out, 20)
    log = sorted(out.glob("games/*/*"))[5]
    log.write_bytes(log.read_bytes().replace(b'"scores":[', b'"scores":[1'))
    refereed, real = [], running.referee_log
    monkeypatch.setattr(running, "referee_log", lambda *call: refereed.append(call[2].slot.id) or real(*call))
    with pytest.warns(UserWarning, match="played again"):
        run_tournament(config, out, workers=1)
    assert refereed == [log.stem]
    assert arena.fixed_bytes(out) == arena.fixed_bytes(both[0].folder)


def rewrite(pack, change):
    pack.write_bytes(b"".join(packs.encode_pack(change([log for _, log in packs.read_pack(pack)]))))


COOKED = {
    "a missing pack": Path.unlink,
    "a dropped game": lambda pack: rewrite(pack, lambda logs: logs[:-1]),
    "a game twice": lambda pack: rewrite(pack, lambda logs: [logs[0], *logs]),
    "an extra game": lambda pack: rewrite(
        pack, lambda logs: [*logs, logs[0].replace(b'"id":"r03', b'"id":"r09')]
    ),
    "an edited score": lambda pack: rewrite(
        pack, lambda logs: [log.replace(b'es":[', b'es":[1') for log in logs]
    ),
    "an extra file": lambda pack: shutil.copy(pack, pack.with_name("r09-t001-d001-g1.pack.jsonl.gz")),
    "a cut pack": lambda pack: pack.write_bytes(pack.read_bytes()[:-4]),
}


@pytest.mark.parametrize("way", COOKED)
def test_a_cooked_pack_fails_the_audit(out, way):
    COOKED[way](sorted(out.glob("games/*"))[-1])
    assert str(out / "games") in audit_folder(out).problems[0]
