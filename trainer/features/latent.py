"""Taste in a few dimensions: a truncated SVD of who links to the most followed nodes (PureSVD: Cremonesi et al. 2010).

Only those landmarks' factors are kept. Anyone's own follow from their links to them, so a newcomer needs no refit.
"""

import numpy as np
from numpy import ndarray

from linkcast.trainer.compiled import compiled
from linkcast.trainer.features.family import Context, Family
from linkcast.trainer.features.landmarks import damping, links_to, most_followed, places
from linkcast.trainer.graph import Graph
from linkcast.trainer.pairs import Columns, Pairs

LANDMARKS, RANK, COARSE_RANK = 4096, 64, 16


class Latent(Family):
    early = True

    @staticmethod
    def summarise(graph: Graph) -> dict[str, ndarray]:
        landmarks = most_followed(graph, LANDMARKS)
        weight = damping(graph.links.followers[landmarks])
        links = links_to(graph, places(graph, graph.nodes.fingerprint[landmarks]), weight)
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
        self._row = places(graph, summary["landmarks"])
        self._factors = summary["factors"]
        self._taste = links_to(graph, self._row, summary["weight"]) @ self._factors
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


@compiled
def _products(
    source: ndarray, target: ndarray, taste: ndarray, row: ndarray, factors: ndarray, appeal: ndarray
) -> ndarray:
    products = np.empty((4, len(source)), np.float32)
    for pair in range(len(source)):
        a, b = source[pair], target[pair]
        landmark = row[b]
        coarse = fine = cosine = alike = np.float32(0)
        for k in range(taste.shape[1]):
            alike += taste[a, k] * taste[b, k]
        if landmark >= 0:
            for k in range(taste.shape[1]):
                fine += taste[a, k] * factors[landmark, k]
                cosine += taste[a, k] * appeal[landmark, k]
                if k == COARSE_RANK - 1:
                    coarse = fine
        products[0, pair], products[1, pair], products[2, pair], products[3, pair] = coarse, fine, cosine, alike
    return products
