"""Taste in a few dimensions: a truncated SVD of who links to the most followed nodes (PureSVD: Cremonesi et al. 2010).

Only those landmarks' factors are kept. Anyone's own follow from their links to them, so a newcomer needs no refit.
"""

import numpy as np
import pandas as pd
import scipy.sparse as sp
from numpy import ndarray

from linkcast.trainer.adjacency import OUT
from linkcast.trainer.compiled import compiled
from linkcast.trainer.features.family import Context, Family
from linkcast.trainer.graph import Graph
from linkcast.trainer.pairs import Columns, Pairs

LANDMARKS, RANK, COARSE_RANK = 4096, 32, 16


class Latent(Family):
    early = True

    @staticmethod
    def summarise(graph: Graph) -> dict[str, ndarray]:
        followers = graph.links.followers
        landmarks = np.sort(np.argsort(-followers, kind="stable")[: min(LANDMARKS, np.count_nonzero(followers))])
        weight = _damping(followers[landmarks])
        links = _links_to(graph, landmarks, weight)
        factors, size = np.zeros((len(landmarks), RANK), np.float32), np.zeros(RANK, np.float32)
        if len(landmarks):
            # Subspace iteration on the landmarks' side alone, which stays small however many people there are.
            links = links[np.flatnonzero(np.diff(links.indptr))]
            basis = np.random.default_rng(0).normal(size=(len(landmarks), RANK + 16)).astype(np.float32)
            for _ in range(4):
                basis = np.linalg.qr(links.T @ (links @ basis))[0]
            image = links @ basis
            squares, turn = np.linalg.eigh(image.T @ image)
            rank = min(RANK, len(squares))
            factors[:, :rank], size[:rank] = basis @ turn[:, ::-1][:, :rank], np.sqrt(squares[::-1][:rank].clip(0))
        return {"landmarks": graph.nodes.fingerprint[landmarks], "weight": weight, "factors": factors, "size": size}

    def __init__(self, context: Context) -> None:
        graph, summary = context.graph, context.summary
        at = pd.Index(summary["landmarks"]).get_indexer(graph.nodes.fingerprint)
        landmarks = np.flatnonzero(at >= 0)
        self._row, self._factors = at, np.vstack([summary["factors"], np.zeros((1, RANK), np.float32)])
        self._taste = _links_to(graph, landmarks, summary["weight"][at[landmarks]]) @ self._factors[at[landmarks]]
        self._taste_length = np.linalg.norm(self._taste, axis=1) + 1e-6
        self._appeal = self._factors * summary["size"]
        self._appeal /= np.linalg.norm(self._appeal, axis=1, keepdims=True) + 1e-6

    def columns(self, pairs: Pairs) -> Columns:
        tables = self._taste, self._row, self._factors, self._appeal
        coarse, fine, cosine, alike = _products(pairs.source, pairs.target, *tables)
        length = self._taste_length[pairs.source]
        return {
            "latent_coarse": coarse,
            "latent": fine,
            "latent_cosine": cosine / length,
            "latent_alike": alike / (length * self._taste_length[pairs.target]),
        }


def _damping(degree: ndarray) -> ndarray:
    return (degree + 3) ** np.float32(-0.35)


def _links_to(graph: Graph, landmarks: ndarray, weight: ndarray) -> sp.csr_array:
    ties = graph.links.ties
    column = np.full(ties.size, -1, np.int32)
    column[landmarks] = np.arange(len(landmarks))
    entries = np.flatnonzero((column[ties.neighbour] >= 0) & (ties.direction & OUT > 0))
    start, columns = np.searchsorted(entries, ties.start), column[ties.neighbour[entries]]
    values = np.repeat(_damping(graph.links.followees), np.diff(start)) * weight[columns]
    return sp.csr_array((values, columns, start), shape=(ties.size, len(landmarks)))


@compiled
def _products(
    source: ndarray, target: ndarray, taste: ndarray, row: ndarray, factors: ndarray, appeal: ndarray
) -> ndarray:
    products = np.empty((4, len(source)), np.float32)
    for pair in range(len(source)):
        a, b = source[pair], target[pair]
        landmark = row[b]
        coarse = fine = cosine = alike = np.float32(0)
        for k in range(RANK):
            alike += taste[a, k] * taste[b, k]
        if landmark >= 0:
            for k in range(RANK):
                fine += taste[a, k] * factors[landmark, k]
                cosine += taste[a, k] * appeal[landmark, k]
                if k == COARSE_RANK - 1:
                    coarse = fine
        products[0, pair], products[1, pair], products[2, pair], products[3, pair] = coarse, fine, cosine, alike
    return products
