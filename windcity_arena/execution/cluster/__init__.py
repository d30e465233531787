"""Playing on an existing Dask cluster.

On the organiser's side, `executor` hands games to `dispatch`, which reaches each worker over `connection`.
On a worker, a `venue` keeps the run's files and referees. `needs` and `parcels` have a half on each side.
"""

from windcity_arena.execution.cluster.executor import ClusterExecutor

__all__ = ["ClusterExecutor"]
