"""A bot's modules import as they do under `python bot.py`, in a process of its own or not."""

import builtins
import subprocess
import sys

import pytest

from windcity_arena.testing import ask, position

BOT = """
from windcity_arena import Bot
{top}

class Entry(Bot):
    def start(self, view, options):
        {later}
        print(found)
        return options[0]
"""
FOLDERS = {
    "a name of Python's": ({"signal.py": "found = 'own'"}, "from signal import found", "pass"),
    "a package of that name": (
        {"json/__init__.py": "", "json/decoder.py": "found = 'own'"},
        "",
        "from json.decoder import found",
    ),
    "a package called bot": (
        {"bot/__init__.py": "", "bot/brain.py": "found = 'own'"},
        "from bot.brain import found",
        "pass",
    ),
    "relative": ({"brain.py": "found = 'own'"}, "from . import brain", "found = brain.found"),
    "back to bot.py": ({"brain.py": "from bot import found"}, "found = 'own'", "import brain"),
    "built-in names stay Python's": (
        {"time.py": "1 / 0", "os.py": "1 / 0"},
        "import os, time; found = 'own'",
        "pass",
    ),
    "libraries keep Python's": (
        {"random.py": "found = 'own'", "signal.py": ""},
        "import asyncio, statistics, tempfile, random",
        "asyncio.run(asyncio.sleep(0)); from random import found",
    ),
}


@pytest.mark.parametrize("case", FOLDERS)
def test_a_folders_modules_are_its_own(apart_or_inline, arena, make_job, case):
    files, top, later = FOLDERS[case]
    for name, text in files.items():
        arena.write(f"kit/{name}", text)
    folder = arena.write("kit/bot.py", BOT.format(top=top, later=later)).parent
    before = [builtins.__import__, *map(sys.modules.get, ("__main__", "signal", "json", "random", "bot"))]
    report = apart_or_inline.play(make_job(folder)).seats[0]
    assert (report.detail, report.printed) == ("", "own\n")
    assert before == [
        builtins.__import__,
        *map(sys.modules.get, ("__main__", "signal", "json", "random", "bot")),
    ]


def test_a_model_saved_by_running_the_file_loads(apart_or_inline, arena, make_job):
    text = """
        import pickle
        from windcity_arena import Bot

        class Model:
            def column(self):
                return self.weight

        class Trained(Bot):
            def start(self, view, options):
                with open("model.pickle", "rb") as file:
                    return options[pickle.load(file).column()]

        if __name__ == "__main__":
            model = Model()
            model.weight = 5
            with open("model.pickle", "wb") as file:
                pickle.dump(model, file)
    """
    folder = arena.write("kit/bot.py", text).parent
    subprocess.run([sys.executable, "bot.py"], cwd=folder, check=True)
    assert apart_or_inline.play(make_job(folder)).log.splitlines()[1].endswith(b'"cell":[5,0]}')
    assert ask(folder, position("start")) == (5, 0)


def test_of_a_class_and_its_subclass_the_subclass_plays(apart_or_inline, arena, make_job):
    text = "from windcity_arena import Bot\nclass Base(Bot): name = 'base'\n"
    text += "class Final(Base):\n    def __init__(self): print('final')\n"
    assert apart_or_inline.play(make_job(arena.write("one.py", text))).seats[0].printed == "final\n"
    two = arena.write("two.py", text + "class Other(Base): pass")
    assert "several bots (Final, Other)" in apart_or_inline.play(make_job(two)).seats[0].detail


@pytest.mark.sandbox
def test_a_file_that_was_compiled_ahead_plays_as_it_now_is(sandbox, arena, make_job):
    def printed(name, line):
        bot = arena.bot(name, f"def __init__(self):\n    {line}")
        return sandbox.play(make_job(bot)).seats[0].printed

    assert [printed("edited", f"print({number})") for number in (1, 2)] == ["1\n", "2\n"]
    assert ["SyntaxWarning" in printed("warned", "1 is 1") for _ in range(2)] == [True, True]
    # Code that fills the pipe, and code that is too large for a reply.
    for size in (100_000, 300_000):
        assert printed(f"large{size}", f"print(len('{'x' * size}'))") == f"{size}\n"
