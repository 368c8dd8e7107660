"""Score shards on a Dask cluster. Workers only read; this process stays the one writer."""

import secrets
import threading
import warnings
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

from linkcast.config import Job
from linkcast.connection import Connection
from linkcast.connector.database import Database
from linkcast.connector.snapshot import Snapshot
from linkcast.cores import quiet_numerics
from linkcast.errors import ConfigError, LinkcastError
from linkcast.scheduler.preparation import Ready
from linkcast.trainer.graph import Graph
from linkcast.trainer.model import Model
from linkcast.trainer.pipeline import ByFamily, Pipeline
from linkcast.trainer.ranking import suggestible

_building = threading.Lock()
_built: dict[str, tuple[Database, Pipeline]] = {}  # In a worker: the pipeline of the latest run.


@dataclass(frozen=True)
class _Run:
    """All that a worker needs to rebuild the pipeline."""

    token: str
    connection: Connection
    bookmarks: frozenset[str]
    job: Job
    snapshot: Snapshot
    model: Model
    summaries: ByFamily


def on_cluster(address: str, database: Database, ready: Ready, parts: list[ndarray]) -> Iterator[pd.DataFrame]:
    """Each shard's table, in order."""
    try:
        from distributed import Client
    except ImportError as error:
        raise ConfigError("Running on Dask needs linkcast's `dask` extra.") from error
    if not database.connection:
        raise ConfigError("Dask workers connect by themselves, so they need a URI and password rather than a driver.")
    graph = ready.pipeline.graph
    nodes = replace(graph.nodes, keys=np.empty(0), tenant_name=np.empty(0), tenant_identity=graph.nodes.tenant)
    snapshot = replace(graph.snapshot, nodes=nodes)  # Workers get by without anyone's key.
    run = _Run(
        secrets.token_hex(8), database.connection, database.bookmarks(), graph.job, snapshot, ready.model,
        ready.pipeline.summaries,
    )  # fmt: skip
    try:
        client = Client(address, set_as_default=False, timeout=20)
    except (OSError, ValueError) as error:
        raise LinkcastError(f"Cannot reach a Dask scheduler at {address}.") from error
    with client:
        # As a task and not scattered, it is kept by the scheduler, and so outlives any worker.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            shared = client.submit(_unpack, [run], key=f"linkcast-run-{run.token}")
        pending: deque[Any] = deque()
        for people in parts:
            pending.append(client.submit(_score_shard, shared, people, pure=False))
            if len(pending) > 2 * sum(client.nthreads().values()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def _unpack(packed: list[_Run]) -> _Run:
    return packed[0]


def _score_shard(run: _Run, people: ndarray) -> pd.DataFrame:
    with quiet_numerics():
        with _building:
            if run.token not in _built:
                while _built:
                    _built.popitem()[1][0].close()
                database = Database.connect(run.connection, run.bookmarks)
                graph = Graph(run.snapshot, run.job)
                _built[run.token] = database, Pipeline(graph, database, run.model.learned, run.summaries)
            pipeline = _built[run.token][1]
        return suggestible(pipeline, run.model, people)[1]
