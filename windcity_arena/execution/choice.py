"""Picks where games are played. It is apart from `executors`, which the cluster imports."""

from collections.abc import Sequence

from windcity_arena.base import Entrant, Warn
from windcity_arena.execution.executors import Executor, local_executor
from windcity_arena.referee import Isolation


def open_executor(
    isolation: Isolation, workers: int | None, cluster: str | None, entrants: Sequence[Entrant], warn: Warn
) -> Executor:
    """The cluster at that address, or else this machine."""
    if cluster is None:
        return local_executor(isolation, workers)
    from windcity_arena.execution.cluster.executor import ClusterExecutor

    return ClusterExecutor(cluster, isolation, entrants, warn)
