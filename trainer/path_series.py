"""Entries of P = sum of (beta * M)^l up to a length: exactly, by sketch and by embedding (after Song et al. 2009).

Each estimator gives P less its first term, the identity, for any pairs.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy.sparse as sp
from numpy import ndarray

from linkcast.cores import in_parallel, threads

Entries = Callable[[ndarray, ndarray], ndarray]

KATZ_BETA, KATZ_LENGTH = 0.05, 6
WALK_BETA, WALK_LENGTH = 0.85, 12
HASHES, BUCKETS, LANDMARKS, RANK = 3, 1600, 1600, 30
_BLOCK = 64  # Columns multiplied at once; more no longer fit the processor's cache.


@dataclass(frozen=True)
class Series:
    step: sp.csr_array  # beta * M
    length: int

    @classmethod
    def katz(cls, links: sp.csr_array, length: int = KATZ_LENGTH) -> Self:
        vector, radius = np.ones(links.shape[0]), 1.0
        for _ in range(20):  # The series converges only for a beta below one over the largest eigenvalue.
            vector = links @ (vector / max(np.linalg.norm(vector), 1e-30))
            radius = float(np.linalg.norm(vector))
        return cls((links * min(KATZ_BETA, 0.5 / max(radius, 1))).astype(links.dtype), length)

    @classmethod
    def walk(cls, links: sp.csr_array, length: int = WALK_LENGTH) -> Self:
        return cls((sp.diags_array(WALK_BETA / np.maximum(links.sum(axis=1), 1)) @ links).astype(links.dtype), length)

    @property
    def size(self) -> int:
        return self.step.shape[0]

    def transposed(self) -> "Series":
        return Series(self.step.T.tocsr(), self.length)

    def times(self, right: sp.csc_array) -> ndarray:
        """(P - I) @ right."""
        term = (self.step @ right).toarray(order="C")
        total = term.copy()
        for _ in range(self.length - 1):
            term = self.step @ term
            total += term
        return total

    def times_wide(self, right: sp.csc_array) -> ndarray:
        result = np.empty(right.shape, self.step.dtype)
        starts = range(0, right.shape[1], _BLOCK)
        for at, block in zip(
            starts, in_parallel(lambda at: self.times(right[:, at : at + _BLOCK]), starts), strict=True
        ):
            result[:, at : at + _BLOCK] = block
        return result

    def indicator(self, nodes: ndarray, columns: ndarray, width: int) -> sp.csc_array:
        return sp.csc_array((np.ones(len(nodes), self.step.dtype), (nodes, columns)), shape=(self.size, width))


def exact(series: Series, memory: int) -> Entries:
    """Whole rows, a block of sources at a time."""
    backward = series.transposed()
    width = int(np.clip(memory // (12 * series.size * threads()), 1, _BLOCK))

    def entries(source: ndarray, target: ndarray) -> ndarray:
        values = np.empty(len(source), series.step.dtype)
        distinct, which = np.unique(source, return_inverse=True)
        order = np.argsort(which, kind="stable")
        for at in range(0, len(distinct), width):
            block = distinct[at : at + width]
            pairs = order[slice(*np.searchsorted(which, [at, at + width], sorter=order))]
            rows = backward.times(series.indicator(block, np.arange(len(block)), len(block)))
            values[pairs] = rows[target[pairs], which[pairs] - at]
        return values

    return entries


def sketch(series: Series, memory: int, buckets: int = BUCKETS) -> Entries:
    """Targets share columns at random. A shared column only adds, so the least over several is never too low."""
    buckets = int(np.clip(memory // (4 * series.size * HASHES), 1, min(buckets, series.size)))
    random, nodes = np.random.default_rng(0), np.arange(series.size)
    hashes = [random.permutation(series.size) % buckets for _ in range(HASHES)]
    tables = [series.times_wide(series.indicator(nodes, bucket, buckets)) for bucket in hashes]
    return lambda source, target: np.min([t[source, h[target]] for t, h in zip(tables, hashes, strict=True)], axis=0)


def embedding(series: Series, memory: int, landmarks: int = LANDMARKS, rank: int = RANK) -> Entries:
    """P ~ U V, from the rows and columns of landmarks drawn by PageRank. The core is factored by truncated SVD."""
    count = int(np.clip(memory // (4 * series.size * 2), 1, min(landmarks, series.size)))
    chance = pagerank(series.step.sign())
    chosen = np.random.default_rng(0).choice(series.size, count, replace=False, p=chance / chance.sum())
    picker = series.indicator(chosen, np.arange(count), count)
    columns = series.times_wide(picker)
    left, sizes, right = np.linalg.svd(columns[chosen])
    kept = np.flatnonzero(sizes[:rank] > sizes[0] * 1e-6)
    u = columns @ (right[kept].T / sizes[kept])
    del columns
    v = series.transposed().times(picker @ sp.csc_array(left[:, kept]))
    return lambda source, target: np.einsum("ij,ij->i", u[source], v[target])


def pagerank(links: sp.csr_array) -> ndarray:
    """Scaled so that the mean is one."""
    flow, rank = Series.walk(links).transposed().step, np.ones(links.shape[0])
    for _ in range(60):
        rank = flow @ rank
        rank += 1 - rank.mean()  # What restarts, and what reaches a dead end, is spread evenly.
    return rank


def escape(there: ndarray, back: ndarray, source_returns: ndarray, target_returns: ndarray) -> ndarray:
    """The chance of reaching y from x before returning or restarting: P[x,y] / (P[x,x] P[y,y] - P[x,y] P[y,x])."""
    return there / np.maximum((1 + source_returns) * (1 + target_returns) - there * back, 1e-6)
