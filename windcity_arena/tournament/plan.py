"""Turns a config into a manifest, refusing all that can be refused before any game starts."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from msgspec import structs

from windcity_arena.base import Entrant, Node, Warn, count
from windcity_arena.entries import BUILTIN, Catalogue, ours
from windcity_arena.execution import describe_environment
from windcity_arena.results import (
    GIVEN_TABLES,
    MANIFEST_FORMAT,
    MAX_BOTS,
    MAX_GAMES,
    Manifest,
    StoredConfig,
    StoredEntrant,
    StoredLimits,
    StoredStage,
)
from windcity_arena.sdk import load_bots
from windcity_arena.tournament.config import Config
from windcity_arena.tournament.confinement import GuardedRunner, contest_isolation
from windcity_arena.tournament.formats import BUILT_IN
from windcity_arena.tournament.formats.base import Format
from windcity_arena.tournament.groups import (
    StageError,
    competitors_of,
    count_games,
    format_errors,
    make_groups,
    references_of,
)
from windcity_arena.tournament.marking import MarkingNote
from windcity_arena.tournament.methods import newest_methods
from windcity_arena.tournament.resuming import find_originals, refuse_change
from windcity_arena.tournament.run_folder import unfinished_manifest
from windcity_arena.tournament.schedule import Fixture, Record, Schedule, drawn_game
from windcity_arena.tournament.secret import GUESSABLE, commit_to_secret, mixed_seed, read_secret
from windcity_arena.version import __version__

ENORMOUS = 100_000
"""From this many games on, a format's advice on making the tournament smaller is shown."""


@dataclass(frozen=True)
class RunPlan:
    config: Config
    entrants: list[Entrant]
    """With their files where the config found them; for a run that resumes, with its copies."""
    originals: list[Entrant]
    """What the config's bots are now, to make copies from."""
    draft: Manifest
    """Without a commitment, since a seed that is left to chance may be waiting in an unfinished folder."""
    seed: str | None
    secret: str | None
    note: MarkingNote | None = None
    """For a benchmark."""


def make_plan(
    config: Config,
    seed: str | None,
    warn: Warn,
    *,
    folder: Path | None = None,
    entrants: Sequence[Entrant] | None = None,
    tables: Sequence[Sequence[str]] = (),
    shared_entrants: bool = False,
    secret: str | None = None,
    absent: Collection[str] = (),
) -> RunPlan:
    """If `folder` holds an unfinished run, the field is that run's.

    `entrants` stand in for the config's `bots`, `tables` of their names for its format, and `secret` for the
    text of its secret's file. `absent` are bots of the config that the unfinished run may lack.
    """
    for warning in config.warnings:
        warn(warning)
    isolation_for = partial(contest_isolation, config.isolation, config.path or "the config")
    isolation = isolation_for(_ignore, [])
    stored = unfinished_manifest(folder) if folder and entrants is None else None
    with GuardedRunner(isolation, lambda entry: isolation_for(_ignore, [entry])) as runner:
        catalogue = Catalogue(runner, config.base, config.limits, warn)
        if folder and stored:
            specs = config.bots + config.references
            originals = find_originals(folder, stored, specs, catalogue, config.base, warn, absent)
            field, references = _stored_field(folder, stored, originals), list(references_of(stored))
            if len(references) < len(config.references):
                refuse_change(folder, ["the references differ"])
        else:
            field, references = _find_field(config, catalogue, entrants, warn)
            originals = field
    if runner.refusal:
        raise runner.refusal
    isolation = isolation_for(warn, [*originals, *field])

    if seed is not None and config.secret:
        raise config.node("secret").error("the seed is made from the secret, so leave out `--seed`.")
    secret = read_secret(config.secret) if config.secret else secret
    terms, pairing = stored_terms(config, len(field) - len(references), references, tables, shared_entrants)
    draft = Manifest(
        format=MANIFEST_FORMAT,
        version=__version__,
        commitment="",
        seed=None,
        secret_commitment=secret and commit_to_secret(secret),
        secret=None,
        beacon=config.beacon,
        isolation=isolation,
        methods=newest_methods(pairing),
        entrants=tuple(map(StoredEntrant.of, field)),
        config=terms,
        environment={} if stored else describe_environment(field),
    )
    draft = checked_draft(config, draft, warn)
    seed = config.seed if seed is None else Node(seed, "--seed").text()
    if seed is not None and len(seed) < GUESSABLE:
        warn(
            "The seed is short, so a bot could guess it and know the deck. For a real contest, leave it out."
        )
    return RunPlan(config, field, originals, draft, mixed_seed(secret, draft) if secret else seed, secret)


def _ignore(warning: str) -> None:
    pass


def _stored_field(folder: Path, stored: Manifest, originals: list[Entrant]) -> list[Entrant]:
    home = stored.entrants_home(folder).resolve()
    return [
        each.as_entrant(home / each.source if each.has_files else None, originals) for each in stored.entrants
    ]


def _find_field(
    config: Config, catalogue: Catalogue, given: Sequence[Entrant] | None, warn: Warn
) -> tuple[list[Entrant], list[str]]:
    """All the entrants, and the names of those that are a benchmark's references, which come last."""
    field = {
        each.name.casefold(): each for each in (catalogue.entrants(config.bots) if given is None else given)
    }
    # In a season's final, a built-in bot's name always means ours, since an audit can check no other.
    references = catalogue.entrants(
        config.references if given is None else list(map(ours, config.references))
    )
    _refuse_entry_for_built_in(config, references, field.values())
    for reference in references:
        if namesake := field.pop(reference.name.casefold(), None):
            if namesake != reference:
                raise config.references[0].node.error(
                    f"{reference.name} is also the name of an entrant, {namesake.source}. "
                    "Name the reference with `{name: other, bot: ...}`."
                )
            warn(f"{reference.name} is a reference bot, so it gets no marks of its own.")
    return [*field.values(), *references], [reference.name for reference in references]


