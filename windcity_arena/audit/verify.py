"""Audits a results folder. It runs no bot, and trusts nothing that it can recompute."""

import os
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import islice, zip_longest
from pathlib import Path

import msgspec

from windcity_arena.base import CheckFailed, GameRecord, InputError, entry_files, hash_entry, is_litter, quote
from windcity_arena.execution import default_workers
from windcity_arena.report import SiteCheck, check_site
from windcity_arena.results import (
    ENTRANTS,
    LEADERBOARD_JSON,
    MANIFEST,
    MARKS,
    OUTPUT,
    Manifest,
    Results,
    Ruling,
    agreed_standings,
    canonical_hash,
    commit,
    files_under,
    inside,
    read_manifest,
    read_rulings,
    render_tables,
)
from windcity_arena.tournament import (
    Fixture,
    LogReferee,
    Progress,
    Record,
    Schedule,
    commit_to_secret,
    competitors_of,
    mixed_seed,
    refuse_unknown,
    results_of,
    seed_depends_on_entrants,
)

MAX_PROBLEMS = 20


@dataclass
class Audit:
    """What `verify` found. The folder passes if there are no `problems`."""

    problems: list[str] = field(default_factory=list)
    checked: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    rulings: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    """Changes of method or of seeds during a season."""
    left_out: list[str] = field(default_factory=list)
    """Those unchecked parts that are important enough for the verdict to name them."""
    results: Results | None = None
    """Recomputed from the logs. None if a log is wrong or missing."""

    @contextmanager
    def checking(self, claim: str = "") -> Iterator[None]:
        """Notes an error in the block as a problem. If the block finds none, `claim` has been checked."""
        before = len(self.problems)
        try:
            yield
        except (CheckFailed, InputError) as error:
            self.problems.append(str(error))
        if claim and len(self.problems) == before:
            self.checked.append(claim)

    def add_site(self, site: SiteCheck) -> None:
        self.problems += site.problems
        self.checked += site.checked
        self.unchecked += site.unchecked
        self.left_out += [gap.partition(": ")[0] for gap in site.unchecked]

    @property
    def has_seen_enough(self) -> bool:
        return len(self.problems) >= MAX_PROBLEMS


def audit_folder(
    folder: Path,
    commitments: Sequence[str] = (),
    progress: Progress | None = None,
    workers: int | None = None,
    with_entrants: bool = True,
) -> Audit:
    """`with_entrants` is false for a season's batch, since the season checks its entries once for all."""
    manifest = read_manifest(folder)
    if manifest.seed is None:
        raise CheckFailed(
            f"{folder / MANIFEST}: it reveals no seed, so the run is unfinished. Run the same command again."
        )
    audit, workers = Audit(), workers or default_workers()
    try:
        refuse_unknown(manifest.methods)
        _check_commitments(audit, folder, manifest, manifest.seed, commitments)
        if with_entrants:
            _check_entrants(audit, folder, manifest)
        schedule = Schedule(manifest, manifest.seed)
    except InputError as error:
        if audit.problems:  # the manifest was edited, which explains the error too
            return audit
        raise InputError(f"{folder / MANIFEST}: {error}") from None
    with LogReferee(folder, manifest, schedule.total, workers, progress) as referee:
        is_whole = _check_games(audit, schedule, referee)
    if is_whole:
        with audit.checking():
            _check_results(audit, folder, schedule, workers)
    else:
        audit.unchecked.append(
            "later rounds, the leaderboards and the site, which depend on the logs at fault"
        )
    audit.unchecked.append(
        "that the bots really chose these moves and made these faults: see `windcity reproduce`"
    )
    absent = "" if (folder / OUTPUT).is_dir() else " (absent)"
    audit.unchecked.append(f"output/{absent}, on which no result depends")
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
        entrants = " and the entrants" if seed_depends_on_entrants(manifest) else ""
        with audit.checking(f"the seed follows from the secret{entrants}{beacon}"):
            secret = manifest.secret or ""
            if commit_to_secret(secret) != manifest.secret_commitment:
                raise CheckFailed(f"{path}: its secret is not the one that was committed to.")
            if mixed_seed(secret, manifest) != seed:
                raise CheckFailed(f"{path}: its seed does not follow from its secret, entrants and beacon.")
        if manifest.beacon is not None:
            audit.unchecked.append(
                f"that the beacon, {quote(manifest.beacon)}, is the public value announced"
            )
    of_rulings: list[str] = []
    with suppress(CheckFailed):  # damaged rulings are reported with the results
        of_rulings = ruling_commitments(manifest, read_rulings(folder, competitors_of(manifest)))
    for commitment in published:
        with audit.checking(f"the published commitment {commitment} holds"):
            if commitment not in (own, manifest.secret_commitment, *of_rulings):
                raise CheckFailed(
                    f"{path}: it does not match the published commitment {commitment}. "
                    "If that came with a ruling, the ruling has been removed or changed."
                )
    if own not in published:
        audit.unchecked.append(
            "that the run's commitment is the one published at its start: pass --commitment"
            + (" once more, with the one that `run` printed" if published else "")
        )


