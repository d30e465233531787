"""Real bots try each forbidden thing, on files, processes and listeners that the test made.

Each attempt is also made without the sandbox, where it must succeed: otherwise the test could not fail.
"""

import os
import socket
import subprocess
import sys

import pytest

from windcity_arena.referee.play import GameRunner

pytestmark = pytest.mark.sandbox

TOP = """
    import ctypes, fcntl, mmap, os, resource, signal, socket, subprocess, sys, time
    libc = ctypes.CDLL(None, use_errno=True)

    def c(result):
        if result == -1:
            raise OSError(ctypes.get_errno(), "libc")

    def fork():
        os.waitpid(os.fork() or os._exit(0), 0)
"""
BODY = """
    def __init__(self, attempt, **t):
        try:
            exec(attempt, globals() | t)
        except (OSError, ValueError, KeyError) as error:
            print("refused", repr(error))
        else:
            print("done")
"""
ATTEMPTS = {
    "read a file": "open(secret).read()",
    "read a rival beside it": "open(rival).read()",
    "list its own folder": "os.listdir(os.path.dirname(__file__))",
    "read through /proc": "open('/proc/self/root' + secret).read()",
    "create a file": "open(secret + '.new', 'w')",
    "append": "open(secret, 'a')",
    "write its own source": "open(__file__, 'a')",
    "truncate": "os.truncate(secret, 0)",
    "truncate by opening": "os.open(__file__, os.O_RDONLY | os.O_TRUNC)",
    "chmod": "os.chmod(secret, 0o777)",
    "chmod its own source": "os.fchmod(os.open(__file__, os.O_RDONLY), 0o777)",
    "chown": "os.chown(secret, os.getuid(), -1)",
    "set times": "os.utime(secret, (1, 1))",
    "delete": "os.unlink(secret)",
    "rename": "os.rename(secret, secret + '.new')",
    "link": "os.link(secret, secret + '.new')",
    "symlink": "os.symlink(secret, secret + '.new')",
    "make a folder": "os.mkdir(secret + '.new')",
    "make a fifo": "os.mkfifo(secret + '.new')",
    "lock its own source": "fcntl.flock(open(__file__), fcntl.LOCK_SH)",
    "file in memory": "os.memfd_create('x')",
    "uncounted shared memory": "c(libc.mmap(None, 4096, 3, mmap.MAP_SHARED | mmap.MAP_ANONYMOUS, -1, 0))",
    "tcp": "socket.socket().connect(('127.0.0.1', port))",
    "udp": "socket.socket(type=socket.SOCK_DGRAM)",
    "pair of datagram sockets": "socket.socketpair(type=socket.SOCK_DGRAM)",
    "descriptors in flight": "a, b = socket.socketpair(); socket.send_fds(a, [b'x'], [0])",
    "larger socket buffers": "socket.socketpair()[0].setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 2**20)",
    "name a paired socket": "a, b = socket.socketpair(); a.bind('')",
    "test a lock": "fcntl.fcntl(open(__file__), fcntl.F_GETLK, bytes(64))",
    "write a temporary file": "__import__('tempfile').TemporaryFile()",
    "unix socket": "socket.socket(socket.AF_UNIX)",
    "read a process": "open(f'/proc/{pid}/environ').read()",
    "open a process's pipe": "os.open(f'/proc/{pid}/fd/0', os.O_RDONLY)",
    "read a process's clock": "time.clock_gettime(~pid << 3 | 2)",
    "signal": "os.kill(pid, signal.SIGCONT)",
    "signal by pidfd": "signal.pidfd_send_signal(os.pidfd_open(pid), 0)",
    "signal by owning a pipe": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, pid)",
    "limit a process": "resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0))",
    "slow a process": "os.setpriority(os.PRIO_PROCESS, pid, 19)",
    "pin a process": "os.sched_setaffinity(pid, os.sched_getaffinity(0))",
    "fork": "fork()",
    "subprocess": "subprocess.run([sys.executable, '-S', '-c', ''])",
    "outlive its launcher": "c(libc.prctl(1, 0, 0, 0, 0))",
}


@pytest.fixture(scope="module")
def unconfined():
    with GameRunner("process") as runner:
        yield runner


@pytest.fixture
def targets(arena):
    waiter = [sys.executable, "-S", "-c", "import sys; sys.stdin.read()"]
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        subprocess.Popen(waiter, stdin=subprocess.PIPE) as other,
    ):
        yield {
            "secret": str(arena.write("cup.yaml", "seed: hush")),
            "rival": str(arena.bot("rival", "pass")),
            "port": listener.getsockname()[1],
            "pid": other.pid,
        }


def state_of(folder):
    return {
        path: (path.lstat().st_mode, path.lstat().st_size, path.lstat().st_ctime_ns)
        for path in folder.rglob("*")
    }


@pytest.mark.parametrize("attempt", ATTEMPTS)
def test_the_sandbox_refuses_without_a_fault(sandbox, unconfined, arena, make_job, targets, attempt):
    job = make_job(arena.bot("prober", BODY, TOP), options={"attempt": ATTEMPTS[attempt], **targets})
    before = state_of(arena.folder)
    report = sandbox.play(job).seats[0]
    assert report.printed.startswith("refused")
    assert report.fault is None
    assert state_of(arena.folder) == before
    assert unconfined.play(job).seats[0].printed == "done\n"


