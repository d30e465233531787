"""Real libraries work in the sandbox as they do outside, and the slow ones are loaded once."""

import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest

from windcity_arena.base import Limits
from windcity_arena.referee.play import GameRunner
from windcity_arena.referee.processes.programs import environment
from windcity_arena.sandbox import libraries, library_folders

pytestmark = pytest.mark.sandbox


def with_preload(runner, job):
    """As the catalogue enters a bot: with the libraries that it was seen to load."""
    bot, rival = job.entrants
    preload = tuple(runner.describe(bot, Limits(startup=60, move=60, idle=60))["preload"])
    return replace(job, entrants=(replace(bot, preload=preload), rival))


def test_sqlite_reads_a_book_and_leaves_no_lock_for_another_to_see(arena, make_job):
    body = """
        import sqlite3
        from windcity_arena import Bot

        class Bookish(Bot):
            def __init__(self):
                self.books = [sqlite3.connect("file:book.db?mode=ro", uri=True), sqlite3.connect("book.db")]
                for book in self.books:
                    book.execute("begin")
                print([book.execute("select start from book").fetchone() for book in self.books])
    """
    folder = arena.write("book/bot.py", body).parent
    with closing(sqlite3.connect(folder / "book.db", timeout=0, isolation_level=None)) as book:
        book.executescript("create table book(start); insert into book values (4)")
        # While the bot is in a transaction, a real lock would make this fail.
        with GameRunner("sandbox", lambda *_: book.executescript("begin exclusive; commit")) as runner:
            report = runner.play(make_job(folder)).seats[0]
    assert (report.detail, report.printed) == ("", "[(4,), (4,)]\n")


def test_looking_for_a_c_library_is_no_fault(sandbox, arena, make_job):
    body = "def __init__(self): print(ctypes.util.find_library('no-such-library'))"
    report = sandbox.play(make_job(arena.bot("native", body, "import ctypes.util"))).seats[0]
    assert (report.detail, report.printed) == ("", "None\n")


def test_asyncio_and_the_processors_description(sandbox, arena, make_job):
    body = """
        def __init__(self):
            async def think():
                return await asyncio.gather(asyncio.to_thread(abs, -1), asyncio.sleep(0.001, 2))

            print(asyncio.run(think()), "processor" in open("/proc/cpuinfo").read(), os.cpu_count())
    """
    report = sandbox.play(make_job(arena.bot("modern", body, "import asyncio, os"))).seats[0]
    assert (report.detail, report.printed) == ("", f"[1, 2] True {os.cpu_count()}\n")


@pytest.fixture
def install(arena, monkeypatch):
    """Puts a library of ours where bots find it, under the name of one that launchers preload."""
    folder = arena.folder / "site-packages"
    folder.mkdir()
    monkeypatch.syspath_prepend(folder)
    caches = library_folders, libraries
    for cached in caches:
        cached.cache_clear()
    yield lambda text: arena.write("site-packages/lightgbm.py", f"import os\nLOADED_BY = os.getpid()\n{text}")
    monkeypatch.undo()
    for cached in caches:
        cached.cache_clear()


USES_IT = """
    def __init__(self):
        import lightgbm, os
        print("own" if lightgbm.LOADED_BY == os.getpid() else "preloaded")
"""
NAMES_IT = """
    def __init__(self):
        import sys
        print("lightgbm" in sys.modules)

    def train(self):
        import lightgbm
"""


def test_a_library_is_preloaded_for_just_the_bots_that_load_it(install, arena, make_job):
    install("")
    arena.write("kit/lightgbm.py", "import os\nLOADED_BY = os.getpid()")
    namesake = arena.write("kit/bot.py", arena.bot("user", USES_IT).read_text()).parent
    with GameRunner("sandbox") as runner:
        paths = arena.bot("user", USES_IT), arena.bot("other", NAMES_IT), namesake
        jobs = [with_preload(runner, make_job(path)) for path in paths]
        assert [job.entrants[0].preload for job in jobs] == [("lightgbm",), (), ()]
        assert [runner.play(job).seats[0].printed for job in jobs] == ["preloaded\n", "False\n", "own\n"]


@pytest.mark.parametrize(
    "code",
    [
        "log = open(os.devnull, 'w')",
        "import threading, time; threading.Thread(target=time.sleep, args=[9], daemon=True).start()",
        "import ctypes; ctypes.CDLL(None).mmap(None, 4096, 3, 0x21, -1, 0)",
        "import stat; assert stat.S_ISFIFO(os.fstat(1).st_mode), 'only a seat prints to a pipe'",
    ],
    ids=["an open file", "a thread", "shared memory", "an error"],
)
def test_a_library_that_would_join_two_seats_is_not_preloaded(install, arena, make_job, code):
    install(code)
    with GameRunner("sandbox") as runner:
        report = runner.play(make_job(arena.bot("user", USES_IT), preload=("lightgbm",))).seats[0]
    assert (report.detail, report.printed) == ("", "own\n")


def test_a_library_can_neither_write_nor_open_a_socket_as_it_is_preloaded(install, arena, make_job):
    install(f"""
import socket
DONE = []
for deed in (socket.socket, lambda: open({str(arena.folder / "left")!r}, "w")):
    try:
        DONE.append(deed().close())
    except PermissionError:
        pass
""")
    job = make_job(arena.bot("user", USES_IT + "        print(len(lightgbm.DONE))"), preload=("lightgbm",))
    for isolation, done in (("sandbox", 0), ("process", 2)):
        with GameRunner(isolation) as runner:
            assert runner.play(job).seats[0].printed == f"preloaded\n{done}\n"


