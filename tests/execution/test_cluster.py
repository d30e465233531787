"""`run --cluster`, against real `dask scheduler` and `dask worker` processes on this machine."""

import contextlib
import json
import os
import platform
import re
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from windcity_arena import ArenaError, InputError, load_ruleset
from windcity_arena.base import Entrant, hash_entry
from windcity_arena.entries import BUILTIN
from windcity_arena.execution.cluster import ClusterExecutor, file_transfer
from windcity_arena.lab import compare_bots
from windcity_arena.referee import Job

distributed = pytest.importorskip("distributed")
pytestmark = [pytest.mark.sandbox, pytest.mark.slow]

SEED = "the-seed-that-stays-at-home"
RANDOM = replace(BUILTIN, name="random", bot="random")
MARK = "a line that only this entry holds"
NOSY = f"""
import pathlib  # {MARK}
here = pathlib.Path(__file__)
print("lives at", here)
try:
    print("sees", list(here.parents[1].iterdir()))
except PermissionError:
    print("sees nothing")
"""


def until(condition):
    deadline = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def alive(processes):
    def runs(process):
        with contextlib.suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    return [process for process in processes if runs(process)]


class Process:
    """A command in a folder, with what it prints in a file there."""

    def __init__(self, argv, folder, env):
        self.folder, self._log = folder, folder / f"{time.monotonic_ns()}.log"
        with open(self._log, "w") as log:
            env = os.environ | {"COLUMNS": "1000"} | env
            self.popen = subprocess.Popen(argv, cwd=folder, env=env, stdout=log, stderr=log)

    @property
    def text(self):
        return self._log.read_text()

    def says(self, pattern):
        def said():
            ended = self.popen.poll() is not None
            match = re.search(pattern, self.text)
            assert match or not ended, self.text
            return match

        return until(said)

    def ends(self, status):
        assert self.popen.wait(120) == status, self.text
        assert not re.search(r"Traceback| - distributed|Warning: .*coroutine", self.text), self.text
        return self.text

    def family(self):
        return psutil.Process(self.popen.pid).children(recursive=True)

    def sessions(self):
        return list(self.folder.glob("**/windcity-*"))

    def kill(self):
        self.popen.kill()
        self.popen.wait()


class Cluster:
    """A scheduler that lacks the arena, and workers that each have a folder of their own."""

    def __init__(self, arena, protocol="tcp", env=None):
        self._arena, self._env, self._processes = arena, env or {}, []
        self.scheduler = self._dask(
            "scheduler",
            ["scheduler", "--protocol", protocol, "--port", "0"],
            self.with_arena("raise ModuleNotFoundError('no arena here')"),
        )
        self.address = self.scheduler.says(r"Scheduler at: +(\S+)\n")[1]

    def with_arena(self, source):
        package = self._arena.write(f"stand-in-{len(self._processes)}/windcity_arena/__init__.py", source)
        return {"PYTHONPATH": str(package.parents[1])}

    def _dask(self, name, arguments, env):
        folder = self._arena.folder / name
        folder.mkdir(exist_ok=True)
        private = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        argv = [sys.executable, "-m", "dask", *arguments, *private]
        return self._start(argv, folder, {"DASK_TEMPORARY_DIRECTORY": str(folder)} | env)

    def _start(self, argv, folder, env):
        self._processes.append(Process(argv, folder, self._env | env))
        return self._processes[-1]

    def worker(self, name, *flags, threads=1, **env):
        arguments = ["worker", self.address, "--name", name, "--nthreads", str(threads), "--no-nanny"]
        return self._dask(name, [*arguments, *flags], env)

    def joined(self, *workers):
        for worker in workers:
            worker.says("Registered to")
        return workers

    def run(self, arena, out, address=None, **env):
        argv = arena.argv("run", "cup.yaml", "--out", out, "--cluster", address or self.address)
        return self._start(argv, arena.folder, env)

    def close(self):
        for process in reversed(self._processes):
            process.kill()


@pytest.fixture
def cluster(new_arena):
    with closing(Cluster(new_arena())) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def steady(new_arena):
    """A cluster that no test harms."""
    with closing(Cluster(new_arena())) as cluster:
        cluster.workers = cluster.joined(cluster.worker("north", threads=2), cluster.worker("south"))
        yield cluster


