"""Finding bots: files, folders, packages and bare names."""

import json
import os
import shutil

import pytest

from windcity_arena.tournament import make_plan, read_config

TWO = """
    from windcity_arena import Bot, hookimpl

    class Left(Bot):
        '''Goes left.'''

    class Right(Bot):
        pass

    @hookimpl
    def windcity_bots():
        return {"left": Left, "right": Right}
"""


def names(arena, *bots, file="cup.yaml"):
    arena("run", arena.config(list(bots), file, table_size=2), "--out", "out", "--workers", 1)
    return {row["bot"]: row["forfeits"] for row in arena.standings("out")}


def test_a_folder_of_bots_enters_them_all_and_a_broken_one_forfeits(arena):
    arena.write("bots/pair.py", TWO)
    arena.write("bots/helpers.py", "SHARED = 1")
    arena.write("bots/nested/bot.py", "from .brain import Clever")
    arena.write("bots/nested/brain.py", "from windcity_arena import Bot\nclass Clever(Bot): pass")
    arena.bot("broken", "pass", "import no_such_library")
    arena.bot("_draft", "pass")
    assert names(arena, "../bots", file="configs/cup.yaml") == {
        "left": 0,
        "right": 0,
        "nested": 0,
        "broken": 6,
    }


def test_a_bare_name_is_a_file_in_bots_or_a_name_that_one_offers(arena):
    arena.write("bots/pair.py", TWO)
    arena.bot("json", "pass", "import json; json.dumps(1)")
    bots = ["Right", "json", {"name": "port", "bot": "../bots/pair.py:left"}]
    assert names(arena, *bots, file="configs/cup.yaml") == {"right": 0, "json": 0, "port": 0}


@pytest.mark.parametrize("isolation", ["auto", "none"])
def test_two_plugins_each_have_their_own_utils(arena, isolation):
    for name in ("east", "west"):
        arena.write(f"bots/{name}/utils.py", f"NAME = {name!r}")
        arena.write(
            f"bots/{name}/bot.py",
            f"""
            import utils
            from windcity_arena import Bot

            class Mine(Bot):
                def place(self, view, options):
                    import utils as late
                    print({name!r}, "has", utils.NAME, late.NAME)
                    return options[0]
            """,
        )
    printed = arena("play", "east", "west", "--isolation", isolation).stderr
    assert set(printed.splitlines()) == {"east has east east", "west has west west"}


@pytest.mark.sandbox
def test_a_plugin_is_confined_even_when_it_is_only_listed(arena):
    arena.bot("sly", "pass", f"open({str(arena.folder / 'mark')!r}, 'w')")
    arena.write("bots/pair.py", TWO)
    listed = {bot["name"]: bot for bot in json.loads(arena("bots", "--json").stdout)}
    assert {"random", "greedy", "search", "left", "right", "sly"} <= set(listed)
    assert listed["left"]["summary"] == "Goes left."
    assert "PermissionError" in listed["sly"]["error"]
    assert not (arena.folder / "mark").exists()


@pytest.mark.slow
def test_an_installed_plugin_plays_and_reproduce_names_another_version(arena):
    arena.write("lib/pair_bots.py", TWO)
    arena.write("lib/private.txt", "beside the package, but not of it")
    arena.write("lib/pair_bots-1.0.dist-info/entry_points.txt", "[windcity.bots]\npair = pair_bots")
    metadata = arena.write("lib/pair_bots-1.0.dist-info/METADATA", "Name: pair-bots\nVersion: 1.0")
    env = os.environ | {
        "PYTHONPATH": os.pathsep.join([str(arena.folder / "lib"), os.environ.get("PYTHONPATH", "")])
    }
    arena("run", arena.config(["left", "right"]), "--out", "out", env=env)
    assert [row["forfeits"] for row in arena.standings("out")] == [0, 0]
    metadata.write_text("Name: pair-bots\nVersion: 2.0")
    assert (
        "played as version 1.0, but version 2.0" in arena("reproduce", "out", "--no-sandbox", env=env).stderr
    )
    assert "Install that package" in arena("reproduce", "out", "--no-sandbox", status=2).stderr


def test_an_entry_cannot_hold_a_link_or_the_config(arena):
    arena.write("bots/one/bot.py", "from windcity_arena import Bot\nclass One(Bot): pass")
    assert (
        "could read it" in arena("run", arena.config([".", "random"], "bots/one/cup.yaml"), status=2).stderr
    )
    (arena.folder / "bots/one/data").symlink_to(arena.write("secret.txt", "hush"))
    assert "cannot hold links" in arena("run", arena.config(["one", "random"]), status=2).stderr


def test_what_will_not_play_is_named_before_the_games(arena):
    arena.write("bots/wrapped/src/bot.py", TWO)
    arena.write("bots/packed.zip", "")
    arena.bot("needy", "def __init__(self, depth): pass")
    warnings = arena("run", arena.config(["./bots", "random"])).stderr
    assert "wrapped is left out" in warnings
    assert "packed.zip is left out" in warnings
    assert "it needs the option 'depth'" in warnings


@pytest.mark.parametrize("program", [".build/run", "../run"])
def test_a_commands_program_must_be_part_of_its_entry(arena, program):
    arena.write("bots/far/bot.yaml", f"command: [{program}]")
    arena.write(f"bots/far/{program}", "")
    assert "no part of the entry" in arena("run", arena.config(["far", "random"]), status=2).stderr
    assert not (arena.folder / "results").exists()


def test_a_program_without_its_run_bit_is_started(arena):
    arena.write("bots/plain/bot.yaml", "command: [./echo, hello]")
    shutil.copyfile(os.path.realpath("/bin/echo"), arena.folder / "bots/plain/echo")
    assert "hello" in arena("play", "plain", "random").stderr  # it ran, and printed its argument


def test_a_folder_whose_name_is_not_utf_8_can_hold_an_arena(arena):
    arena.folder /= os.fsdecode(b"caf\xe9")
    arena.bot("mine", "pass")
    assert names(arena, "mine", "random") == {"mine": 0, "random": 0}


def test_a_project_that_was_never_entered_does_not_join_a_folders_field(arena):
    arena.bot("mine", "pass")
    arena.write("bots/trainer/go.mod", "module trainer\n")
    arena.write("bots/trainer/main.go", "package main\nfunc main() {}\n")
    warnings = []
    plan = make_plan(read_config(arena.config(["./bots", "random"])), None, warnings.append)
    assert plan.draft.bots == ("mine", "random")
    assert "trainer is left out. Enter it with" in warnings[0]
