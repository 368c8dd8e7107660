"""Labelled lists to learn from."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy import ndarray


@dataclass(frozen=True)
class Examples:
    features: ndarray  # [feature, row]
    linked: ndarray
    weight: ndarray  # Of a row. A hidden link weighs what it adds to its person's nDCG.
    start: ndarray  # List i is the rows from start[i] up to start[i + 1].

    def sample(self, most: int, seed: int, negatives_per_link: int = 5) -> tuple[ndarray, ndarray, ndarray]:
        """Rows, labels and weights as scikit-learn takes them. Thinning the non-links loses little and saves much."""
        random = np.random.default_rng(seed)
        links, others = np.flatnonzero(self.linked), np.flatnonzero(~self.linked)
        others = random.permutation(others)[: negatives_per_link * len(links)]
        share = min(1, most / (len(links) + len(others)))
        kept = [random.permutation(rows)[: max(2, int(share * len(rows)))] for rows in (links, others)]
        rows = np.sort(np.concatenate(kept))
        return self.features[:, rows].T, self.linked[rows], self.weight[rows]

    def only(self, keep: ndarray) -> "Examples":
        rows = np.flatnonzero(keep)
        return Examples(self.features[:, rows], self.linked[rows], self.weight[rows], np.searchsorted(rows, self.start))

    def with_features(self, features: ndarray) -> Self:
        return replace(self, features=features)
