"""Which landmarks are followed together, beyond what the others explain (EASE: Steck 2019).

Each landmark is regressed on all the others: B = I - P / diag(P), where P is the inverse of the ridged Gram matrix.
"""

import numpy as np
from numpy import ndarray
from scipy.linalg import lapack

from linkcast.trainer.adjacency import row_arrays
from linkcast.trainer.compiled import compiled
from linkcast.trainer.features.family import Context, Family
from linkcast.trainer.features.landmarks import links_to, most_followed, places
from linkcast.trainer.graph import Graph
from linkcast.trainer.pairs import Columns, Pairs

LANDMARKS = 1536


class Companions(Family):
    @staticmethod
    def summarise(graph: Graph) -> dict[str, ndarray]:
        landmarks = graph.nodes.fingerprint[most_followed(graph, LANDMARKS)]
        weights = np.zeros((len(landmarks),) * 2, np.float32)
        if len(landmarks):
            links = links_to(graph, places(graph, landmarks), np.ones(len(landmarks), np.float32))
            gram = (links.T @ links).toarray()
            gram[np.diag_indices(len(gram))] = 1.5 * gram.diagonal() + 2 * gram.diagonal().mean()
            half = lapack.spotri(lapack.spotrf(gram, overwrite_a=True)[0], overwrite_c=True)[0]
            weights = (half + half.T) / -half.diagonal()[:, None]
            np.fill_diagonal(weights, 0)
        return {"landmarks": landmarks, "weights": np.ascontiguousarray(weights, np.float32)}

    def __init__(self, context: Context) -> None:
        self._weights, self._place = context.summary["weights"], places(context.graph, context.summary["landmarks"])
        links = links_to(context.graph, self._place, np.ones(len(self._weights), np.float32))
        self._links = row_arrays(links)
        self._undirected = context.graph.job.undirected

    def columns(self, pairs: Pairs) -> Columns:
        total, largest = _sums(*self._links, self._weights, pairs.source, self._place[pairs.target])
        columns = {"companions": total, "best_companion": largest, "target_is_landmark": self._place[pairs.target] >= 0}
        if self._undirected:
            columns["companions_back"] = _sums(*self._links, self._weights, pairs.target, self._place[pairs.source])[0]
        return columns


@compiled
def _sums(start: ndarray, followed: ndarray, weights: ndarray, person: ndarray, landmark: ndarray) -> ndarray:
    sums = np.zeros((2, len(person)), np.float32)
    for pair in range(len(person)):
        if landmark[pair] >= 0:
            for entry in range(start[person[pair]], start[person[pair] + 1]):
                weight = weights[landmark[pair], followed[entry]]
                sums[0, pair] += weight
                sums[1, pair] = max(sums[1, pair], weight)
    return sums
