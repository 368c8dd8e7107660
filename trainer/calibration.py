"""From margins to the chance of a link.

Margins order one person's list and say nothing of how many links that person will make. So a chance has two parts:
the pair's share of its list, and the person's appetite, which is the same for the whole list and leaves its order be.
"""

from typing import Any, Self

import numpy as np
from numpy import ndarray
from scipy.special import expit

from linkcast.trainer.pairs import Pairs
from linkcast.trainer.stored import Array, Stored

FLATTEST = 0.01  # Of a slope: calibrating must never turn a list over.


class Appetite(Stored, frozen=True):
    """The logarithm of how many of a list's pairs will link: Poisson regression on the list's mean features."""

    weights: Array

    @classmethod
    def fit(cls, pairs: Pairs, features: ndarray, linked: ndarray, weight: ndarray) -> Self:
        """`weight` is how many people each list stands for."""
        from sklearn.linear_model import PoissonRegressor

        hits = pairs.total(linked)
        # The penalty stands against the links seen, not the lists: few links then move the weights little.
        penalty = 30 / linked.sum() * np.average(hits, weights=weight)
        fitted = PoissonRegressor(alpha=penalty, solver="newton-cholesky", tol=1e-4)
        return cls(weights=fitted.fit(_list_means(pairs, features).T, hits, weight).coef_.astype(np.float32))

    def of(self, pairs: Pairs, features: ndarray) -> ndarray:
        return pairs.each(_list_means(pairs, (self.weights @ features)[None])[0])


class Calibration(Stored, frozen=True):
    """Platt scaling on the pair's log share and the person's appetite."""

    temperature: float
    slope: float
    appetite: float
    intercept: float

    @classmethod
    def fit(cls, pairs: Pairs, margin: ndarray, appetite: ndarray, linked: ndarray, weight: ndarray) -> Self:
        from sklearn.linear_model import LogisticRegression

        def fit(*inputs: ndarray) -> Any:
            regression = LogisticRegression(C=10, solver="newton-cholesky", tol=1e-6)
            return regression.fit(np.column_stack(inputs), linked, pairs.each(weight / weight.mean()))

        temperature = 1 / (_spread_within(pairs, margin) + 1e-9)
        if not 0 < linked.sum() < len(linked):
            rate = (linked.sum() + 0.5) / (len(linked) + 1)
            return cls(temperature=temperature, slope=FLATTEST, appetite=0, intercept=np.log(rate / (1 - rate)))
        # The first slope found is the temperature at which shares are best taken.
        temperature *= max(fit(_log_share(pairs, temperature * margin), appetite).coef_[0, 0], FLATTEST)
        fitted = fit(_log_share(pairs, temperature * margin), appetite)
        if (slope := fitted.coef_[0, 0]) < FLATTEST:
            slope, fitted = FLATTEST, fit(appetite)
        return cls(temperature=temperature, slope=slope, appetite=fitted.coef_[0, -1], intercept=fitted.intercept_[0])

    def chance(self, pairs: Pairs, margin: ndarray, appetite: ndarray) -> ndarray:
        log_share = _log_share(pairs, self.temperature * margin)
        return expit(self.slope * log_share + self.appetite * appetite + self.intercept)


def _log_share(pairs: Pairs, margin: ndarray) -> ndarray:
    top = pairs.best(margin, -np.inf)
    below = margin - pairs.each(np.where(np.isfinite(top), top, 0))
    total = pairs.total(np.exp(np.minimum(below, 0)) * pairs.usual)
    return below - pairs.each(np.log(np.maximum(total, 1)))


def _list_means(pairs: Pairs, matrix: ndarray) -> ndarray:
    size = np.maximum(pairs.total(pairs.usual), 1)
    return np.array([pairs.total(values * pairs.usual) / size for values in matrix])


def _spread_within(pairs: Pairs, margin: ndarray) -> float:
    return float(np.std(margin - pairs.each(_list_means(pairs, margin[None])[0])))
