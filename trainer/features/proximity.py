"""Katz, rooted PageRank, escape probability, PageRank product and preferential attachment (Song et al. 2009)."""

import threading
from collections.abc import Callable
from typing import ClassVar

import numpy as np

from linkcast.trainer import path_series
from linkcast.trainer.adjacency import OUT
from linkcast.trainer.features.family import Context, Family
from linkcast.trainer.pairs import Columns, Pairs
from linkcast.trainer.path_series import WALK_BETA, Entries, Series


class Proximity(Family):
    """Exact. Paths follow links in either direction, and PageRank follows them forward."""

    local, most_holdouts = False, 2
    estimator: ClassVar[Callable[[Series, int], Entries]] = path_series.exact

    def __init__(self, context: Context) -> None:
        layer = context.graph.links
        links, memory = layer.ties.matrix(), context.graph.job.model.memory_mb * 2**20 // (2 * self.most_holdouts)
        self._katz, self._walk = (type(self).estimator(series(links), memory) for series in (Series.katz, Series.walk))
        self._degree, self._pagerank = layer.degree, path_series.pagerank(layer.ties.matrix(OUT))
        self._returns, self._lock = np.full(len(layer.degree), np.nan, np.float32), threading.Lock()

    def columns(self, pairs: Pairs) -> Columns:
        a, b = pairs.source, pairs.target
        with self._lock:
            unknown = np.unique(np.r_[a, b])
            unknown = unknown[np.isnan(self._returns[unknown])].astype(a.dtype)
        there, returns = np.split(self._walk(np.r_[a, unknown], np.r_[b, unknown]).clip(0), [len(a)])
        with self._lock:
            self._returns[unknown] = returns
        back = there * self._degree[a] / np.maximum(self._degree[b], 1)  # A walk on undirected links is reversible.
        return {
            "katz": self._katz(a, b).clip(0),
            "rooted_pagerank": (1 - WALK_BETA) * there,
            "escape": path_series.escape(there, back, self._returns[a], self._returns[b]).clip(0, 1),
            "pagerank_product": self._pagerank[a] * self._pagerank[b],
            "preferential_attachment": self._degree[a] * self._degree[b],
        }


class ProximitySketch(Proximity):
    estimator = path_series.sketch


class ProximityEmbedding(Proximity):
    estimator = path_series.embedding
