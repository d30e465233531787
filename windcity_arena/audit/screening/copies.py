"""Looks for copies among the stored entries: first in their files, and then in their answers."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path

from windcity_arena.audit.screening.fingerprints import fingerprint
from windcity_arena.audit.screening.likeness import Alike, alike_pairs
from windcity_arena.audit.screening.probes import Answer, Probe, answers
from windcity_arena.audit.stored_bots import StoredBots, safe_limits
from windcity_arena.audit.verify import check_copy
from windcity_arena.base import ArenaError, Entrant, InputError, Warn
from windcity_arena.execution import local_executor
from windcity_arena.referee import Isolation
from windcity_arena.results import ENTRANTS, Manifest


@dataclass(frozen=True)
class StoredEntry:
    folder: Path
    manifest: Manifest
    entrant: Entrant

    @property
    def home(self) -> Path:
        """The folder that the entrant's `source` starts at."""
        return self.manifest.entrants_home(self.folder)


@dataclass(frozen=True)
class Identical:
    bots: list[str]
    same_bytes: bool
    same_options: bool
    public: str | None
    """The name of a public bot, such as the starter, if these are copies of it."""
    files: list[str]
    """Each bot's stored copy."""


@dataclass
class Copies:
    identical: list[Identical] = field(default_factory=list)
    alike: list[Alike] = field(default_factory=list)
    decisions: int = 0
    unchecked: list[str] = field(default_factory=list)


def screen_entries(
    entries: Mapping[str, StoredEntry],
    public: Sequence[Entrant],
    probes: Sequence[Probe],
    isolation: Isolation,
    workers: int | None,
    warn: Warn,
    progress: Callable[[int, int], None],
) -> Copies:
    """`entries` go by team. Without `probes`, no bot is run."""
    found = Copies()
    prints = _fingerprints(entries, found)
    known = {fingerprint(Path(bot.source)): bot.name for bot in public if bot.has_files}
    for mark, teams in _grouped(prints).items():
        bots = [entries[team].entrant for team in teams]
        # Several bots that one file offers share its source, and are no copies of each other.
        if len({bot.source for bot in bots}) > 1 or len({bot.bot for bot in bots}) < len(bots):
            same = len({bot.sha256 for bot in bots}) == 1, len(set(map(_options, bots))) == 1
            files = [str(entries[team].home / entries[team].entrant.source) for team in teams]
            found.identical.append(Identical(teams, *same, known.get(mark), files))
    if probes and len(prints) > 1:
        twins = {team: group.bots[0] for group in found.identical for team in group.bots}
        groups = _grouped(
            {team: f"{twins.get(team, team)}\0{_options(entries[team].entrant)}" for team in prints}
        )
        # One bot answers for its identical twins, or their number would make its answers look usual.
        teams_of = {teams[0]: teams for teams in groups.values()}
        asked = {team: entries[team] for team in teams_of}
        kinds = [kind for probe in probes for kind in probe.kinds]
        given, by_public = _ask(asked, public, probes, isolation, workers, warn, progress, found)
        found.decisions = len(kinds)
        for pair in sorted(alike_pairs(given, by_public, kinds), key=lambda pair: -pair.overlap):
            if len({twins.get(team, team) for team in pair.bots}) > 1:
                found.alike += [
                    replace(pair, bots=list(both)) for both in product(*(teams_of[t] for t in pair.bots))
                ]
    return found


def _fingerprints(entries: Mapping[str, StoredEntry], found: Copies) -> dict[str, str]:
    prints, missing = {}, []
    for team, entry in entries.items():
        if (entry.home / ENTRANTS).is_dir():
            source = check_copy(entry.home, entry.entrant.name, entry.entrant.source, entry.entrant.sha256)
            prints[team] = fingerprint(source) or f"nothing but the command of {team}"
        else:
            missing.append(team)
    if missing:
        found.unchecked.append(f"copies among {len(missing)} entries: the folder came without their files")
    return prints


def _ask(
    entries: Mapping[str, StoredEntry],
    public: Sequence[Entrant],
    probes: Sequence[Probe],
    isolation: Isolation,
    workers: int | None,
    warn: Warn,
    progress: Callable[[int, int], None],
    found: Copies,
) -> tuple[dict[str, list[Answer]], list[list[Answer]]]:
    """The answers of each team, and of each public bot."""
    limits = safe_limits(next(iter(entries.values())).manifest, warn)
    bots: dict[str | int, Entrant] = dict(enumerate(public))
    with ExitStack() as stack:
        stores: dict[Path, StoredBots] = {}
        for team, entry in entries.items():
            if entry.folder not in stores:
                stores[entry.folder] = stack.enter_context(
                    StoredBots(entry.folder, entry.manifest, warn).ready()
                )
            try:
                bots[team] = stores[entry.folder].entrant(entry.entrant.name)
            except (InputError, ArenaError) as error:
                found.unchecked.append(f"how {team} answers: {error}")
        executor = stack.enter_context(closing(local_executor(isolation, workers)))
        given = {}
        for key, row in executor.map(answers, ((key, (bot, probes, limits)) for key, bot in bots.items())):
            given[key] = row
            progress(len(given), len(bots))
    for team in entries:
        if team in given and given[team].count(None) * 2 > len(given[team]):
            found.unchecked.append(f"how {team} answers: it failed in most of the decisions")
    return {team: given[team] for team in entries if team in given}, [given[n] for n in range(len(public))]


def _grouped(marks: Mapping[str, str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for team, mark in marks.items():
        groups.setdefault(mark, []).append(team)
    return groups


def _options(bot: Entrant) -> str:
    return json.dumps(bot.options, sort_keys=True)
