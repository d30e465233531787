"""What `submit` costs in a small arena and in a large one: `python benchmarks/entering.py [ENTRIES]`."""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from windcity_arena.entries import new_receipt
from windcity_arena.entries.receipts import receipt_path

BOT = "from windcity_arena import Bot\n\n\nclass Entry(Bot):\n    pass\n"
REPEATS = 3


def fill(bots, entries):
    (bots / ".receipts").mkdir(parents=True)
    for number in range(entries):
        entry = bots / f"rival{number}.py"
        entry.write_text(BOT)
        receipt_path(entry).write_bytes(new_receipt(entry, [entry.stem], "0" * 64, "sandbox").encode())


def cpu_of_children():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def submit(arena, number):
    """Wall seconds, and CPU seconds of the command and the children that it waited for."""
    source = arena / f"newcomer{number}.py"
    source.write_text(BOT)
    wall, cpu = time.perf_counter(), cpu_of_children()
    command = [sys.executable, "-m", "windcity_arena", "submit", str(source), "--to", str(arena)]
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - wall, cpu_of_children() - cpu


def main():
    sizes = 20, int(sys.argv[1]) if len(sys.argv) > 1 else 2000
    with tempfile.TemporaryDirectory() as scratch:
        runs = {size: [] for size in sizes}
        for size in sizes:
            fill(Path(scratch, str(size), "bots"), size)
        for number in range(REPEATS):
            for size in sizes:
                runs[size].append(submit(Path(scratch, str(size)), number))
    best = {size: [min(times) for times in zip(*runs[size], strict=True)] for size in sizes}
    for size, (wall, cpu) in best.items():
        print(f"into {size:>5,} entries: {wall:5.2f} s, CPU {cpu:5.2f} s (the least of {REPEATS})")
    (small_wall, small_cpu), (large_wall, large_cpu) = best.values()
    print(f"ratio: {large_wall / small_wall:.2f}, CPU {large_cpu / small_cpu:.2f}")


if __name__ == "__main__":
    main()
