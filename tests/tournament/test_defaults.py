"""What an organiser gets who changes no setting."""

import json
import os

import pytest

from windcity_arena import InputError, run_tournament
from windcity_arena.base import defaults
from windcity_arena.entries.layout import Receipt, receipt_path
from windcity_arena.tournament import config_for_run, make_plan, read_config, resolve_terms


def randoms(*names):
    return [{"name": name, "bot": "random"} for name in names]


def draft(bots, release=defaults.CURRENT, **keys):
    config = read_config({"bots": randoms(*(f"b{number}" for number in range(bots))), **keys}, release)
    return make_plan(config, None, lambda _: None).draft


def test_a_config_of_only_bots_gets_the_defaults_of_its_release():
    def terms(release):
        config = draft(15, release).config
        return config.table_size, config.same_deals, config.limits.game_idle, config.ruleset["name"]

    assert terms(defaults.CURRENT) == (2, True, 30, defaults.RULESET)
    assert terms(defaults.of_release("1.1.0")) == (4, False, None, "classic")
    assert draft(2, limits={"move": "2s"}).config.limits.game_idle == 30


def test_a_round_robin_is_balanced_beyond_a_thousand_tables():
    assert draft(13, table_size=4).config.settings == {"tables": "all"}  # 715
    assert draft(14, table_size=4).config.settings == {"tables": "balanced"}  # 1,001
    assert draft(14, table_size=4, tables="all").config.settings == {"tables": "all"}
    assert draft(14, defaults.RELEASE_1).config.settings == {"tables": "all"}
    stages = draft(28, table_size=4, stages=[{"groups": 2, "advance": 2}, {}]).stages
    assert [stage.settings for stage in stages] == [{"tables": "balanced"}, {}]


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"tables": "balanced", "deals": 2},
        {"format": "gauntlet", "challenger": "other", "deals": 2},
        {"format": "benchmark", "references": "greedy", "table_size": 3, "deals": 2},
        {"stages": [{}, {}], "deals": 1},
    ],
    ids=["only bots", "balanced", "gauntlet", "benchmark", "stages"],
)
def test_identical_bots_get_identical_results(tmp_path, keys):
    """`random` plays by its own seed, which must not depend on its name, table or place in the list."""
    bots = [*randoms("z"), {"name": "other", "bot": "greedy"}, *randoms("a", "m")]
    results = run_tournament({"bots": bots, **keys}, tmp_path, workers=1, report=False, isolation="none")
    rows = [row | {"bot": "", "clear_of_next": None} for row in results.standings if row["bot"] != "other"]
    assert rows[0] == rows[1] == rows[2]


@pytest.mark.slow
def test_the_leaderboard_names_its_ruleset_and_table_size(arena):
    config = arena.config(randoms("a", "b", "Zoë"), ruleset="contest", table_size=3, isolation="none")
    assert "Played under the ruleset contest, at tables of 3." in arena("run", config, "--out", "out").stdout
    out = arena.folder / "out"
    board = json.loads((out / "leaderboard.json").read_text())
    assert (board["ruleset"], board["table_size"]) == ("contest", 3)
    assert "ruleset contest, at tables of 3" in (out / "leaderboard.md").read_text("utf-8")
    assert all((out / name).read_text("utf-8")[0] == "\ufeff" for name in ("leaderboard.csv", "games.csv"))
    arena("verify", out)
    (out / "leaderboard.json").write_text(json.dumps(board | {"ruleset": "classic"}))
    assert "`ruleset` or `table_size`" in arena("verify", out, status=1).text


