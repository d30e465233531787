import os
import sys

import pluggy
import pytest

from windcity_arena import hookimpl
from windcity_arena.base import InputError
from windcity_arena.report import reporters
from windcity_arena.report.reporters import ReportOptions, find_reporters, publish
from windcity_arena.sdk import ORGANISER_GROUP, PROJECT, OrganiserHooks

PLUGIN = """
from windcity_arena import hookimpl

@hookimpl
def windcity_reporters(options):
    raise KeyError("no such option")
"""


@pytest.fixture
def with_plugin(monkeypatch):
    def install(hook):
        manager = pluggy.PluginManager(PROJECT)
        manager.add_hookspecs(OrganiserHooks)
        manager.register(reporters)
        manager.register(type("Plugin", (), {"windcity_reporters": staticmethod(hookimpl(hook))}), "podium")
        monkeypatch.setattr(reporters, "organiser_plugins", lambda _: manager)

    return install


def test_a_hook_that_raises_is_named_before_any_game_is_played(arena):
    arena.write("lib/podium.py", PLUGIN)
    arena.write("lib/podium-1.dist-info/METADATA", "Name: podium\nVersion: 1\n")
    arena.write("lib/podium-1.dist-info/entry_points.txt", f"[{ORGANISER_GROUP}]\npodium = podium\n")
    env = os.environ | {"PYTHONPATH": str(arena.folder / "lib")}
    done = arena("run", arena.config(["greedy", "random"]), "--out", "out", env=env, status=2)
    assert "hook of the plugin podium failed: KeyError('no such option')" in done.stderr
    assert "Traceback" not in done.stderr
    assert not (arena.folder / "out").exists()


@pytest.mark.parametrize("hook", [lambda: ["site"], lambda: {"site": 3}, lambda options: sys.exit(0)])
def test_a_hook_that_offers_no_reporters_is_refused(with_plugin, hook):
    with_plugin(hook)
    with pytest.raises(InputError, match=r"plugin podium .* Mend or uninstall it"):
        find_reporters(ReportOptions())


def test_a_plugins_reporter_comes_last_and_cannot_end_the_run(with_plugin):
    with_plugin(lambda: {"podium": lambda results: sys.exit(3)})
    found, warnings = find_reporters(ReportOptions()), []
    assert [name for name, _ in found] == ["tables", "site", "podium"]
    publish(None, found[2:], warnings.append)
    assert "'podium' failed: SystemExit(3)" in warnings[0]
