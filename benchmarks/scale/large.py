"""The arena's own cost in large runs: two `random` bots under `contest`, without isolation."""

from pathlib import Path

from benchmarks.measuring import (
    Ratio,
    bytes_in,
    windcity,
    write_config,
)


def play(games, out):
    return windcity("run", write_config(games, 2, ruleset="contest"), "--out", out)


def growth(size):
    """Each figure is the difference between a smaller run and a larger one, so start-up cancels."""
    few, many = 2 * size(10_000, 5), 2 * size(50_000, 100)
    smaller, larger = (
        {"run": play(games, out)} | {name: windcity(name, out) for name in ("verify", "leaderboard")}
        for games, out in ((few, "smaller"), (many, "larger"))
    )
    for name, after in larger.items():
        before, further = smaller[name], many - few
        yield Ratio(
            f"`{name}`, CPU time for each further game", 1e6 * (after.cpu - before.cpu) / further, unit="µs"
        )
        memory = (after.memory - before.memory) / further
        yield Ratio(f"`{name}`, the organiser's bytes for each further game", memory, "The target", 50)
    one = windcity("verify", "larger", "--workers", 1)
    yield Ratio(
        "`verify`, logs a second on all cores", many / larger["verify"].seconds, "On one", many / one.seconds
    )


def million(size):
    games, out = 2 * size(500_000, 10), Path("out")
    for name in ("run", "verify", "report"):
        spent = play(games, out) if name == "run" else windcity(name, out)
        yield {
            f"{games:,} games": f"`{name}`",
            "Minutes": f"{spent.seconds / 60:.1f}",
            "CPU minutes": f"{spent.cpu / 60:.1f}",
            "Of those, the organiser's process": f"{spent.own_cpu / 60:.1f}",
            "Its peak memory": f"{spent.memory / 1e6:.0f} MB",
        }
    for part in sorted(out.iterdir()):
        files = [path for path in (part, *part.rglob("*")) if path.is_file()]
        yield {"In the folder": part.name, "Files": f"{len(files):,}", "MB": f"{bytes_in(files) / 1e6:,.1f}"}


def site_size(size):
    games, out = 4 * size(1250, 2), Path("out")
    windcity("run", write_config(games, 4, ruleset="contest"), "--out", out)
    windcity("report", out)
    site, logs = (bytes_in((out / part).rglob("*")) / 1e6 for part in ("report", "games"))
    yield Ratio(f"The site of {games:,} games", site, "Their packed logs", logs, "MB")