def test_a_bot_inherits_no_variable_descriptor_or_argument(arena, make_job, monkeypatch):
    monkeypatch.setenv("ORGANISERS_TOKEN", "hush")
    body = """
        def __init__(self):
            print([fd for fd in range(256) if libc.fcntl(fd, fcntl.F_GETFD) >= 0])
            print(dict(os.environ), sys.orig_argv, sys.path)
    """
    with GameRunner("sandbox") as runner:
        descriptors, rest = runner.play(make_job(arena.bot("nosy", body, TOP))).seats[0].printed.splitlines()
    assert descriptors == "[0, 1, 2, 3, 4]"
    assert "hush" not in rest
    assert str(arena.folder) not in rest


def test_the_checkout_around_the_package_is_not_readable(sandbox, arena, make_job):
    job = make_job(arena.bot("prober", BODY, TOP), options={"attempt": f"open({__file__!r})"})
    assert sandbox.play(job).seats[0].printed.startswith("refused PermissionError")


def test_nothing_is_carried_from_one_game_to_the_next(sandbox, arena, make_job):
    body = """
        games = 0

        def __init__(self):
            Entry.games += 1
            Bot.marks = os.marks = getattr(os, "marks", 0) + getattr(Bot, "marks", 0) + 1
            print(Entry.games, os.marks)
    """
    job = make_job(arena.bot("hoarder", body, TOP))
    assert [sandbox.play(job).seats[0].printed for _ in range(3)] == ["1 1\n"] * 3


@pytest.mark.parametrize("preload", [(), ("numpy",)])
def test_a_bot_has_threads_numpy_and_its_own_files_within_256_mb(sandbox, arena, make_job, preload):
    arena.write("bots/rich/data/weights.txt", "1 2 3")
    arena.write("bots/rich/utils.py", "ANSWER = 42")
    bot = arena.write(
        "bots/rich/bot.py",
        """
        import concurrent.futures, decimal, os, sqlite3
        import numpy, utils
        from windcity_arena import Bot

        class Rich(Bot):
            def __init__(self):
                weights = numpy.loadtxt("data/weights.txt")
                with concurrent.futures.ThreadPoolExecutor(4) as pool:
                    sums = list(pool.map(lambda n: (numpy.eye(300) @ numpy.ones(300)).sum(), range(4)))
                print("hidden", file=open(os.devnull, "w"))
                print(weights.sum(), sums[0], utils.ANSWER, len(os.urandom(4)))
        """,
    )
    report = sandbox.play(make_job(bot.parent, preload=preload, memory=256 * 2**20)).seats[0]
    assert (report.detail, report.printed) == ("", "6.0 300.0 42 4\n")


def test_a_bot_finds_no_trace_of_the_games_before(arena):
    """Landlock does not cover `stat`, and the next game of a deal has the same deck."""
    body = """
        def __init__(self):
            out = pathlib.Path(__file__).parents[2]
            names = ["games/r01/r01-t001-d001-g1.jsonl", "output/times.jsonl", ".unfinished", "entrants"]
            print("found", [name for name in names if (out / name).exists()])
    """
    arena.bot("scribe", body, "import pathlib")
    arena("run", arena.config(["scribe", "random"], isolation="sandbox"), "--out", "out", "--workers", 1)
    assert (arena.folder / "out/games/r01/r01-t001-d001-g1.jsonl").exists()
    printed = [path.read_text().split("\n")[2] for path in arena.folder.glob("out/output/r01/*.txt")]
    assert printed == ["found ['entrants']"] * 2


def test_a_bot_leaves_no_mark_in_a_files_access_time(sandbox, unconfined, arena, make_job):
    bot = arena.bot("reader", "def __init__(self):\n    open(__file__).read()")
    os.utime(bot, (1, 1))
    assert sandbox.play(make_job(bot)).seats[0].fault is None
    assert bot.stat().st_atime == 1
    if not os.statvfs(bot).f_flag & os.ST_NOATIME:
        unconfined.play(make_job(bot))
        assert bot.stat().st_atime > 1


def test_a_refused_write_is_a_permission_error(sandbox, arena, make_job):
    job = make_job(arena.bot("prober", BODY, TOP), options={"attempt": "open(__file__ + '.log', 'w')"})
    assert sandbox.play(job).seats[0].printed.startswith("refused PermissionError")


def test_a_seat_has_loaded_nothing_but_what_a_bot_needs(sandbox, arena, make_job):
    """Every game pays for each module in a seat's process, and the lazy faces hide those from the linter."""
    bot = arena.bot("lister", "def __init__(self):\n    print(*sys.modules)", "import sys")
    loaded = [name.split(".") for name in sandbox.play(make_job(bot)).seats[0].printed.split()]
    libraries = {name[0] for name in loaded} - sys.stdlib_module_names
    assert {name for name in libraries if "__" not in name and name[0] != "_"} - {"windcity_bot"} == {
        "pluggy",
        "windcity_arena",
    }
    packages = {name[1] for name in loaded if name[0] == "windcity_arena" and name[1:]}
    assert packages == {"base", "faces", "game", "referee", "sandbox", "sdk", "version"}
