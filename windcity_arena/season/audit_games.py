"""Checks a season's batches and its final against what the journal says of them."""

from dataclasses import dataclass
from pathlib import Path

from msgspec import json, structs

from windcity_arena.audit import Audit, audit_folder
from windcity_arena.base import CheckFailed, InputError, composed, fold, quote
from windcity_arena.builtin import windcity_bots
from windcity_arena.entries import BotSpec
from windcity_arena.results import (
    GIVEN_TABLES,
    MANIFEST,
    Manifest,
    StoredConfig,
    StoredEntrant,
    StoredLimits,
    inside,
)
from windcity_arena.season import batches, events
from windcity_arena.season.final import struck_finalists
from windcity_arena.season.final_config import final_config
from windcity_arena.season.layout import FINAL, batch_name
from windcity_arena.season.state import State
from windcity_arena.season.values import RunningBatch
from windcity_arena.tournament import Config, checked_draft, competitors_of, references_of, stored_terms


@dataclass(frozen=True)
class BatchAudit:
    """What a batch's own folder shows. There is no `manifest` if it has a problem."""

    problem: str = ""
    manifest: Manifest | None = None
    places: tuple[str, ...] = ()
    logs: str = ""


def audit_batch(folder: Path) -> BatchAudit:
    if not folder.is_dir():
        return BatchAudit(f"{folder}: the journal has this batch, but its folder is missing.")
    try:
        audit = audit_folder(folder, workers=1, with_entrants=False)
    except (CheckFailed, InputError) as error:
        return BatchAudit(str(error))
    if audit.problems or audit.results is None:
        return BatchAudit(audit.problems[0])
    results = audit.results
    if results.manifest.config.format != GIVEN_TABLES or not results.manifest.config.tables:
        return BatchAudit(f"{folder}: this is a tournament, but no batch of a season.")
    if results.rulings:
        return BatchAudit(f"{folder}: it has rulings of its own, but a season's belong in its journal.")
    return BatchAudit("", results.manifest, batches.places_of(results), batches.logs_hash(results))


def check_batch(
    folder: Path, state: State, batch: RunningBatch, event: events.BatchFinished, found: BatchAudit
) -> None:
    if found.manifest is None:
        raise CheckFailed(found.problem)
    manifest, terms, settings = found.manifest, found.manifest.config, batch.settings
    _compare(
        folder / batch_name(batch.number),
        {
            "seed": manifest.seed == event.seed,
            "tables": terms.tables == batches.named(state, batch)
            and terms.deals == 1
            and not terms.same_deals,
            "entrants": _are_players(manifest.entrants, state, batches.players_of(batch)),
            "ruleset": manifest.ruleset().json == settings.rules().json,
            "limits": terms.limits == settings.limits,
            "isolation": settings.isolation in (manifest.isolation, "auto")
            or all(entrant.kind == "builtin" for entrant in manifest.entrants),
            "commitment": manifest.commitment == event.commitment,
            "results": found.places == event.places,
            "logs": found.logs == event.logs,
        },
    )


def audit_final(
    audit: Audit, folder: Path, state: State, event: events.FinalFinished, workers: int | None
) -> None:
    started, settings = state.final_started, state.settings
    assert started
    with audit.checking("the final is the announced one, of the current versions, and follows from its logs"):
        home = inside(folder, FINAL)
        own = audit_folder(home, workers=workers)
        audit.problems += own.problems
        audit.unchecked += [gap for gap in own.unchecked if "beacon" in gap]
        audit.left_out += [
            f"the final's {part.removeprefix('the ')}" for part in own.left_out if "entrants" not in part
        ]
        if own.problems or own.results is None:
            return
        manifest, config = own.results.manifest, final_config(folder, state)
        references = references_of(manifest)
        teams = tuple(entrant for entrant in manifest.entrants if entrant.name not in references)
        _compare(
            home,
            {
                "secret": manifest.secret_commitment == state.opened.final_secret,
                "beacon": manifest.beacon == started.beacon and config.beacon in (None, started.beacon),
                "references": _has_references(manifest, config, audit),
                "entrants": _are_players(teams, state, started.players),
                "format": _has_terms(manifest, config),
                "ruleset": manifest.ruleset().json == settings.rules().json,
                "limits": manifest.config.limits == StoredLimits.of(config.limits),
                "isolation": settings.isolation in (manifest.isolation, "auto"),
                "commitment": manifest.commitment == event.commitment,
                "logs": batches.logs_hash(own.results) == event.logs,
            },
        )
        _compare(home, {"rulings": own.results.struck.keys() == struck_finalists(state, manifest).keys()})


def _are_players(
    entrants: tuple[StoredEntrant, ...], state: State, players: list[int] | tuple[int, ...]
) -> bool:
    """Ignores package versions, since a built-in or installed bot may be upgraded during a season."""
    expected = (state.version_of[player].entrant for player in players)
    played = (structs.replace(each, name=state.present_name(each.name)) for each in entrants)
    return [structs.replace(each, version=None) for each in played] == [
        structs.replace(each, version=None) for each in expected
    ]


def _compare(folder: Path, agreements: dict[str, bool]) -> None:
    if wrong := [part for part, agrees in agreements.items() if not agrees]:
        raise CheckFailed(
            f"{folder / MANIFEST}: it does not agree with the journal on its {', '.join(wrong)}."
        )


def _has_terms(manifest: Manifest, config: Config) -> bool:
    """Whether the final was played as announced. `make_plan` is of no use here, since it would load bots."""
    terms, _ = stored_terms(config, len(competitors_of(manifest)), list(references_of(manifest)), (), False)
    expected = checked_draft(config, structs.replace(manifest, config=terms), lambda _: None).config
    return _comparable(expected) == _comparable(manifest.config)


def _comparable(terms: StoredConfig) -> object:
    """Leaves out the formats' versions, which a release may raise, and the ruleset and limits."""
    stages = tuple(structs.replace(stage, pairing=0) for stage in terms.stages)
    return json.decode(json.encode(structs.replace(terms, stages=stages, ruleset={}, limits=None)))


def _has_references(manifest: Manifest, config: Config, audit: Audit) -> bool:
    """Whether the announced references played. Only built-in ones can be told by their names."""
    names = references_of(manifest)
    played, unknown = [entrant for entrant in manifest.entrants if entrant.name in names], []
    # In a final that 1.x played, the bare name `expert` could be the organiser's own bot.
    ours = windcity_bots().keys() - ({"expert"} if manifest.version.startswith("1.") else set())
    for spec in config.references:
        plugin, _, bot = spec.reference.rpartition(":")
        may_be_built_in = fold(plugin) in ("", "builtin")
        if may_be_built_in and (found := [each for each in played if _is_built_in(each, bot, spec)]):
            played.remove(found[0])
        elif may_be_built_in and (plugin or fold(bot) in ours):
            return False
        else:
            unknown.append(quote(spec.target))
    if unknown:
        audit.left_out.append("the final's reference bots")
        audit.unchecked.append(f"that the final's references are what the settings call {', '.join(unknown)}")
    return len(played) >= len(unknown) if unknown else not played


def _is_built_in(entrant: StoredEntrant, bot: str, spec: BotSpec) -> bool:
    return (
        entrant.kind == "builtin"
        and fold(entrant.bot) == fold(bot)
        and entrant.name == composed(spec.name or entrant.bot)
        and entrant.options == (spec.options.data() if spec.options else {})
    )