def _refuse_entry_for_built_in(config: Config, references: list[Entrant], field: Collection[Entrant]) -> None:
    """A bare name finds a team called `expert` first, and a class must not be marked against that."""
    if not references:
        return
    built_in, sources = (
        load_bots(BUILTIN.kind, BUILTIN.source),
        {reference.source for reference in references},
    )
    for spec in config.references:
        name = spec.reference.casefold()
        for entry in field if name in built_in else ():
            if entry.has_files and entry.name.casefold() == name and entry.source in sources:
                raise spec.node.error(
                    f"{name} is a built-in bot, but also the entry {entry.source}. For the built-in one, "
                    f"write `{{name: house-{name}, bot: builtin:{name}}}`. For the entry, give its path."
                )


def stored_terms(
    config: Config, bots: int, references: list[str], tables: Sequence[Sequence[str]], shared_entrants: bool
) -> tuple[StoredConfig, int]:
    """The stored config, and the version of its format."""
    fewest = 1 if config.stages[0].kind.is_benchmark else 2
    if not fewest <= bots <= MAX_BOTS - len(references):
        raise config.node("bots").error(f"a tournament needs 2 to {MAX_BOTS:,} bots, and this has {bots:,}.")
    if tables:
        stages = [StoredStage("", GIVEN_TABLES, 1, max(map(len, tables)), config.deals, {}, 1, None)]
    else:
        stages = list(_stage_terms(config, bots, references))
    first, is_staged = stages[0], config.is_staged and not tables
    terms = StoredConfig(
        name=config.name,
        format="stages" if is_staged else first.format,
        table_size=first.table_size,
        deals=config.deals if is_staged else first.deals,
        settings={} if is_staged else first.settings,
        limits=StoredLimits.of(config.limits),
        compress=config.compress,
        ruleset=config.ruleset.as_dict(),
        built_in=first.built_in and not is_staged,
        # Given tables are independent samples, so they share deals only if the config says so.
        same_deals=config.same_deals and (not tables or "same_deals" in config.keys),
        store=config.store,
        stages=tuple(stages) if is_staged else (),
        tables=tuple(map(tuple, tables)),
        shared_entrants=shared_entrants,
    )
    return terms, first.pairing


def _stage_terms(config: Config, bots: int, references: list[str]) -> Iterator[StoredStage]:
    for stage in config.stages:
        smallest, larger = divmod(bots, stage.groups)
        if stage.kind.is_benchmark:  # its marks must not depend on the size of the field
            table_size = config.size_of(stage)
        elif smallest < 2:
            raise stage.keys.get("groups", stage.node).error(
                f"{stage.name} would have a group of {count(smallest, 'bot')}. "
                "Let more bots through to it, or use fewer groups."
            )
        else:
            table_size = stage.table_size or min(config.size_of(stage), smallest)
        settings = {
            **stage.kind.default_settings(smallest + bool(larger), table_size, config.defaults),
            **stage.settings,
        }
        yield StoredStage(
            name=stage.name,
            format=stage.format,
            pairing=stage.kind.version,
            table_size=table_size,
            deals=1 if stage.kind.sets_deals else stage.deals or config.deals,
            settings=settings | {"references": references} if stage.kind.is_benchmark else settings,
            groups=stage.groups,
            advance=stage.advance,
            built_in=stage.kind is BUILT_IN.get(stage.format),
        )
        if stage.advance is not None:
            bots = min(smallest, stage.advance) * stage.groups + larger * (stage.advance > smallest)


def checked_draft(config: Config, draft: Manifest, warn: Warn) -> Manifest:
    """The draft, if its formats accept it, with a single format's default settings filled in."""
    try:
        games = count_games(draft)
    except StageError as error:
        stage = config.stages[error.stage]
        raise stage.keys.get(error.key, stage.node).error(str(error)) from None
    format_: Format = make_groups(draft, 0, competitors_of(draft))[0].format
    with format_errors(draft.config.format):
        advice = format_.advice() if games >= ENORMOUS and not config.is_staged else None
        settings = draft.config.settings if config.is_staged else dict(format_.resolved_settings())
    if games > MAX_GAMES:
        raise config.node("games" if "games" in config.keys else "deals").error(
            f"this makes {count(games, 'game')}, over the limit of {MAX_GAMES:,}. "
            f"{advice or 'Use fewer deals, rounds or bots.'}"
        )
    _check_ruleset(config, draft)
    if advice:
        warn(f"This makes {count(games, 'game')}. {advice}")
    return structs.replace(
        draft, config=structs.replace(draft.config, settings=settings)
    ).as_its_release_stores()


def _check_ruleset(config: Config, draft: Manifest) -> None:
    """A format may seat short tables, so if the ruleset lacks a size, walk it with made-up games."""
    sizes = set(config.ruleset.table_sizes)
    if sizes.issuperset(range(2, max(stage.table_size for stage in draft.stages) + 1)):
        return

    def made_up(fixtures: Iterator[Fixture], record: Record) -> None:
        for fixture in fixtures:
            if len(fixture.bots) not in sizes:
                raise config.node("ruleset").error(
                    f"it has no setup for {len(fixture.bots)} players, which this tournament seats. "
                    "Add one, or change `table_size`."
                )
            record(drawn_game(fixture))

    Schedule(with_one_deal(draft), "").walk(made_up)


def with_one_deal(draft: Manifest) -> Manifest:
    stages = tuple(structs.replace(stage, deals=1) for stage in draft.config.stages)
    return structs.replace(draft, config=structs.replace(draft.config, deals=1, stages=stages))
