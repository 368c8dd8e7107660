"""How good each person's top k is. Every hidden link counts, whether or not it was a candidate."""

import numpy as np
from numpy import ndarray

from linkcast.trainer.pairs import Pairs


def ideal_gain(wanted: ndarray, k: int) -> ndarray:
    return np.cumsum(1 / np.log2(np.arange(k) + 2))[np.clip(wanted, 1, k) - 1]


def ndcg(pairs: Pairs, values: ndarray, linked: ndarray, wanted: ndarray, k: int) -> ndarray:
    """For each person, given how many hidden links they have."""
    rank = pairs.rank(values, k)
    return pairs.total((linked & (rank < k)) / np.log2(rank + 2)) / ideal_gain(wanted, k)


def ranking_metrics(pairs: Pairs, values: ndarray, linked: ndarray, wanted: ndarray, k: int) -> dict[str, ndarray]:
    rank = pairs.rank(values, k)
    hit = np.zeros((len(pairs.people), k))
    found = linked & (rank < k)
    hit[pairs.place[found], rank[found]] = 1
    hits = hit.sum(axis=1)
    return {
        "precision": hits / k,
        "recall": hits / np.maximum(wanted, 1),
        "ndcg": ndcg(pairs, values, linked, wanted, k),
        "map": (hit * hit.cumsum(axis=1) / np.arange(1, k + 1)).sum(axis=1) / np.clip(wanted, 1, k),
        "hit_rate": 1.0 * (hits > 0),
    }