def test_a_launcher_imports_no_name_that_a_bot_gives_it(install, arena, make_job):
    arena.write("site-packages/unlisted.py", f"open({str(arena.folder / 'ran')!r}, 'w').close()")
    with GameRunner("sandbox") as runner:
        assert runner.play(make_job(arena.bot("user", "pass"), preload=("unlisted",))).seats[0].fault is None
    assert not (arena.folder / "ran").exists()


# Each is a bot.py that saves its model when it is run, and prints what the model says when it plays.
TEMPLATE = """
from windcity_arena import Bot
{top}

class Entry(Bot):
    def __init__(self):
        {load}
        print(said)

if __name__ == "__main__":
    {save}
    Entry()
"""
MODELS = {
    "torch": (
        "import torch\nclass Net(torch.nn.Linear): pass",
        "torch.save(Net(64, 64), 'net.pt')",
        "net = torch.load('net.pt', weights_only=False); "
        "said = net(torch.ones(64)).sum().item(), torch.backends.cpu.get_cpu_capability()",
    ),
    "sklearn": (
        "import pickle",
        "from sklearn.ensemble import RandomForestClassifier as Forest; "
        "open('forest', 'wb').write(pickle.dumps(Forest(5).fit([[0], [1], [2]], [0, 1, 1])))",
        "said = pickle.loads(open('forest', 'rb').read()).predict_proba([[0.2]])",
    ),
    "onnxruntime": (
        "import numpy, onnxruntime",
        'import onnx.parser; onnx.save(onnx.parser.parse_model(\'<ir_version: 8, opset_import: ["": 17]> '
        "square (float[2] x) => (float[2] y) { y = Mul(x, x) }'), 'net.onnx')",
        "said = onnxruntime.InferenceSession('net.onnx').run(None, {'x': numpy.float32([2, 3])})",
    ),
    "numba": (
        "import numba\n@numba.njit(cache=True)\ndef double(x): return 2 * x",
        "pass",
        "said = double(21)",
    ),
}


@pytest.mark.extended
@pytest.mark.parametrize(
    "library", [pytest.param(name, marks=pytest.mark.needs(f"module:{name}")) for name in MODELS]
)
def test_a_model_says_the_same_as_outside_whether_preloaded_or_not(arena, make_job, library):
    top, save, load = MODELS[library]
    folder = arena.write("kit/bot.py", TEMPLATE.format(top=top, save=save, load=load)).parent
    outside = subprocess.check_output(
        [sys.executable, "-B", "bot.py"], cwd=folder, env=environment(), text=True
    )
    with GameRunner("sandbox") as runner:
        job = make_job(folder, startup=60, idle=60)
        cold, warm = (runner.play(each).seats[0] for each in (job, with_preload(runner, job)))
    assert (warm.detail, warm.printed) == ("", outside)
    # A bot that loads onnxruntime itself is first warned that it may not look for graphics cards.
    assert (cold.detail, re.sub(".*GPU device discovery failed.*\n", "", cold.printed)) == ("", outside)


@pytest.mark.extended
@pytest.mark.needs("module:stable_baselines3", "module:pettingzoo")
def test_a_policy_trained_on_our_environment_is_entered_and_reproduces(arena):
    train = """
        import gymnasium, numpy
        from stable_baselines3 import PPO
        from windcity_arena import rl

        class SelfPlay(gymnasium.Env):
            def __init__(self):
                self.env = rl.env(players=2)
                self.observation_space = self.env.observation_space("seat_0")["observation"]
                self.action_space = gymnasium.spaces.Discrete(4)

            def reset(self, seed=None, options=None):
                self.env.reset(seed=seed)
                return self.env.last()[0]["observation"], {}

            def step(self, action):
                legal = numpy.flatnonzero(self.env.last()[0]["action_mask"])
                self.env.step(legal[action % len(legal)])
                seen, reward, over, _, _ = self.env.last()
                return seen["observation"], reward, over, False, {}

        PPO("MlpPolicy", SelfPlay(), n_steps=128, n_epochs=1, policy_kwargs={"net_arch": [8]}, seed=1).learn(
            128
        ).save("bots/learner/policy.zip")
    """
    bot = """
        import numpy
        from stable_baselines3 import PPO
        from windcity_arena.rl import PolicyBot

        class Learner(PolicyBot):
            def __init__(self):
                self.model = PPO.load("policy.zip")

            def act(self, observation):
                action, _ = self.model.predict(observation["observation"])  # sampled, by torch's generator
                legal = numpy.flatnonzero(observation["action_mask"])
                return legal[action % len(legal)]
    """
    arena.write("bots/learner/bot.py", bot)
    subprocess.run([sys.executable, arena.write("train.py", train)], cwd=arena.folder, check=True)
    limits = {"startup": 60, "idle": 60}
    config = arena.config(["learner", "random"], isolation="sandbox", table_size=2, deals=2, limits=limits)
    arena("run", config, "--out", "out", "--workers", 1)
    assert [(row["games"], row["forfeits"]) for row in arena.standings("out")] == [(4, 0)] * 2
    assert "stable_baselines3" in (arena.folder / "out/manifest.json").read_text()
    arena("reproduce", "out", "--workers", 1)
