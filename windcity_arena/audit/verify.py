"""Audits a results folder. It runs no bot, and trusts nothing that it can recompute."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

import msgspec

from windcity_arena.entries.files import entry_files, hash_entry, is_litter
from windcity_arena.inputs.errors import CheckFailed, InputError
from windcity_arena.inputs.files import decode, read_bytes
from windcity_arena.inputs.text import quote
from windcity_arena.results.layout import ENTRANTS, GAMES, MANIFEST, OUTPUT, inside, log_name
from windcity_arena.results.logs import JSON_ERRORS
from windcity_arena.results.manifest import Manifest, commit, read_manifest
from windcity_arena.results.model import Results
from windcity_arena.results.standings import Standing, lead
from windcity_arena.results.tables import LEADERBOARD_JSON, render_tables
from windcity_arena.tournament.reading import read_game
from windcity_arena.tournament.schedule import Schedule
from windcity_arena.tournament.secret import commit_to_secret, mixed_seed

MAX_PROBLEMS = 20
# Another machine's arithmetic can round a rating the other way.
_TOLERANCE = {"rating": 1, "rating_low": 1, "rating_high": 1, "chance_best": 0.0201}


@dataclass
class Audit:
    problems: list[str] = field(default_factory=list)
    checked: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)

    @contextmanager
    def checking(self, claim: str = "") -> Iterator[None]:
        before = len(self.problems)
        try:
            yield
        except (CheckFailed, InputError) as error:
            self.problems.append(str(error))
        if claim and len(self.problems) == before:
            self.checked.append(claim)

    @property
    def has_seen_enough(self) -> bool:
        return len(self.problems) >= MAX_PROBLEMS


def audit_folder(
    folder: Path, commitments: Sequence[str] = (), progress: Callable[[int, int], None] | None = None
) -> Audit:
    manifest = read_manifest(folder)
    if manifest.seed is None:
        raise CheckFailed(
            f"{folder / MANIFEST}: it reveals no seed, so the run is unfinished. Run the same command again."
        )
    audit = Audit()
    _check_commitments(audit, folder, manifest, manifest.seed, commitments)
    _check_entrants(audit, folder, manifest)
    try:
        schedule = Schedule(manifest, manifest.seed)
    except InputError as error:
        if audit.problems:  # the manifest was edited, so it is not this release that is at fault
            return audit
        raise InputError(f"{folder / MANIFEST}: {error}") from None
    if _check_games(audit, folder, manifest, schedule, progress):
        with audit.checking("the leaderboards and games.csv follow from the logs"):
            _check_tables(schedule.results(folder, manifest))
    else:
        audit.unchecked.append("later rounds and the leaderboards, which depend on the logs at fault")
    audit.unchecked.append(
        "that the bots really chose these moves and made these faults: see `windcity reproduce`"
    )
    absent = "" if (folder / OUTPUT).is_dir() else " (absent)"
    audit.unchecked.append(f"output/{absent} and report/, on which no result depends")
    return audit


def _check_commitments(
    audit: Audit, folder: Path, manifest: Manifest, seed: str, published: Sequence[str]
) -> None:
    path, own = folder / MANIFEST, commit(manifest, seed)
    with audit.checking("the seed, config and entrants match the manifest's commitment"):
        if own != manifest.commitment:
            raise CheckFailed(f"{path}: its seed, config or entrants are not those that it committed to.")
    if manifest.secret_commitment is not None:
        beacon = ", with no beacon" if manifest.beacon is None else ", and from the beacon"
        with audit.checking(f"the seed follows from the secret and the entrants{beacon}"):
            secret = manifest.secret or ""
            if commit_to_secret(secret) != manifest.secret_commitment:
                raise CheckFailed(f"{path}: its secret is not the one that was committed to.")
            if mixed_seed(secret, manifest.entrants, manifest.beacon) != seed:
                raise CheckFailed(f"{path}: its seed does not follow from its secret, entrants and beacon.")
        if manifest.beacon is not None:
            audit.unchecked.append(
                f"that the beacon, {quote(manifest.beacon)}, is the public value announced"
            )
    for commitment in published:
        with audit.checking(f"the published commitment {commitment} holds"):
            if commitment not in (own, manifest.secret_commitment):
                raise CheckFailed(f"{path}: it does not match the published commitment {commitment}.")
    if own not in published:
        audit.unchecked.append(
            "that the run's commitment is the one published at its start: pass --commitment"
        )


def _check_entrants(audit: Audit, folder: Path, manifest: Manifest) -> None:
    stored = [entrant for entrant in manifest.entrants if entrant.has_files]
    if not stored:
        return
    if not os.path.lexists(folder / ENTRANTS):
        audit.unchecked.append(f"the entrants' files and their hashes: {ENTRANTS}/ is not in the folder")
        return
    with audit.checking("the entrants' files have the manifest's hashes"):
        for entrant in stored:
            with audit.checking():
                check_copy(folder, entrant.name, entrant.source, entrant.sha256)
        sources = {entrant.source for entrant in stored}
        for name in files_under(folder, ENTRANTS):
            parts = name.split("/")
            if "/".join(parts[:3]) not in sources and not any(map(is_litter, parts)):
                raise CheckFailed(f"{folder / name}: this extra file belongs to no entrant.")


def check_copy(folder: Path, name: str, source: str, sha256: str | None) -> Path:
    """The path of an entrant's stored copy, if that is as it played."""
    if not source.startswith(f"{ENTRANTS}/"):
        raise CheckFailed(
            f"{folder / MANIFEST}: the path of {name}, {quote(source)}, leads outside {ENTRANTS}/."
        )
    path = inside(folder, source)
    if not os.path.exists(path):
        raise CheckFailed(f"{path}: the copy of {name} is missing.")
    if hash_entry(path) != sha256:
        crlf = any(b"\r\n" in _start_of(file) for file in entry_files(path).values())
        hint = " It has Windows line ends: if git put them in, clone with `-c core.autocrlf=false`." * crlf
        raise CheckFailed(f"{path}: this is not {name} as it played; its hash is not the manifest's.{hint}")
    return path