def test_a_bare_run_plays_the_arenas_config_and_options_override_it(arena, monkeypatch):
    monkeypatch.chdir(arena.folder)
    assert config_for_run(None)[0].name == "Demo"
    arena.write(".windcity-arena", "config: configs/cup.yaml")
    arena.write("configs/cup.yaml", "name: Ours\nbots: [a, b]\ndeals: 1\ntable_size: 3\nlimits: {move: 3s}")
    arena.write("late/mine.py", "from windcity_arena.builtin import Greedy\nclass Mine(Greedy): pass")
    monkeypatch.chdir("late")
    results = run_tournament(bots=["mine.py", "random", "greedy"], isolation="None", workers=1, report=False)
    assert (results.name, results.manifest.isolation) == ("Ours", "none")
    assert results.manifest.bots == ("mine", "random", "greedy")
    assert results.folder.resolve() == arena.folder / "results/cup"
    terms = resolve_terms(None, pytest.fail, isolation="none")
    assert (terms.table_size, terms.limits.move, terms.sizes) == (3, 3, [2, 3, 4, 5])
    assert resolve_terms(None, pytest.fail, isolation="none", defaults=defaults.RELEASE_1).limits.move == 1
    assert resolve_terms("../configs/cup.yaml", pytest.fail, isolation="none").sizes == [3]
    assert resolve_terms(None, pytest.fail, isolation="none", table_size=4).sizes == [4]


@pytest.fixture
def no_sandbox(arena, monkeypatch):
    """Plans a run where there is no sandbox. The bot `mine` leaves the file `ran` when it is imported."""
    monkeypatch.setenv("WINDCITY_LAUNCH", "fresh")
    arena.bot("mine", "pass", top=f"open({str(arena.folder / 'ran')!r}, 'w').close()")

    def isolation(bots, **keys):
        return make_plan(read_config(arena.config(bots, **keys)), None, warnings.append).draft.isolation

    isolation.warnings = warnings = []
    return isolation


def test_without_a_sandbox_only_built_in_bots_play_by_default(arena, no_sandbox):
    assert (no_sandbox(["random", "greedy"]), no_sandbox.warnings) == ("process", [])
    program = {
        "name": "program",
        "command": ["sh", "bot.sh"],
        "folder": str(arena.write("x/bot.sh", "").parent),
    }
    for bot in ("mine", "bots", program):
        with pytest.raises(InputError, match=r"not a built-in bot.*write `isolation: process` in .*cup.yaml"):
            no_sandbox([bot, "random"])
    assert not (arena.folder / "ran").exists()
    assert no_sandbox(["mine", "random"], isolation="auto") == "process"
    assert "no sandbox" in no_sandbox.warnings[0]


def test_without_a_sandbox_auto_does_not_run_an_entry_that_was_handed_in(arena, no_sandbox):
    entry = arena.folder / "bots/mine.py"
    receipt = Receipt(1, entry.name, ["mine"], "the hash before an edit", "sandbox", "2026-01-01T00:00:00Z")
    arena.write(receipt_path(entry), receipt.encode().decode())
    with pytest.raises(InputError, match=r"was handed in.*`isolation: process`"):
        no_sandbox(["bots", "random"], isolation="auto")
    assert not (arena.folder / "ran").exists()
    assert no_sandbox(["bots", "random"], isolation="process") == "process"


def open_to_others(folder):
    """The files that another user can read."""
    for path in folder.iterdir():
        if path.is_dir() and path.stat().st_mode & 0o011:
            yield from open_to_others(path)
        elif path.is_file() and path.stat().st_mode & 0o044 and path.name != ".lock":
            yield path


@pytest.mark.skipif(os.name != "posix", reason="permissions")
def test_other_users_can_read_only_what_is_public(arena, stopping, request):
    previous = os.umask(0o022)
    request.addfinalizer(lambda: os.umask(previous))
    arena.bot("talker", "def __init__(self): print('my plan')")
    config, out = arena.config(["talker", "random"], deals=2, report=True), arena.folder / "out"

    def readable():
        return {path.relative_to(out).parts[0] for path in open_to_others(out)}

    def as_release_1_left_it():
        for folder in filter(lambda path: path.is_dir(), out.iterdir()):
            folder.chmod(0o755)

    during = []
    stopping(config, arena.folder / "out", 1)
    assert readable() == {"manifest.json"}
    as_release_1_left_it()
    stopping(config, out, 3, then=lambda: during.append(readable()))
    assert during == [{"manifest.json"}]
    public = {
        "manifest.json",
        "games",
        "games.csv",
        "report",
        *(f"leaderboard.{end}" for end in ("json", "csv", "md")),
    }
    assert readable() == public
    as_release_1_left_it()
    assert readable() == public | {"output"}  # the copies in entrants/ are private themselves
    arena("leaderboard", out)
    assert readable() == public
