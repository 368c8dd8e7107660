"""Label all nodes at once, after McAuley and Leskovec 2012.

F(y) = sum of y_i * u_i + sum over pairs of w_ij * [y_i = y_j], with labels of -1 and 1, u = x . theta, w = phi . eta.
While eta is never negative, a minimum cut finds the y that maximises F exactly.
"""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from numpy import ndarray
from scipy.sparse.csgraph import breadth_first_order, maximum_flow

STEPS, RATE, PENALTY = 30, 0.03, 1e-3


@dataclass(frozen=True)
class Affinities:
    first: ndarray
    second: ndarray
    pair_features: ndarray  # [pair, feature], never negative.

    def best_labels(self, unary: ndarray, pairwise: ndarray) -> ndarray:
        size = len(unary)
        nodes, source, sink, used = np.arange(size), size, size + 1, pairwise > 0
        tail = np.r_[np.where(unary > 0, source, nodes), self.first[used], self.second[used]]
        head = np.r_[np.where(unary > 0, nodes, sink), self.second[used], self.first[used]]
        capacity = np.r_[2 * np.abs(unary), pairwise[used], pairwise[used]]
        # SciPy's flows are 32-bit integers.
        capacity = np.round(capacity * (2**30 / np.max([2 * np.abs(unary).sum(), capacity.max(initial=0), 1e-30])))
        graph = sp.csr_array((capacity.astype(np.int32), (tail, head)), shape=(size + 2,) * 2)
        residual = graph - maximum_flow(graph, source, sink).flow
        residual.eliminate_zeros()
        labels = np.full(size + 2, -1)
        labels[breadth_first_order(residual, source, return_predecessors=False)] = 1
        return labels[:size]

    def margins(self, unary: ndarray, pairwise: ndarray) -> tuple[ndarray, ndarray]:
        """The best labels, and how strongly each node leans to 1 given its neighbours' labels."""
        labels, size = self.best_labels(unary, pairwise), len(unary)
        pull = np.bincount(self.first, pairwise * labels[self.second], size)
        return labels, unary + (pull + np.bincount(self.second, pairwise * labels[self.first], size)) / 2

    def fit(self, features: ndarray, truth: ndarray, start: ndarray, known: ndarray) -> tuple[ndarray, ndarray]:
        """theta and eta, by a structured SVM on balanced error (projected subgradient), from a first theta.

        The labels of the `known` nodes are given, and only the others' are learned from.
        """
        positives, negatives = (max(int(np.sum((truth == label) & ~known)), 1) for label in (1, -1))
        cost = ~known / np.where(truth > 0, 2 * positives, 2 * negatives)
        scale = 1 / np.count_nonzero(~known)  # Brings F to the size of the loss, which is at most one.
        weights = np.r_[start, np.zeros(self.pair_features.shape[1])]
        best, lowest, squares = weights, np.inf, np.full(len(weights), 1e-12)
        for _ in range(STEPS):
            theta, eta = np.split(weights, [len(start)])
            unary = clamp(scale * features @ theta - truth * cost / 2, truth * known)
            labels = self.best_labels(unary, scale * self.pair_features @ eta)
            difference = scale * (self._statistics(features, labels) - self._statistics(features, truth))
            objective = PENALTY * weights @ weights + cost @ (labels != truth) + weights @ difference
            if objective < lowest:
                best, lowest = weights, objective
            gradient = 2 * PENALTY * weights + difference
            squares += gradient**2
            weights = weights - RATE * gradient / np.sqrt(squares)
            weights[len(start) :] = weights[len(start) :].clip(0)
        theta, eta = np.split(best, [len(start)])
        return theta, eta

    def _statistics(self, features: ndarray, labels: ndarray) -> ndarray:
        return np.r_[labels @ features, (labels[self.first] == labels[self.second]) @ self.pair_features]


def clamp(unary: ndarray, given: ndarray) -> ndarray:
    """Make the nodes whose label is given as -1 or 1 keep it."""
    return np.where(given != 0, given * 50 * max(np.abs(unary).max(initial=0), 1e-9), unary)
