"""Plans a run of a config, which for a benchmark may continue the runs that have marked the class so far."""

import glob
import os
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from windcity_arena.base import Warn, count
from windcity_arena.execution import describe_environment
from windcity_arena.tournament.config import Config
from windcity_arena.tournament.groups import competitors_of, references_of
from windcity_arena.tournament.marking import (
    MarkingNote,
    MarkingRun,
    class_runs,
    identity,
    marking_terms,
    read_run,
    runs_in,
)
from windcity_arena.tournament.plan import RunPlan, make_plan
from windcity_arena.tournament.run_folder import unfinished_manifest


class AllMarked(NamedTuple):
    """There is nothing to play."""

    folder: Path
    """The class's first run."""


def plan_run(
    config: Config,
    folder: Path,
    seed: str | None,
    warn: Warn,
    tell: Warn,
    *,
    has_out: bool,
    has_bots: bool,
    may_resume: bool = True,
) -> RunPlan | AllMarked:
    """`has_out` and `has_bots` say whether `--out` and `--bots` were given. `tell` hears what was decided.

    Without `may_resume`, an unfinished run in `folder` is planned as if it had not begun.
    """
    if not config.stages[0].kind.is_benchmark:
        return make_plan(config, seed, warn, folder=folder if may_resume else None)
    if has_bots and config.secret and not config.secret.exists():
        tell(f"{config.secret} is not here, so these deals differ from the class's.")
        config = replace(config, secret=None, beacon=None)
    if may_resume and unfinished_manifest(folder):
        return _resumed(config, read_run(folder), seed, warn)
    path = os.path.relpath(config.path.resolve(), folder.resolve()) if config.path else None
    plan = replace(make_plan(config, seed, warn), note=MarkingNote(path, has_bots))
    if has_out or has_bots or config.is_staged or config.path is None:
        return plan
    beside = runs_in(folder.parent.glob(f"{glob.escape(config.path.stem)}*"))
    first = _first_run(plan, config.path, beside, warn)
    return _continued(plan, first, beside, tell) if first else plan


def _first_run(plan: RunPlan, config: Path, beside: list[MarkingRun], warn: Warn) -> MarkingRun | None:
    """The finished run of this config that marked the class under the same terms, if there is one."""
    terms, change = marking_terms(plan.draft, plan.entrants), None
    for run in beside:
        own_config = (
            run.config.samefile(config) if run.config else run.manifest.config.name == plan.draft.config.name
        )
        is_default = (
            run.folder.name == config.stem or run.folder.name.removeprefix(f"{config.stem}-").isdecimal()
        )
        if not (own_config and is_default and run.manifest.seed) or run.note.is_trial or run.note.continues:
            continue
        before = marking_terms(run.manifest, run.entrants())
        changed = [key for key in terms if before.get(key) != terms[key]]
        if plan.seed not in (None, run.manifest.seed):
            changed.append("the seed")
        if not changed:
            return run
        change = f"{changed[0]} is not as it was in {run.folder}, so the whole class is marked anew."
    if change:
        warn(change)
    return None


def _continued(plan: RunPlan, first: MarkingRun, beside: list[MarkingRun], tell: Warn) -> RunPlan | AllMarked:
    runs = [run for run in class_runs(first.folder) if run.manifest.seed]
    marked = {identity(entrant) for run in runs for entrant in run.entrants()}
    references = references_of(plan.draft)
    field = [each for each in plan.entrants if each.name in references or identity(each) not in marked]
    new, old = (
        len(field) - len(references),
        count(len(plan.entrants) - len(field), "entry has", "entries have"),
    )
    if not new:
        tell(f"No entry is new or changed since {runs[-1].folder}. To mark the class anew, give --out.")
        return AllMarked(first.folder)
    is_shown = any(run.note.shown for run in beside if run.manifest.seed == first.manifest.seed)
    deals = "fresh deals, since the class's may have been shown" if is_shown else "the class's deals"
    tell(f"{old} a mark already. Marking the {new:,} new or changed on {deals}.")
    names = {each.name for each in field}
    draft = structs.replace(
        plan.draft,
        entrants=tuple(each for each in plan.draft.entrants if each.name in names),
        environment=describe_environment(field),
    )
    note = structs.replace(plan.note or MarkingNote(), continues=first.manifest.commitment)
    plan = replace(plan, entrants=field, draft=draft, seed=first.manifest.seed, note=note)
    if is_shown:
        draft = structs.replace(draft, secret_commitment=None, beacon=None)
        return replace(plan, draft=draft, seed=None, secret=None)
    return plan


def _resumed(config: Config, run: MarkingRun, seed: str | None, warn: Warn) -> RunPlan:
    if not run.note.continues:
        return make_plan(config, seed, warn, folder=run.folder)
    # It has its seed already, and that need not be the config's.
    config = replace(config, seed=None)
    if not run.manifest.secret_commitment:
        config = replace(config, secret=None, beacon=None)
    marked = {bot for other in class_runs(run.folder) for bot in competitors_of(other.manifest)}
    return replace(make_plan(config, None, warn, folder=run.folder, absent=marked), note=run.note)
