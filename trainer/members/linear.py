"""Logistic regression, and a support vector machine that is linear in a polynomial kernel's space."""

import numpy as np
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from linkcast.trainer.examples import Examples
from linkcast.trainer.predictors import Network, Polynomial


def logistic(examples: Examples, seed: int) -> Network:
    rows, linked, weight = examples.sample(40_000, seed)
    fitted = LogisticRegression(C=0.1, solver="newton-cholesky", tol=1e-3).fit(rows.astype(float), linked, weight)
    return Network(weights=[fitted.coef_.astype(np.float32)], biases=[fitted.intercept_.astype(np.float32)])


def polynomial_svm(examples: Examples, seed: int) -> Polynomial:
    """Degree three, on a fixed number of support vectors (Nyström), so that fitting is linear in the rows."""
    rows, linked, weight = examples.sample(8_000, seed)
    gamma = 0.3 / rows.shape[1]
    supports = min(96, len(rows))
    kernel = Nystroem("poly", gamma=gamma, coef0=1, degree=3, n_components=supports, random_state=seed)
    fitted = LinearSVC(C=0.1, dual=False, tol=1e-2).fit(kernel.fit_transform(rows.astype(float)), linked, weight)
    weights = fitted.coef_[0] @ kernel.normalization_
    return Polynomial(supports=(gamma * kernel.components_).astype(np.float32), weights=weights.astype(np.float32))
