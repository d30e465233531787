"""The benchmarks, by topic. `python -m benchmarks` runs them, and docs/measurements.md has their figures.

A benchmark is a function that takes a `Size` and yields what it finds: a `Ratio`, a dict that is one row of a
table, or a sentence. A module is imported only when one of its benchmarks runs.
"""

from typing import NamedTuple


class Benchmark(NamedTuple):
    function: str
    """`module.function`, in the topic's folder."""
    summary: str
    portable: bool = False
    """It uses only the command line and public names, so it can measure another release too."""


TOPICS = {
    "speed": {
        "engine": Benchmark(
            "engine.playouts", "Random playouts, and those of OpenSpiel and catanatron", True
        ),
        "copy": Benchmark("engine.copies", "Copying a game", True),
        "playout": Benchmark("engine.quick_player", "What `play_out` gains by its own movement rule"),
        "rl": Benchmark("rl.environments", "Steps of the learning environments", True),
        "c-engine": Benchmark("c_engine.playouts", "The C engine and the Python engine"),
        "expert": Benchmark("expert.decisions", "The time of a decision of `expert`", True),
        "game": Benchmark("games.one_game", "A sandboxed game, and its bare forks and pipes", True),
        "workers": Benchmark("games.two_workers", "Two workers and one", True),
        "protocol": Benchmark("seats.protocol", "A command bot's late and early decisions"),
        "libraries": Benchmark("seats.libraries", "Preloading each slow library that is installed"),
        "languages": Benchmark("languages.starters", "Each starter's build, start-up, memory and strength"),
        "java": Benchmark("languages.java", "The Java starter's game, and that of release 1.1.0's"),
        "searching": Benchmark("languages.searching", "The strength of the starters that search"),
        "help": Benchmark("commands.start_up", "The start-up of the command", True),
        "entering": Benchmark("commands.entering", "`submit` into a large arena and a small one", True),
        "dry-run": Benchmark("commands.dry_run", "The estimates of `run --dry-run`"),
    },
    "scale": {
        "logs": Benchmark("logs.logs", "A log's size, and the time to verify it or resume past it"),
        "large": Benchmark("large.growth", "Time and memory for each further game", True),
        "million": Benchmark("large.million", "A million games; needs an hour, and 2 GB in TMPDIR"),
        "ratings": Benchmark("ratings.ratings", "Rating 1,000 and 2,000 bots"),
        "pairing": Benchmark("pairing.pairing", "The time and quality of Swiss and balanced pairings"),
        "site": Benchmark("site.sites", "The site of a large tournament"),
        "site-size": Benchmark("large.site_size", "The bytes of a site with 5,000 replays", True),
        "season": Benchmark("season.pauses", "The pause between the batches of a long season"),
        "deadline": Benchmark("deadline.deadline", "The server while every team uploads"),
        "try": Benchmark("trying.trying", "The editor's first replay, for one team and for 30 at once"),
        "play": Benchmark("play.moves", "A person's move in /play, while the ladder plays"),
    },
    "ranking": {
        "coverage": Benchmark("coverage.coverage", "How often a rating's interval holds the truth"),
        "rotation": Benchmark(
            "rotation.rotation", "Each seat's advantage, and the games that rotation saves"
        ),
        "halving": Benchmark("halving.winners", "How often halving and a round-robin find the best bot"),
        "ladder": Benchmark("ladder.ladder", "How soon and how truly a ladder rates a new entry"),
        "settling": Benchmark(
            "ladder.settling", "The games that a ladder takes to settle, also with a slow team"
        ),
        "screening": Benchmark("screening.screening", "What `screen` catches, and its false alarms"),
    },
    "lab": {
        "sequential": Benchmark("sequential.error_rates", "The errors and length of `compare`'s test"),
        "luck": Benchmark("luck.luck", "The variance that the luck correction removes"),
        "luck-cost": Benchmark("luck.cost", "The CPU time of `compare`, with the correction and without"),
        "tuning": Benchmark("tuning.simulated", "`tune` and other searches, on simulated games"),
        "tuning-real": Benchmark("tuning.real", "`tune` and random search, on a real bot"),
    },
    "bots": {
        "strength": Benchmark("strength.built_in", "The built-in bots' strength and thinking time"),
        "references": Benchmark("references.marks", "The marks that each reference gives to some known bots"),
        "breeze": Benchmark("strength.breeze", "The example policy, trained and untrained"),
    },
}
