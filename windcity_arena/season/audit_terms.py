"""Holds the terms under which a final was played to those that its announced config gives."""

from msgspec import json, structs

from windcity_arena.audit import Audit
from windcity_arena.base import composed, fold, quote
from windcity_arena.entries import FIRST_BUILTINS, BotSpec
from windcity_arena.results import Manifest, StoredEntrant, Terms
from windcity_arena.tournament import Config, checked_draft, competitors_of, references_of, stored_terms


def has_terms(manifest: Manifest, config: Config) -> bool:
    """By the steps of `make_plan`, which as a whole would load the references, and an audit runs no bot."""
    terms, _ = stored_terms(config, len(competitors_of(manifest)), list(references_of(manifest)), (), False)
    expected = checked_draft(config, structs.replace(manifest, config=terms), lambda _: None).config
    return _comparable(expected) == _comparable(manifest.config)


def _comparable(terms: Terms) -> object:
    """Without the formats' versions, which a later release may raise, and what is compared apart."""
    stages = tuple(structs.replace(stage, pairing=0) for stage in terms.stages)
    return json.decode(json.encode(structs.replace(terms, stages=stages, ruleset={}, limits=None)))


def has_references(manifest: Manifest, config: Config, audit: Audit) -> bool:
    """The journal has only the name of a reference that is not built in, so those go into `left_out`."""
    names = references_of(manifest)
    played, unknown = [entrant for entrant in manifest.entrants if entrant.name in names], []
    for spec in config.references:
        plugin, _, bot = spec.reference.rpartition(":")
        may_be_built_in = fold(plugin) in ("", "builtin")
        if may_be_built_in and (found := [each for each in played if _is_built_in(each, bot, spec)]):
            played.remove(found[0])
        elif may_be_built_in and (plugin or fold(bot) in FIRST_BUILTINS):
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
