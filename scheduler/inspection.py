"""Suggestions and scores with all their features, as tables. Nothing here writes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

from linkcast.config import Job
from linkcast.connector.database import Database
from linkcast.connector.lookup import names_of
from linkcast.connector.snapshot import Snapshot
from linkcast.cores import in_parallel
from linkcast.errors import DataError
from linkcast.progress import log, stage
from linkcast.scheduler.preparation import prepare
from linkcast.trainer.graph import Graph
from linkcast.trainer.pair_scoring import details, locate_pairs, score_pairs
from linkcast.trainer.pipeline import Pipeline
from linkcast.trainer.ranking import suggestible, top_of
from linkcast.trainer.shards import shards


def preview(database: Database, job: Job, snapshot: Snapshot, keys: Sequence[Any] | None) -> pd.DataFrame:
    nodes, chosen = snapshot.nodes, snapshot.nodes.is_source
    if keys is not None:
        texts = pd.Index([str(key) for key in nodes.keys])
        for missing in sorted(set(map(str, keys)) - set(texts[chosen])):
            raise DataError(f"No {job.label} has the {job.key} {missing!r}.")
        chosen = chosen & texts.isin(list(map(str, keys)))
    ready = prepare(database, job, snapshot)

    def of_shard(people: ndarray) -> pd.DataFrame:
        scored, table = suggestible(ready.pipeline, ready.model, people)
        return top_of(table, job.top).join(details(scored).drop(columns=["score", "votes"]))

    people = np.flatnonzero(chosen)
    table = pd.concat(in_parallel(of_shard, shards(ready.pipeline.graph, people) or [people]), ignore_index=True)
    source, target = table.pop("source").to_numpy(), table.pop("target").to_numpy()
    front = {"tenant": nodes.tenant_name[source]} if job.within else {}
    for end, numbers in (("source", source), ("target", target)):
        front |= {end: nodes.keys[numbers], f"{end}_name": names_of(database, nodes.ids[numbers])}
    return pd.concat([pd.DataFrame(front).infer_objects(), table.pop("rank"), table], axis=1)


def score(database: Database, job: Job, snapshot: Snapshot, asked: pd.DataFrame) -> pd.DataFrame:
    """`asked` has the text columns source and target, and tenant where the job has tenants."""
    if job.within and "tenant" not in asked:
        raise DataError("Keys are unique only within a tenant, so the pairs need a column named tenant.")
    asked = asked[["tenant"] * bool(job.within) + ["source", "target"]].reset_index(drop=True)
    ready = prepare(database, job, snapshot)
    extended, source, target = locate_pairs(snapshot, asked, job.bipartite)
    pipeline = ready.pipeline
    if strangers := extended.nodes.keys[len(snapshot.nodes) :].tolist():
        log.warning(
            "%d keys are not in the graph, such as %r. They count as having no links.", len(strangers), strangers[0]
        )
        pipeline = Pipeline(Graph(extended, job), database, ready.model.learned)
    with stage("score", len(asked)):
        return pd.concat([asked, score_pairs(pipeline, ready.model, source, target)], axis=1)
