"""What is global about a graph, stored by runs so that one person can be scored from their surroundings."""

from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy import ndarray

from linkcast.config import Job
from linkcast.connector.neighbourhood import MOST_LINKS
from linkcast.connector.snapshot import Snapshot
from linkcast.trainer.candidates import POPULAR, popular_by_tenant
from linkcast.trainer.graph import Graph
from linkcast.trainer.pipeline import ByFamily, Pipeline
from linkcast.trainer.scale import Scale
from linkcast.trainer.stored import Array, Arrays, Stored

MOST_HUBS = 50_000


class Overview(Stored, frozen=True):
    format: Literal[1] = 1
    scales: dict[str, Scale]
    summaries: dict[str, Arrays]
    popular: dict[str, list[Any]]  # The keys of those who are trending, by the text of the tenant's name.
    hubs: Array  # The fingerprints of the nodes that have more links than live scoring reads.
    hub_counts: Array

    @classmethod
    def of(cls, pipeline: Pipeline) -> Self:
        graph, nodes = pipeline.graph, pipeline.graph.nodes
        popular, start = popular_by_tenant(graph)
        lists = [part[: 2 * POPULAR + graph.job.top] for part in np.split(popular, start[1:-1]) if len(part)]
        degree = graph.links.degree
        hubs = np.flatnonzero(degree > MOST_LINKS // 2)  # Mutual links are two relationships.
        hubs = hubs[np.argsort(-degree[hubs], kind="stable")[:MOST_HUBS]]
        return cls(
            scales=graph.scales(),
            summaries={family: _halved(arrays) for family, arrays in pipeline.summaries.items()},
            popular={str(nodes.tenant_name[part[0]]): nodes.keys[part].tolist() for part in lists},
            hubs=nodes.fingerprint[hubs],
            hub_counts=np.array([counts[hubs] for counts in graph.links.counts()]),
        )

    @cached_property
    def full_summaries(self) -> ByFamily:
        """In the precision that the families compute in."""
        return {
            family: {name: values.astype(np.float32) if values.ndim == 2 else values for name, values in arrays.items()}
            for family, arrays in self.summaries.items()
        }

    def graph(self, part: Snapshot, job: Job) -> Graph:
        """Part of the graph, on the scale of the whole and with its hubs at their full size."""
        graph = Graph(part, job, self.scales)
        hub = pd.Index(self.hubs).get_indexer(part.nodes.fingerprint)
        cut_short = np.flatnonzero(hub >= 0)
        for counts, whole in zip(graph.links.counts(), self.hub_counts, strict=True):
            counts[cut_short] = np.maximum(counts[cut_short], whole[hub[cut_short]])
        return graph


def _halved(arrays: dict[str, ndarray]) -> dict[str, ndarray]:
    """Three digits are enough for a live score, and runs store these again and again."""
    return {name: values.astype(np.float16) if values.ndim == 2 else values for name, values in arrays.items()}
