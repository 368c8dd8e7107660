"""Score people shard by shard, while one writer stores the lists of the shards that are done."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, islice

import numpy as np
import pandas as pd
from numpy import ndarray

from linkcast.connector.database import Database
from linkcast.connector.lease import Lease
from linkcast.connector.records import RunReport
from linkcast.connector.snapshot import pair_codes, pair_ends
from linkcast.connector.writing import Writer
from linkcast.cores import in_parallel, meanwhile
from linkcast.progress import log, stage
from linkcast.scheduler.preparation import Ready
from linkcast.scheduler.refresh import Rescoring
from linkcast.trainer.exposure import within_cap
from linkcast.trainer.graph import Graph
from linkcast.trainer.ranking import suggestible, top_of
from linkcast.trainer.shards import FEWEST_PEOPLE, shards


def serve(
    database: Database,
    ready: Ready,
    lease: Lease | None,
    report: RunReport,
    *,
    rescoring: Rescoring | None,
    before_writing: Callable[[], None],
    remember: bool,
    dask: str | None,
) -> ndarray:
    """Bring everyone's lists up to date, or only those of a `rescoring`, counting into the report.

    With `remember`, return the pair codes of all lists.
    """
    graph, job = ready.pipeline.graph, ready.pipeline.graph.job
    people, kept = np.flatnonzero(graph.nodes.is_source), np.empty(0, np.int64)
    if rescoring:
        people, kept = rescoring.people, rescoring.kept
    report.rescored = len(people)
    writer, lists, deleted = Writer(database, job, graph.nodes, lease), [kept], []
    exposure = np.bincount(pair_ends(kept)[1], minlength=len(graph.nodes))
    parts, writing = _small_first(shards(graph, people)), 0.0
    with stage("score and write", len(people), report.seconds) as advance:
        tables = _tables(database, ready, parts, dask)
        with meanwhile(before_writing):
            first = list(islice(tables, 1))
        for shard, table in zip(parts, chain(first, tables), strict=True):
            if job.max_exposure:
                table = within_cap(table, exposure, job.max_exposure, job.top)
            table = top_of(table, job.top)
            if remember:
                lists.append(pair_codes(table["source"].to_numpy(), table["target"].to_numpy()))
            for start in range(0, len(shard), writer.people_per_transaction):
                batch, began = shard[start : start + writer.people_per_transaction], time.perf_counter()
                changes = writer.replace(batch, table[table["source"].isin(batch)], order_only=bool(rescoring))
                report.created += changes.created
                report.updated += changes.updated
                report.unchanged += changes.unchanged
                report.deleted += len(changes.deleted)
                if len(changes.deleted):
                    deleted.append(changes.deleted[["source", "target", "rank"]])
                writing += time.perf_counter() - began
                advance(len(batch))
    report.seconds["of which the writer"] = round(writing, 2)
    if deleted and not job.repeat:
        report.became_links = _became_links(graph, pd.concat(deleted))
    if report.became_links:
        log.info("Earlier suggestions that became links, by rank: %s", report.became_links)
    return np.concatenate(lists)


def _small_first(parts: list[ndarray]) -> list[ndarray]:
    """Writing takes longest, so it should not wait for a whole shard."""
    pieces = [piece for part in parts[:2] for piece in np.array_split(part, max(len(part) // FEWEST_PEOPLE // 2, 1))]
    return pieces + parts[2:]


def _tables(database: Database, ready: Ready, parts: list[ndarray], dask: str | None) -> Iterator[pd.DataFrame]:
    if dask:
        from linkcast.scheduler.cluster import on_cluster

        return on_cluster(dask, database, ready, parts)
    return in_parallel(lambda people: suggestible(ready.pipeline, ready.model, people)[1], parts)


def _became_links(graph: Graph, deleted: pd.DataFrame) -> dict[int, int]:
    deleted = deleted[deleted["target"] >= 0]
    if deleted.empty:
        return {}
    codes = pd.Index(pair_codes(deleted["source"].to_numpy(), deleted["target"].to_numpy()))
    return dict(sorted(Counter(deleted["rank"][codes.isin(graph.links.ties.outward_codes())].tolist()).items()))