def _start_of(path: Path) -> bytes:
    with open(path, "rb") as file:
        return file.read(200)


def _check_games(
    audit: Audit,
    folder: Path,
    manifest: Manifest,
    schedule: Schedule,
    progress: Callable[[int, int], None] | None,
) -> bool:
    ruleset, before, expected = manifest.ruleset(), len(audit.problems), set()
    while schedule.next_round():
        for fixture in schedule.fixtures():
            expected.add(log_name(fixture.slot, manifest.config.compress))
            with audit.checking():
                schedule.record(read_game(folder, manifest, ruleset, fixture))
            if audit.has_seen_enough:
                return False
            if progress:
                progress(len(expected), schedule.total)
        if len(audit.problems) > before:
            return False
        schedule.close_round()
    with audit.checking(f"the {len(expected):,} logs are the games of the schedule, and every move is legal"):
        for name in files_under(folder, GAMES):
            if name not in expected and not audit.has_seen_enough:
                audit.problems.append(f"{folder / name}: this extra file is no game of the schedule.")
    return True


def files_under(folder: Path, name: str) -> Iterator[str]:
    """Paths relative to `folder`, in order. A link counts as a file, and is not followed."""
    pending = [name]
    while pending:
        current = pending.pop()
        with os.scandir(inside(folder, current)) as entries:
            found = sorted((entry.name, entry.is_dir(follow_symlinks=False)) for entry in entries)
        pending += [f"{current}/{part}" for part, is_folder in reversed(found) if is_folder]
        for part, is_folder in found:
            if not is_folder and not (is_litter(part) and (".jsonl" not in part or part.startswith("._"))):
                yield f"{current}/{part}"


def _check_tables(results: Results) -> None:
    agreed = replace(results, standings=_agreed_standings(results))
    for name, chunks in render_tables(agreed).items():
        if name == LEADERBOARD_JSON:
            continue
        path = inside(results.folder, name)
        if not path.is_file():
            raise CheckFailed(f"{path}: it is missing. `windcity leaderboard` writes it again.")
        expected = (line for chunk in chunks for line in chunk.splitlines())
        with open(path, "rb") as file:
            found = (
                line.removeprefix(b"\xef\xbb\xbf").rstrip(b"\r\n")
                for line in iter(lambda: file.readline(2**16), b"")
            )
            for number, (right, written) in enumerate(zip_longest(expected, found, fillvalue=b""), 1):
                if right != written:
                    raise CheckFailed(f"{path}, line {number}: the logs give {quote(right.decode())} here.")


def _agreed_standings(results: Results) -> list[Standing]:
    """The recomputed standings, with the stored ratings where those differ only by rounding."""
    path = inside(results.folder, LEADERBOARD_JSON)
    text = decode(read_bytes(path, 32 * 2**20), str(path))
    try:
        stored = msgspec.json.decode(text, type=_Leaderboard).standings
    except JSON_ERRORS as error:
        raise CheckFailed(f"{path}: this is not a leaderboard ({quote(str(error))}).") from None
    if len(stored) != len(results.standings):
        raise CheckFailed(f"{path}: it has {len(stored)} rows for {len(results.standings)} bots.")
    agreed: list[Any] = []
    for index, (standing, row) in enumerate(zip(results.standings, stored, strict=True)):
        agreed.append(dict(standing))
        for key, right in agreed[-1].items():
            found = row.get(key)
            slack = _TOLERANCE.get(key)
            if slack and type(found) in (int, float) and right - slack <= found <= right + slack:
                agreed[-1][key] = type(right)(found)
            elif key == "clear_of_next" and isinstance(found, bool) and _is_borderline(results, index):
                agreed[-1][key] = found
            elif found != right:
                raise CheckFailed(
                    f"{path}: row {index + 1} has `{key}` {quote(found)}, but the logs give {quote(right)}."
                )
    return agreed


def _is_borderline(results: Results, index: int) -> bool:
    pair = [standing["bot"] for standing in results.standings[index : index + 2]]
    return len(pair) == 2 and abs(lead(results.ratings, *pair) - 1) < 0.001


class _Leaderboard(msgspec.Struct):
    standings: list[dict[str, Any]]
