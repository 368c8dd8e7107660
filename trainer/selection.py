"""Feature selection, after Channabasava and Raghavendra 2022. Each selector gives a matrix of [input, feature]."""

import numpy as np
from numpy import ndarray

from linkcast.trainer.examples import Examples

ROWS = 20_000


def select(selector: str, examples: Examples) -> ndarray | None:
    if selector == "none":
        return None
    rows, linked, _ = examples.sample(ROWS, seed=0)
    varied = rows.std(axis=0) > 1e-6
    chosen = {"rank_sum": _rank_sum, "correlation": _correlation, "pca": _pca}[selector](rows[:, varied], linked)
    return (chosen @ np.eye(len(varied))[varied]).astype(np.float32) if len(chosen) else None


def _rank_sum(rows: ndarray, linked: ndarray) -> ndarray:
    """Those that differ between the classes. Large samples pass any test, so the effect must also be worth having."""
    from scipy.stats import mannwhitneyu

    test = mannwhitneyu(rows[linked], rows[~linked], method="asymptotic")
    auc = test.statistic / (linked.sum() * (~linked).sum())
    return np.eye(rows.shape[1])[(test.pvalue < 0.05) & (np.abs(auc - 0.5) >= 0.02)]


def _correlation(rows: ndarray, linked: ndarray) -> ndarray:
    """Of two that say the same, the one that says more about the link."""
    correlation = np.abs(np.corrcoef(np.c_[rows, linked].T))
    kept: list[int] = []
    for column in np.argsort(-correlation[-1, :-1], kind="stable"):
        if not (correlation[column, kept] > 0.9).any():
            kept.append(column)
    return np.eye(rows.shape[1])[sorted(kept)]


def _pca(rows: ndarray, _linked: ndarray) -> ndarray:
    from sklearn.decomposition import PCA

    fitted = PCA(0.95, svd_solver="full").fit(rows)
    return fitted.components_ / np.sqrt(fitted.explained_variance_)[:, None]
