"""Taste in a few dimensions: a truncated SVD of who links to the most followed nodes (PureSVD: Cremonesi et al. 2010).

Only those landmarks' factors are kept. Anyone's own follow from their links to them, so a newcomer needs no refit.
"""

import numpy as np
from numpy import ndarray

from linkcast.trainer.compiled import compiled, compiled_in_any_order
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
        links = links_to(graph, self._row, summary["weight"])
        # On a large graph most people link to no landmark. They share the last row, which is zero.
        linking = np.flatnonzero(np.diff(links.indptr))
        self._taste_row = np.full(links.shape[0], -1, np.int32)
        self._taste_row[linking] = np.arange(len(linking))
        links = links[linking]
        links.resize(len(linking) + 1, links.shape[1])
        self._taste = links @ self._factors
        self._taste_length = np.sqrt(np.einsum("ij,ij->i", self._taste, self._taste)) + 1e-6
        self._appeal = self._factors * summary["size"]
        self._appeal /= np.linalg.norm(self._appeal, axis=1, keepdims=True) + 1e-6

    def columns(self, pairs: Pairs) -> Columns:
        source, target = pairs.each(self._taste_row[pairs.people]), self._taste_row.take(pairs.target)
        tables = self._taste, self._factors, self._appeal
        coarse, fine, cosine, alike = _products(source, target, self._row.take(pairs.target), *tables)
        length = self._taste_length.take(source)
        return {
            "latent_coarse": coarse,
            "latent": fine,
            "latent_cosine": cosine / length,
            "latent_alike": alike / (length * self._taste_length.take(target)),
        }


@compiled
def _products(
    source: ndarray, target: ndarray, landmark: ndarray, taste: ndarray, factors: ndarray, appeal: ndarray
) -> ndarray:
    products, rank = np.zeros((4, len(source)), np.float32), taste.shape[1]
    for pair in range(len(source)):
        a, b, row = source[pair], target[pair], landmark[pair]
        if a >= 0 and row >= 0:
            products[0, pair] = _dot(taste, a, factors, row, min(COARSE_RANK, rank))
            products[1, pair] = _dot(taste, a, factors, row, rank)
            products[2, pair] = _dot(taste, a, appeal, row, rank)
        if a >= 0 and b >= 0:
            products[3, pair] = _dot(taste, a, taste, b, rank)
    return products


@compiled_in_any_order
def _dot(left: ndarray, a: int, right: ndarray, b: int, length: int) -> float:
    total = np.float32(0)
    for k in range(np.uint32(length)):
        total += left[np.uint32(a), k] * right[np.uint32(b), k]
    return float(total)
