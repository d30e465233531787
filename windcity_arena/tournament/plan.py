"""Turns a config into a manifest, refusing all that can be refused before any game starts."""

from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import structs

from windcity_arena.entries.catalogue import Catalogue, inspection_runner
from windcity_arena.inputs.errors import InputError, Warn
from windcity_arena.inputs.node import Node
from windcity_arena.inputs.text import count
from windcity_arena.records.entrant import Entrant
from windcity_arena.records.game_record import GameRecord, Slot
from windcity_arena.referee.isolation import choose_isolation
from windcity_arena.referee.processes.programs import find_program, spelled_out
from windcity_arena.results import tables
from windcity_arena.results.layout import ENTRANTS
from windcity_arena.results.manifest import MAX_BOTS, MAX_GAMES, Manifest, Methods, Terms, commit
from windcity_arena.results.tally import Tallies
from windcity_arena.tournament import schedule
from windcity_arena.tournament.config import DEMO, Config
from windcity_arena.tournament.formats.base import Format, SettingError
from windcity_arena.tournament.plugins import known_formats
from windcity_arena.tournament.secret import GUESSABLE, commit_to_secret, mixed_seed, read_secret
from windcity_arena.version import __version__

ENORMOUS = 100_000
"""From this many games on, a format's advice on making the tournament smaller is shown."""


@dataclass(frozen=True)
class Plan:
    config: Config
    entrants: list[Entrant]
    """With their files where the config found them."""
    draft: Manifest
    """Without a commitment, since a seed that is left to chance may be waiting in an unfinished folder."""
    seed: str | None
    secret: str | None

    def manifest(self, seed: str) -> Manifest:
        return structs.replace(self.draft, commitment=commit(self.draft, seed))


def make_plan(config: Config, seed: str | None, warn: Warn) -> Plan:
    from windcity_arena.ratings.elo import METHOD

    for warning in config.warnings:
        warn(warning)
    isolation = choose_isolation(config.isolation, warn)
    with inspection_runner(isolation) as runner:
        entrants = Catalogue(runner, config.base, config.limits, warn).entrants(config.bots)
    table_size = _table_size(config, len(entrants))
    format_ = _format(config, [entrant.name for entrant in entrants], table_size, warn)

    if seed is not None and config.secret:
        raise config.node("secret").error("the seed is made from the secret, so leave out `--seed`.")
    secret = read_secret(config.secret) if config.secret else None
    seed = config.seed if seed is None else Node(seed, "--seed").text()
    if seed is not None and len(seed) < GUESSABLE:
        warn(
            "The seed is short, so a bot could guess it and know the deck. For a real contest, leave it out."
        )
    terms = Terms(
        name=config.name,
        format=config.format,
        table_size=table_size,
        deals=config.deals,
        settings=dict(format_.resolved_settings()),
        limits=config.limits,
        compress=config.compress,
        ruleset=config.ruleset.as_dict(),
    )
    draft = Manifest(
        version=__version__,
        commitment="",
        secret_commitment=secret and commit_to_secret(secret),
        beacon=config.beacon,
        isolation=isolation,
        methods=Methods(schedule.VERSION, format_.version, METHOD, tables.VERSION),
        entrants=tuple(map(_as_stored, entrants)),
        config=terms,
    )
    return Plan(
        config, entrants, draft, mixed_seed(secret, entrants, config.beacon) if secret else seed, secret
    )


def _as_stored(entrant: Entrant) -> Entrant:
    if entrant.sha256 is None:
        return entrant
    return replace(entrant, source=f"{ENTRANTS}/{entrant.sha256[:16]}/{Path(entrant.source).name}")


def _table_size(config: Config, bots: int) -> int:
    if not 2 <= bots <= MAX_BOTS:
        raise config.node("bots").error(f"a tournament needs 2 to {MAX_BOTS:,} bots, and this has {bots:,}.")
    size = config.table_size or min(4, bots)
    if size > bots:
        raise config.node("table_size").error(
            f"{bots} bots are too few for tables of {size}. Add bots or lower it."
        )
    return size


def _format(config: Config, bots: list[str], table_size: int, warn: Warn) -> Format:
    field = schedule.new_field(bots, table_size, config.deals, config.settings, "")
    try:
        with schedule.blaming(config.format):
            format_ = known_formats()[config.format](field)
            games = format_.seats() * config.deals
            advice = format_.advice() if games >= ENORMOUS else None
            if games > MAX_GAMES:
                raise config.node("deals").error(
                    f"this makes {count(games, 'game')}, over the limit of {MAX_GAMES:,}. "
                    f"{advice or 'Use fewer deals, rounds or bots.'}"
                )
            _check_ruleset(config, format_)
    except SettingError as error:
        raise config.node(error.key).error(str(error)) from None
    if advice:
        warn(f"This makes {count(games, 'game')}. {advice}")
    return format_


def _check_ruleset(config: Config, format_: Format) -> None:
    """A format may seat short tables, so if the ruleset lacks a size, rehearse it with drawn games."""
    sizes = set(config.ruleset.table_sizes)
    if sizes.issuperset(range(2, format_.field.table_size + 1)):
        return
    format_ = type(format_)(format_.field)
    tallies = Tallies.of(format_.field.bots)
    for number in range(1, schedule.MAX_ROUNDS):
        paired = format_.pair(number, tallies)
        if paired is None:
            return
        for table, bots in enumerate(map(tuple, paired.tables), 1):
            if len(bots) not in sizes:
                raise config.node("ruleset").error(
                    f"it has no setup for {len(bots)} players, which this tournament seats. "
                    "Add one, or change `table_size`."
                )
            ones, slot = (1,) * len(bots), Slot(number, table, 1, 1)
            tallies.add_match(bots, [GameRecord(slot, bots, ones, ones, (None,) * len(bots), "north", 1)])
        for bot in paired.byes:
            tallies.add_bye(bot, number)


def refuse_exposure(plan: Plan, folder: Path) -> None:
    """Nothing private may lie where bots can read, or in an entry, which is published with the results."""
    private = [path for path in (folder, plan.config.path, plan.config.secret) if path]
    for entrant in plan.entrants:
        for path in private if entrant.has_files else ():
            if path.resolve().is_relative_to(entrant.source):
                raise InputError(
                    f"{path} lies inside the folder of the bot {entrant.name}, which could read it. "
                    "Give the bot a folder of its own."
                )
    if plan.draft.isolation == "sandbox":
        from windcity_arena.referee.sandbox.paths import exposing

        programs = {
            find_program(spelled_out(bot.command, bot.source), bot.source)
            for bot in plan.entrants
            if bot.command
        }
        for path in private:
            if path != DEMO and (library := exposing(path, sorted(filter(None, programs)))):
                raise InputError(f"{path} lies in {library}, which every bot may read. Move it elsewhere.")
