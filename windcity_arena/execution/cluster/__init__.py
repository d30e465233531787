"""Playing on an existing Dask cluster.

On the organiser's side, `executor` hands games to `dispatch`, which has a `worker_link` to each worker over
the `connection` to the scheduler. On a worker, a `worker_session` keeps the run's files and referees.
`requirements` and `file_transfer` have a half on each side.
"""

from windcity_arena.execution.cluster.executor import ClusterExecutor

__all__ = ["ClusterExecutor"]
