"""Plays one tournament after another on the same workers."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from windcity_arena.base import CheckFailed, Entrant, FaultRecord, InputError, sync, sync_tree
from windcity_arena.execution import Executor, Key, local_executor
from windcity_arena.referee import Job, Outcome
from windcity_arena.results import OUTPUT, Results
from windcity_arena.season.voiding import is_played
from windcity_arena.tournament import RunPlan, Spectator, is_intact, read_results, refuse_exposure, run

Vouch = Callable[[str, FaultRecord], None]
"""Gets each forfeit with its bot's name before the game is stored, and raises if it must not count."""


class Workers:
    def __init__(self, count: int, cluster: str | None, spectator: Spectator) -> None:
        self.count = count
        self._cluster = cluster
        self._spectator = spectator
        self._executor: Executor | None = None
        self._isolation = ""
        self._checked: list[Entrant] = []

    def check(self, plan: RunPlan, folder: Path) -> None:
        """Raises whatever would keep `run` from starting, and writes nothing."""
        refuse_exposure(plan, folder)
        for entrant in plan.originals:
            if entrant.sha256 and not is_intact(Path(entrant.source), entrant.sha256):
                raise InputError(
                    f"{entrant.source}: this copy of {entrant.name} is missing or changed. Put it back as it "
                    f"was, with the SHA-256 {entrant.sha256}, or withdraw or strike the team."
                )
        if self._cluster is not None and any(each not in self._checked for each in plan.entrants):
            self.close()  # a cluster's workers are checked for the entrants on connecting
        self._started(plan)

    def run(self, plan: RunPlan, folder: Path, publish: Callable[[Results], None], vouch: Vouch) -> Results:
        """Plays the tournament, and syncs it to the disk: once it is recorded, it is never played again."""
        results = self._results(plan, folder, publish, vouch)
        for path in folder.iterdir():
            if path.name != OUTPUT:  # many small files, on which no result depends
                sync_tree(path)
        sync(folder)
        sync(folder.parent)
        return results

    def _results(
        self, plan: RunPlan, folder: Path, publish: Callable[[Results], None], vouch: Vouch
    ) -> Results:
        """Plays or resumes the tournament. If it was finished but never recorded, only reads it."""
        if is_played(folder):
            results = read_results(folder, workers=self.count)
            if (
                results.manifest.seed != plan.seed
                or results.manifest.config.tables != plan.draft.config.tables
            ):
                raise CheckFailed(f"{folder}: this is not what the journal started. Move it away.")
            return results
        try:
            executor = _Vouched(self._started(plan), vouch)
            return run(plan, folder, executor, publish, self._spectator, keep_executor=True)
        except BaseException:
            self.close()
            raise

    def _started(self, plan: RunPlan) -> Executor:
        isolation = plan.draft.isolation
        if isolation != self._isolation:
            self.close()
            self._isolation = isolation
        if self._executor is None:
            if self._cluster is None:
                self._executor = local_executor(isolation, self.count)
            else:
                from windcity_arena.execution import ClusterExecutor

                self._executor = ClusterExecutor(
                    self._cluster, isolation, plan.entrants, self._spectator.warn
                )
                self._checked = plan.entrants
        return self._executor

    def close(self) -> None:
        executor, self._executor = self._executor, None
        if executor:
            executor.close()


class _Vouched(Executor):
    def __init__(self, executor: Executor, vouch: Vouch) -> None:
        self._executor = executor
        self._vouch = vouch

    def play(self, jobs: Iterable[tuple[Key, Job]]) -> Iterator[tuple[Key, Outcome]]:
        for (key, job), outcome in self._executor.play(((key, job), job) for key, job in jobs):
            for entrant, seat in zip(job.entrants, outcome.seats, strict=True):
                if seat.forfeit:
                    self._vouch(entrant.name, seat.forfeit)
            yield key, outcome

    def close(self) -> None:
        self._executor.close()
