"""Fixtures for driving the product as its users do."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import textwrap
from importlib import import_module
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml
from hypothesis import settings

from windcity_arena.referee import sandbox_obstacle

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Tests may import `benchmarks`. Putting the checkout on the path for that would hide an installed wheel.
sys.modules["benchmarks"] = module_from_spec(
    spec := spec_from_file_location("benchmarks", Path(__file__).parents[1] / "benchmarks/__init__.py")
)
spec.loader.exec_module(sys.modules["benchmarks"])

SEED = "a-seed-that-is-long-enough"


def pytest_configure(config):
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:  # as in a background job; commands would inherit it
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if "WINDCITY_CACHE" not in os.environ:  # xdist's workers inherit it, and so share their builds
        cache = os.environ["WINDCITY_CACHE"] = tempfile.mkdtemp(prefix="windcity-cache-")
        config.add_cleanup(lambda: shutil.rmtree(cache, ignore_errors=True))
    config.addinivalue_line("markers", "sandbox: needs Landlock and seccomp")
    config.addinivalue_line("markers", "needs(*names): programs on PATH, or `module:NAME` for a library")
    config.addinivalue_line("markers", "slow: takes many seconds; `make test-slow` runs it")
    config.addinivalue_line("markers", "extended: needs large downloads; `make test-extended` runs it")


def is_present(name):
    if name.startswith("module:"):
        return find_spec(name.removeprefix("module:")) is not None
    return shutil.which(name, path=os.pathsep.join([os.environ["PATH"], "/usr/sbin"])) is not None


def pytest_runtest_setup(item):
    """A test may skip for want of a tool on a newcomer's machine, but not in CI."""
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    if item.get_closest_marker("sandbox") and (obstacle := sandbox_obstacle()):
        give_up(f"there is no sandbox here: {obstacle}")
    for name in (name for marker in item.iter_markers("needs") for name in marker.args):
        if not is_present(name):
            give_up(f"{name} is not installed")


class Arena:
    """A working folder, with the `windcity` command run in it as a real process."""

    def __init__(self, folder):
        self.folder = Path(folder)

    def argv(self, *arguments):
        return [sys.executable, "-m", "windcity_arena", *map(str, arguments)]

    def __call__(self, *arguments, status=0, **keywords):
        """Runs the command, and checks its exit status (unless that is None). `.text` has both streams."""
        done = subprocess.run(
            self.argv(*arguments), cwd=self.folder, capture_output=True, text=True, timeout=600, **keywords
        )
        done.text = done.stdout + done.stderr
        assert status in (None, done.returncode), done.text
        assert 'windcity_arena/cli/__init__.py", line' not in done.stderr, done.stderr
        return done

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text), encoding="utf-8")
        return path

    def bot(self, name, body, top=""):
        """Writes bots/NAME.py, with `body` as the body of its one class."""
        body = textwrap.indent(textwrap.dedent(body), "    ")
        return self.write(
            f"bots/{name}.py",
            f"from windcity_arena import Bot\n{textwrap.dedent(top)}\n\nclass Entry(Bot):\n{body}\n",
        )

    def config(self, bots, file="cup.yaml", **keys):
        keys = {"bots": bots, "seed": SEED, "deals": 1, "report": False} | keys
        return self.write(
            file, yaml.safe_dump({key: value for key, value in keys.items() if value is not None})
        )

    def standings(self, out):
        return json.loads((self.folder / out / "leaderboard.json").read_text())["standings"]

    def fixed_bytes(self, out):
        """The files that are promised to be the same in every run, by name."""
        out = self.folder / out
        files = [*out.glob("games/**/*.jsonl*"), *out.glob("leaderboard.*"), out / "games.csv"]
        return {path.relative_to(out).as_posix(): path.read_bytes() for path in files}


@pytest.fixture
def arena(tmp_path):
    return Arena(tmp_path)


@pytest.fixture(scope="session")
def new_arena(tmp_path_factory):
    """For fixtures of a wider scope."""
    return lambda: Arena(tmp_path_factory.mktemp("arena"))


@pytest.fixture(scope="session")
def simulation():
    """The benchmarks' simulated tournaments, and their measure of coverage."""
    modules = "benchmarks.made_up.tournaments", "benchmarks.ranking.coverage"
    return SimpleNamespace(**vars(import_module(modules[0])) | vars(import_module(modules[1])))


@pytest.fixture
def stopping():
    """Runs a tournament in this process, and interrupts it once it has so many games, or calls `then`."""
    from windcity_arena import run_tournament
    from windcity_arena.tournament import Spectator

    def interrupt():
        raise KeyboardInterrupt

    def run(config, out, games, then=interrupt):
        class Counter(Spectator):
            done = 0

            def game_done(self, played):
                self.done += 1
                if self.done == games:
                    then()

        if then is not interrupt:
            return run_tournament(config, out, workers=1, spectator=Counter())
        with pytest.raises(KeyboardInterrupt):
            run_tournament(config, out, workers=1, spectator=Counter())

    return run