@pytest.fixture(scope="module")
def cup(new_arena):
    """A Swiss with a file, a folder and a bot that is slow enough to be interrupted, played in `local`."""
    arena = new_arena()
    arena.bot("nosy", "pass", top=NOSY)
    arena.bot("dozy", "pass", top="import time; time.sleep(0.05)")
    shutil.copytree(Path(__file__).parents[2] / "bots/surveyor", arena.folder / "bots/surveyor")
    bots = ["random", "nosy", "dozy", "surveyor"]
    arena.config(bots, format="swiss", rounds=2, table_size=2, deals=10, seed=SEED, isolation="sandbox")
    arena("run", "cup.yaml", "--out", "local")
    assert logs(arena, "local") == 80
    return arena


def logs(arena, out):
    return len(list((arena.folder / out).glob("games/**/*.jsonl*")))


def printed(arena, out):
    return "".join(path.read_text() for path in (arena.folder / out).glob("output/**/*") if path.is_file())


@contextlib.contextmanager
def wiretap(address):
    """Gives an address that leads to the scheduler, and all that is sent to it."""
    sent = []

    def pump(source, sink, copy):
        with contextlib.suppress(OSError), source:
            while data := source.recv(2**16):
                copy += data
                sink.sendall(data)
            sink.shutdown(socket.SHUT_RDWR)

    def serve():
        with contextlib.suppress(OSError):
            while True:
                near = listener.accept()[0]
                far = socket.create_connection(("127.0.0.1", int(address.rpartition(":")[2])))
                sent.append(bytearray())
                for ends in ((near, far, sent[-1]), (far, near, bytearray())):
                    threading.Thread(target=pump, args=ends, daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        yield f"127.0.0.1:{listener.getsockname()[1]}", sent


def test_a_cluster_gives_a_local_runs_bytes_and_gets_each_entry_once_but_never_the_seed(steady, cup):
    with wiretap(steady.address) as (address, sent):
        steady.run(cup, "tapped", address).ends(0)
    assert cup.fixed_bytes("tapped") == cup.fixed_bytes("local")

    wire, output = b"".join(sent), printed(cup, "tapped")
    homes = set(re.findall(r"lives at (\S+)", output))
    assert 1 <= len(homes) <= wire.count(MARK.encode()) <= 2
    assert all(any(home.startswith(str(worker.folder)) for worker in steady.workers) for home in homes)
    assert set(re.findall(r"sees .*", output)) == {"sees nothing"}
    assert SEED.encode() not in wire
    # Of our paths only the results folder is sent, which a worker on this machine hides from its bots.
    assert str(cup.folder).encode() not in wire.replace(str(cup.folder / "tapped").encode(), b"")
    assert b"tapped/" not in wire
    for worker in steady.workers:
        assert worker.sessions() == []
        assert alive(worker.family()) == []


def test_limits_hold_and_commands_run_on_a_worker(steady, arena):
    arena.bot("spinner", "pass", top="while True: pass")
    arena.write("bots/quitter/bot.yaml", "command: [./quit.sh]")
    arena.write("bots/quitter/quit.sh", "not a program")
    arena.config(["random", "spinner", "quitter"], table_size=3, limits={"startup": 0.2})
    arena("run", "cup.yaml", "--out", "local")
    steady.run(arena, "far").ends(0)
    assert arena.fixed_bytes("far") == arena.fixed_bytes("local")
    assert "timeout" in (arena.folder / "far/games.csv").read_text()
    assert "Exec format error" in printed(arena, "far")


@pytest.mark.needs("cc")
def test_a_worker_builds_an_entry_from_source_and_a_failed_build_forfeits(steady, arena):
    reply = 'for (int c; (c = getchar()) != EOF;) if (c == 10) puts("{\\"ready\\": true}"), fflush(stdout);'
    arena.write("bots/mute.c", f'#include <stdio.h>\nint main(void) {{ fputs("built", stderr); {reply} }}')
    arena.write("bots/typo.c", "int main(void) { return undeclared; }")
    arena.config(["random", "bots/mute.c", "bots/typo.c"], table_size=3)
    steady.run(arena, "far").ends(0)
    assert "built" in printed(arena, "far")
    assert "undeclared" in printed(arena, "far")
    assert "compiler cc" in json.loads((arena.folder / "far/manifest.json").read_text())["environment"]


def test_a_comparison_on_a_cluster_equals_a_local_one(steady):
    settings = {"games": 8, "corrected": False, "seed": SEED, "workers": 1}
    far = compare_bots("greedy", "random", cluster=steady.address, **settings)
    assert far == compare_bots("greedy", "random", **settings)


def test_short_games_travel_in_batches_and_jobs_are_read_only_a_little_ahead(steady):
    read, done, ahead = [], set(), 0

    def jobs():
        for number in range(700):
            read.append(number)
            yield number, Job((RANDOM, RANDOM), str(number), load_ruleset())

    with (
        wiretap(steady.address) as (address, sent),
        closing(ClusterExecutor(address, "sandbox", [RANDOM], pytest.fail)) as executor,
    ):
        for number, outcome in executor.play(jobs()):
            assert json.loads(outcome.log.splitlines()[0])["seed"] == str(number)
            done.add(number)
            ahead = max(ahead, len(read) - len(done))
    assert len(done) == 700
    assert ahead <= 3 * 3 * 64
    assert len(set(re.findall(rb"play_games-\w{32}", b"".join(sent)))) < 700


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_organiser_who_stops_leaves_nothing_on_the_workers(steady, arena, ending):
    arena.bot("sleeper", "def __init__(self):\n    import time; time.sleep(1000)")
    arena.config(["random", "sleeper"], deals=5, limits={"idle": 600})
    run = steady.run(arena, "far")
    until(lambda: all(list(worker.folder.glob("**/sleeper.py")) for worker in steady.workers))
    run.popen.send_signal(ending)
    run.ends(130 if ending == signal.SIGINT else -ending)
    until(lambda: not any(worker.sessions() or alive(worker.family()) for worker in steady.workers))


@pytest.mark.parametrize(
    ("bot", "reason"),
    [
        (Entrant("far", "installed", "far_away", version="2.0"), "lacks the installed bot far"),
        (Entrant("old", "installed", BUILTIN.source, version="0.1"), "of the installed bot old. Install 0.1"),
        (Entrant("odd", "command", "/nowhere", command=("no-such-tool",)), "'no-such-tool', which odd needs"),
        (
            Entrant("new", "command", "/nowhere", command=("./a",), build=(("no-such-cc",),), toolchain=""),
            "lacks the compiler 'no-such-cc', which new needs",
        ),
    ],
)
def test_workers_without_what_a_bot_needs_are_refused_by_name(steady, bot, reason):
    warnings = []
    with pytest.raises(InputError, match=r"Every worker .* is refused: north .*, south"):
        ClusterExecutor(steady.address, "sandbox", [RANDOM, bot], warnings.append)
    assert sorted(warning.split()[2] for warning in warnings) == ["north", "south"]
    assert all(reason in warning for warning in warnings)


def test_a_library_that_only_the_organiser_has_is_not_a_bots_fault(steady, arena):
    library = arena.write("site-packages/rare_library.py", "")
    arena.bot("learned", "pass", top="__import__('rare_' + 'library')")
    arena.config(["random", "learned"])
    text = steady.run(arena, "far", PYTHONPATH=str(library.parent)).ends(1)
    assert "lacks the library rare_library, which learned needs" in text
    assert logs(arena, "far") == 0


def test_a_worker_with_another_version_of_a_library_is_refused_before_any_game(steady, arena):
    arena.write("site-packages/psutil-0.1.dist-info/METADATA", "Name: psutil\nVersion: 0.1\n")
    arena.bot("learned", "def unused(self):\n    import psutil")
    arena.config(["random", "learned"])
    text = steady.run(arena, "far", PYTHONPATH=str(arena.folder / "site-packages")).ends(2)
    assert f"its library psutil is {psutil.__version__}, and the organiser's is 0.1, so learned" in text
    assert not (arena.folder / "far").exists()


def test_a_bot_that_joins_later_is_checked_for_the_workers_python(steady, arena, monkeypatch):
    monkeypatch.setattr(platform, "python_version", lambda: "3.99.0")
    late, warnings = file_entrant(arena.bot("late", "pass")), []
    with closing(ClusterExecutor(steady.address, "sandbox", [RANDOM], warnings.append)) as executor:
        assert len(list(executor.play([(1, Job((RANDOM, RANDOM), "seed", load_ruleset()))]))) == 1
        with pytest.raises(ArenaError, match="Every worker"):
            next(executor.play([(2, Job((late, RANDOM), "seed", load_ruleset()))]))
    assert "the organiser's is 3.99.0, so late might play differently" in warnings[0]


def file_entrant(path):
    return Entrant(path.stem, "file", str(path), path.stem, sha256=hash_entry(path))


def test_an_executor_that_was_stopped_early_plays_only_the_next_jobs_with_new_entrants(steady, arena):
    def jobs(bot, games):
        return ((n, Job((bot, RANDOM), f"{bot.name}{n}", load_ruleset())) for n in range(games))

    with closing(ClusterExecutor(steady.address, "sandbox", [RANDOM], pytest.fail)) as executor:
        next(executor.play(jobs(RANDOM, 100)))
        games = list(executor.play(jobs(file_entrant(arena.bot("late", "pass")), 6)))
    seeds = sorted((key, json.loads(game.log.splitlines()[0])["seed"]) for key, game in games)
    assert seeds == [(n, f"late{n}") for n in range(6)]
    assert not any(seat.fault for _, game in games for seat in game.seats)


def test_a_scheduler_of_another_dask_version_is_named(steady, monkeypatch):
    theirs, warnings = distributed.__version__, []
    monkeypatch.setattr(distributed, "__version__", "2020.1.0")
    ClusterExecutor(steady.address, "sandbox", [RANDOM], warnings.append).close()
    assert f"has Dask {theirs}, and this machine has 2020.1.0" in warnings[0]


def test_files_that_arrive_with_another_hash_are_not_played(steady, arena):
    bot = Entrant("swapped", "file", str(arena.bot("swapped", "pass")), sha256="0" * 64)
    warnings = []
    with (
        closing(ClusterExecutor(steady.address, "sandbox", [bot], warnings.append)) as executor,
        pytest.raises(ArenaError, match="Every worker"),
    ):
        next(executor.play([(1, Job((bot, RANDOM), "seed", load_ruleset()))]))
    assert "swapped.py arrived with another hash" in warnings[0]


def test_a_large_entry_travels_in_chunks(arena, monkeypatch):
    monkeypatch.setattr(file_transfer, "CHUNK_BYTES", 10)
    files = {"a": "x" * 10, "b": "", "deep/c": "0123456789abcdefghijklmno"}
    for name, text in files.items():
        arena.write(f"big/{name}", text)
    bot = Entrant("big", "folder", str(arena.folder / "big"), sha256=hash_entry(arena.folder / "big"))
    packed = list(file_transfer.split_entry(bot))
    assert [sum(len(data) for _, data in chunk.pieces) for chunk in packed] == [10, 10, 10, 5]
    for chunk in packed:
        file_transfer.write_chunk(chunk, arena.folder)
    assert {
        name: (arena.folder / file_transfer.worker_path(bot) / name).read_text() for name in files
    } == files


def test_workers_may_come_late_be_unfit_and_be_killed_again_and_again(cluster, cup):
    run = cluster.run(cup, "stormy")
    run.says("no workers, so the run waits")
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = str(spare.getsockname()[1])
    for life in range(4):  # more than Dask itself lets a task survive
        before = logs(cup, "stormy")
        mortal = cluster.worker("mortal", "--worker-port", port)
        until(lambda before=before: logs(cup, "stormy") > before)
        family = mortal.family()
        assert family
        mortal.kill()
        until(lambda family=family: not alive(family))
        until(lambda life=life: len(re.findall(r"worker mortal \S+ has gone", run.text)) > life)

    unfit = [
        cluster.worker("older", **cluster.with_arena("__version__ = '0.9'")),
        cluster.worker("bare", **cluster.with_arena("raise ModuleNotFoundError('no arena here')")),
        cluster.worker("open", WINDCITY_LAUNCH="fresh"),
    ]
    run.says(r"older \S+ is refused: it has version '0.9' of the arena")
    run.says(r"bare \S+ is refused: it lacks the arena")
    run.says(r"open \S+ is refused: .* it has no sandbox")
    assert not any(worker.sessions() for worker in unfit)

    last = cluster.worker("mortal")
    run.ends(0)
    assert cup.fixed_bytes("stormy") == cup.fixed_bytes("local")
    assert {Path(home).relative_to(last.folder.parent).parts[0] for home in homes(cup)} == {"mortal"}
    assert last.sessions() == []


def homes(cup):
    return re.findall(r"lives at (\S+)", printed(cup, "stormy"))


def test_losing_the_scheduler_leaves_a_folder_that_resumes_locally(cluster, cup):
    worker = cluster.worker("orphan")
    run = cluster.run(cup, "cut")
    until(lambda: logs(cup, "cut"))
    family = worker.family()
    cluster.scheduler.kill()
    assert f"scheduler at {cluster.address} is lost. No game is lost" in run.ends(1)
    assert 0 < logs(cup, "cut") < 80
    until(lambda: not alive(family) and not worker.sessions())
    assert "Resuming" in cup("run", "cup.yaml", "--out", "cut").text
    assert cup.fixed_bytes("cut") == cup.fixed_bytes("local")


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make certificates")
def test_tls_is_set_up_through_dasks_configuration(cup, arena):
    def certificate(name):
        subprocess.run(
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 "
            f"-subj /CN=windcity -keyout {name}.key -out {name}.pem".split(),
            cwd=arena.folder,
            check=True,
            capture_output=True,
        )
        return {"cert": str(arena.folder / f"{name}.pem"), "key": str(arena.folder / f"{name}.key")}

    def config(name, own):
        tls = {"ca-file": ours["cert"], "scheduler": own, "worker": own, "client": own}
        settings = {"distributed": {"comm": {"require-encryption": True, "tls": tls}}}
        return {"DASK_CONFIG": str(arena.write(f"{name}.yaml", json.dumps(settings)))}

    ours, theirs = certificate("ours"), certificate("theirs")
    with closing(Cluster(arena, "tls", config("dask", ours))) as cluster:
        cluster.worker("private", threads=4)
        stranger = cluster.run(cup, "stranger", **config("stranger", theirs))
        cluster.run(cup, "private").ends(0)
        assert "cannot connect to a Dask scheduler at tls://" in stranger.ends(2)
    assert cup.fixed_bytes("private") == cup.fixed_bytes("local")


@pytest.mark.parametrize("address", ["", "127.0.0.1", "http://127.0.0.1:1", "127.0.0.1:99999", "a b:1"])
def test_what_is_no_address_is_refused(address):
    with pytest.raises(InputError, match="is not a scheduler's address"):
        ClusterExecutor(address, "sandbox", [], pytest.fail)


def test_an_address_without_a_scheduler_gives_one_line_and_no_folder(arena):
    arena.config(["random", "greedy"])
    with socket.socket() as closed, socket.create_server(("127.0.0.1", 0)) as silent:
        closed.bind(("127.0.0.1", 0))
        addresses = [f"127.0.0.1:{each.getsockname()[1]}" for each in (closed, silent)]
        runs = [Process(arena.argv("run", "cup.yaml", "--cluster", at), arena.folder, {}) for at in addresses]
        for address, run in zip(addresses, runs, strict=True):
            [line] = run.ends(2).splitlines()
            assert f"cannot connect to a Dask scheduler at {address}" in line
    assert not (arena.folder / "results").exists()


def test_without_dask_the_error_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=re.escape('pip install ".[cluster]"')):
        ClusterExecutor("127.0.0.1:1", "sandbox", [], pytest.fail)


def test_isolation_none_is_refused():
    with pytest.raises(InputError, match="Isolation `none`"):
        ClusterExecutor("127.0.0.1:1", "none", [], pytest.fail)
