"""What the benchmarks share: sizes, clocks and ratios. It works with any release of the arena."""

import json
import os
import resource
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
WINDCITY = sys.executable, "-P", "-m", "windcity_arena"

# The command reports its own peak memory, since the system would give the largest among it and its workers.
_REPORTING_WINDCITY = """
import atexit, re, sys, time
from windcity_arena.cli import main
peak = lambda: re.search("VmHWM:(.*)kB", open("/proc/self/status").read())[1]
atexit.register(lambda: print(time.process_time(), peak(), file=sys.stderr))
main()
"""


class Size(NamedTuple):
    """How much work to do. The factor 1 gives the documented figures, and 0 is `--quick`."""

    factor: float

    def __call__(self, full, least):
        """A count, such as of games."""
        return max(least, round(full * self.factor))

    def rows(self, rows, least=1):
        """All of a table's rows, or under `--quick` the first few."""
        return list(rows) if self.factor else list(rows)[:least]


class Ratio(NamedTuple):
    """One of our figures, and usually another from the same run to compare it with."""

    measure: str
    ours: float
    peer: str = ""
    theirs: float | None = None
    unit: str = ""

    def cells(self):
        return {
            "Measure": self.measure,
            "Ours": figure(self.ours, self.unit),
            "Compared with": self.peer,
            "Theirs": "" if self.theirs is None else figure(self.theirs, self.unit),
            "Ratio": f"{self.ours / self.theirs:.2f}" if self.theirs else "",
        }


def figure(value, unit):
    return f"{value:,.{0 if abs(value) >= 100 else 2}f} {unit}".strip()


def installed(library):
    return find_spec(library) is not None


def alternating(rounds, *contenders):
    """The median of what each contender returns. They take turns, so a change in load reaches them all."""
    samples = [[contender() for contender in contenders] for _ in range(rounds)]
    return [median(column) for column in zip(*samples, strict=True)]


def rates(size, *contenders):
    """For each contender, which returns how much it did, the amount that it does in a CPU second."""
    seconds = size(500, 50) / 1000

    for contender in contenders:
        contender()  # the first call may import modules or fill caches

    def rate(contender):
        done, start = 0, time.process_time()
        while (spent := time.process_time() - start) < seconds:
            done += contender()
        return done / spent

    return alternating(5 if size.factor else 1, *(lambda each=each: rate(each) for each in contenders))


def children_cpu():
    """The CPU seconds of the processes that have ended and been waited for."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Cost(NamedTuple):
    seconds: float
    cpu: float
    """Of the command, and the processes that it waited for."""
    output: str
    errors: str

    @property
    def own_cpu(self):
        """Of the organiser's process alone. Only `windcity` below reports this and `memory`."""
        return float(self.errors.split()[-2])

    @property
    def memory(self):
        """The peak of the organiser's process, in bytes."""
        return int(self.errors.split()[-1]) * 1024


def cost(*command, cores=None):
    """Runs a command, on at most that many cores."""
    confine = cores and (lambda: os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores]))
    start, cpu = time.perf_counter(), children_cpu()
    done = subprocess.run(list(map(str, command)), preexec_fn=confine, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return Cost(time.perf_counter() - start, children_cpu() - cpu, done.stdout, done.stderr)


def windcity(*arguments, cores=None):
    return cost(sys.executable, "-P", "-c", _REPORTING_WINDCITY, *arguments, cores=cores)


def write_config(games, seats, bot="random", **keys):
    """Writes the config of one table of equal bots. It leaves nothing to a default that may change."""
    path = Path(f"{games}-games.yaml")
    table = {"bots": [{"name": name, "bot": bot} for name in "abcde"[:seats]], "table_size": seats}
    plain = {"ruleset": "classic", "isolation": "none", "store": "packed", "report": False}
    path.write_text(json.dumps(table | {"deals": games // seats, "seed": "bench" * 4} | plain | keys))
    return path


def bytes_in(paths):
    return sum(path.stat().st_size for path in paths if path.is_file())
