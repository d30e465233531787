"""The command that lists and runs the benchmarks."""

import contextlib
import json
import platform
import subprocess
import sys
import tempfile
from functools import partial
from importlib import import_module
from pathlib import Path
from statistics import median

import click

from benchmarks import TOPICS
from benchmarks.measuring import ROOT, Ratio, Size, figure

BENCHMARKS = {name: (topic, each) for topic, members in TOPICS.items() for name, each in members.items()}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice([*TOPICS, *BENCHMARKS]), metavar="[NAME|TOPIC]...")
@click.option("--size", type=click.FloatRange(0), default=1.0, help="Multiply the amount of work, as by 0.1.")
@click.option("--quick", is_flag=True, help="The least size, which shows only that a benchmark works.")
@click.option(
    "--against",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="PYTHON",
    help="Compare with the release that this interpreter has installed.",
)
@click.option("--rounds", type=click.IntRange(1), default=3, help="Runs of each side, with --against.")
@click.option("--json", "as_json", is_flag=True, hidden=True)  # how --against reads each side's figures
def main(names, size, quick, against, rounds, as_json):
    """Run benchmarks, or whole topics of them. With no name, list them."""
    if not names:
        return print_list()
    # `python -m` puts the checkout on the path, where it would hide the install that is to be measured.
    sys.path[:] = [folder for folder in sys.path if Path(folder).resolve() != ROOT]
    chosen = list(dict.fromkeys(name for typed in names for name in TOPICS.get(typed, [typed])))
    size = Size(0 if quick else size)
    if as_json:
        found = (row for name in chosen for row in run(name, size) if isinstance(row, Ratio))
        return print(json.dumps({row.measure: (row.ours, row.unit) for row in found}))
    print(describe_install())
    for name in chosen:
        print(f"\n## {name}", flush=True)
        print_rows(compare(name, size, against, rounds) if against else run(name, size))


def print_list():
    for topic, members in TOPICS.items():
        print(topic)
        for name, benchmark in members.items():
            print(f"  {name:12} {'*' if benchmark.portable else ' '} {benchmark.summary}")
    print(
        "\nGive names or topics to run them. Those with * can be compared with another release: see --help."
    )


def describe_install():
    import windcity_arena
    from windcity_arena.lab.doctor import engine_build

    return f"Python {platform.python_version()}, {engine_build()} engine, {windcity_arena.__path__[0]}"


def run(name, size):
    """Runs a benchmark in an empty working folder, which it may fill."""
    topic, benchmark = BENCHMARKS[name]
    module, function = benchmark.function.split(".")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, contextlib.chdir(scratch):
        yield from getattr(import_module(f"benchmarks.{topic}.{module}"), function)(size)


def compare(name, size, other_python, rounds):
    """The medians of this install's figures and another's, which take turns."""
    if not BENCHMARKS[name][1].portable:
        yield "Skipped: it uses private names, which another release may lack."
        return
    read = partial(figures_from, name, size)
    runs = [(read(sys.executable), read(other_python.absolute())) for _ in range(rounds)]
    for measure, (_, unit) in runs[0][0].items():
        this, other = (median(run[measure][0] for run in side) for side in zip(*runs, strict=True))
        yield {
            "Measure": measure,
            "This install": figure(this, unit),
            "The other": figure(other, unit),
            "Ratio": f"{this / other:.2f}" if other else "",
        }


def figures_from(name, size, python):
    command = [python, "-m", "benchmarks", name, "--size", str(size.factor), "--json"]
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True)
    if done.returncode:
        raise click.ClickException(f"`{name}` failed under {python}.")
    return json.loads(done.stdout.splitlines()[-1])


def print_rows(rows):
    """Prints Markdown. A row with other columns than the last one starts a new table."""
    columns = None
    for row in rows:
        if isinstance(row, str):
            columns = None
            print(f"\n{row}", flush=True)
            continue
        cells = row.cells() if isinstance(row, Ratio) else row
        if list(cells) != columns:
            columns = list(cells)
            print(f"\n| {' | '.join(columns)} |\n" + "|---" * len(columns) + "|")
        print(f"| {' | '.join(map(str, cells.values()))} |", flush=True)


if __name__ == "__main__":
    main(prog_name="python -m benchmarks")