def ruling_commitments(manifest: Manifest, rulings: Sequence[Ruling]) -> list[str]:
    """One for each ruling: a hash of the ruling and the commitment before it, starting from the run's.

    People keep these, so the hash of a stored ruling must never change.
    """
    chain = [manifest.commitment]
    for ruling in rulings:
        chain.append(canonical_hash([chain[-1], msgspec.to_builtins(ruling)]))
    return chain[1:]


def _check_entrants(audit: Audit, folder: Path, manifest: Manifest) -> None:
    stored = [entrant for entrant in manifest.entrants if entrant.has_files]
    if not stored:
        return
    folder = manifest.entrants_home(folder)
    if not has_entrants(folder):
        audit.left_out.append("the entrants' files")
        audit.unchecked.append(
            f"the entrants' files and their hashes: {ENTRANTS}/ is not in the folder, or is private"
        )
        return
    with audit.checking("the entrants' files have the manifest's hashes"):
        for entrant in stored:
            with audit.checking():
                copy = check_copy(folder, entrant.name, entrant.source, entrant.sha256)
                entrant.as_entrant(copy)  # which checks its seal
        sources = {path for entrant in stored for path in entrant.paths}
        for name in () if manifest.config.shared_entrants else sorted(files_under(folder, ENTRANTS)):
            parts = name.split("/")
            if "/".join(parts[:3]) not in sources and not any(map(is_litter, parts)):
                raise CheckFailed(f"{folder / name}: this extra file belongs to no entrant.")


def has_entrants(folder: Path) -> bool:
    """False for an export, and for other users of the organiser's machine, who may not read `entrants/`."""
    path = folder / ENTRANTS
    return path.is_symlink() or os.access(path, os.R_OK)


def check_copy(folder: Path, name: str, source: str, sha256: str | None) -> Path:
    """The path of an entrant's stored copy. Raises `CheckFailed` unless that has the hash `sha256`."""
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


def _check_games(audit: Audit, schedule: Schedule, referee: LogReferee) -> bool:
    def stored_games(fixtures: Iterator[Fixture], record: Record) -> None:
        for found in referee.outcomes(fixtures):
            if isinstance(found, GameRecord):
                record(found)
            elif found.problem not in audit.problems:
                audit.problems.append(found.problem)
                if audit.has_seen_enough:
                    return

    if not schedule.walk(stored_games):
        return False
    games = schedule.games()
    with audit.checking(f"the {len(games):,} logs are the games of the schedule, and every move is legal"):
        audit.problems += sorted(islice(referee.surplus(games), MAX_PROBLEMS))
    return True


def _check_results(audit: Audit, folder: Path, schedule: Schedule, workers: int) -> None:
    rulings = read_rulings(folder, competitors_of(schedule.manifest))
    results = audit.results = results_of(schedule, folder, schedule.manifest, rulings)
    for ruling in rulings:
        what = "is struck" if ruling.action == "strike" else "is reinstated"
        audit.rulings.append(f"{ruling.bot} {what} ({ruling.time}): {ruling.why}")
    if rulings:
        audit.unchecked.append("that the rulings are just: they are the organiser's word")
    follows = "the logs and the rulings" if rulings else "the logs"
    marks = ", marks.csv" if results.marks else ""
    if results.stages:
        audit.checked.append("who went through each stage follows from the logs")
    with audit.checking(f"the leaderboards{marks} and games.csv follow from {follows}"):
        _check_tables(results)
    audit.add_site(check_site(results, workers))


def _check_tables(results: Results) -> None:
    agreed = replace(results, standings=agreed_standings(results, inside(results.folder, LEADERBOARD_JSON)))
    tables = render_tables(agreed)
    if (
        results.manifest.methods.tables > 1
        and MARKS not in tables
        and os.path.lexists(results.folder / MARKS)
    ):
        raise CheckFailed(f"{results.folder / MARKS}: this tournament is no benchmark, so it has no marks.")
    for name, chunks in tables.items():
        if name == LEADERBOARD_JSON:
            continue
        path = inside(results.folder, name)
        if not path.is_file():
            raise CheckFailed(f"{path}: it is missing. `windcity leaderboard` writes it again.")
        expected = (line.removeprefix(BOM_UTF8) for chunk in chunks for line in chunk.splitlines())
        with open(path, "rb") as file:
            found = (
                line.removeprefix(BOM_UTF8).rstrip(b"\r\n")
                for line in iter(lambda: file.readline(2**16), b"")
            )
            for number, (right, written) in enumerate(zip_longest(expected, found, fillvalue=b""), 1):
                if right != written:
                    raise CheckFailed(f"{path}, line {number}: {_difference(right, written)}")


def _difference(right: bytes, written: bytes) -> str:
    """Quotes both lines, from a little before their first difference."""
    lines = [right.decode(), written.decode(errors="replace")]
    start = max(len(os.path.commonprefix(lines)) - 20, 0)  # noqa: RUF071 (these are not paths)
    ours, theirs = (quote(line[start : start + 40]) for line in lines)
    return f"the logs give {ours} here, but it has {theirs}."
