"""Where games are played, on this machine or a cluster: jobs in, outcomes out."""

from typing import TYPE_CHECKING

from windcity_arena.faces import lazy_face

if TYPE_CHECKING:
    from .choice import open_executor
    from .cluster.executor import ClusterExecutor
    from .cores import default_workers
    from .environment import current_versions, describe_environment, differences
    from .executors import Executor, Key, LocalExecutor, local_executor
    from .fingerprint import Machine
    from .pool import MAX_WORKERS, ProcessPool, parallel_map
else:
    __getattr__, __dir__ = lazy_face(__name__)
