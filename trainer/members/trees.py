"""One entropy decision tree, and gradient boosting."""

import numpy as np
from numpy import ndarray
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.tree import DecisionTreeClassifier

from linkcast.trainer.examples import Examples
from linkcast.trainer.predictors import Trees

# A tree's nodes: whether each is a leaf, its feature, threshold, left child, right child and value.
Nodes = tuple[ndarray, ...]


def entropy_tree(examples: Examples, seed: int) -> Trees:
    rows, linked, weight = examples.sample(8_000, seed)
    leaf = int(np.clip(len(rows) // 100, 5, 60))
    fitted = DecisionTreeClassifier(criterion="entropy", max_depth=7, min_samples_leaf=leaf, random_state=seed)
    return from_tree(fitted.fit(rows, linked, weight))


def boosting(examples: Examples, seed: int) -> Trees:
    rows, linked, weight = examples.sample(40_000, seed)
    fitted = HistGradientBoostingClassifier(
        max_iter=60,
        learning_rate=0.15,
        max_depth=4,
        min_samples_leaf=int(np.clip(len(rows) // 50, 5, 50)),
        l2_regularization=10,
        max_features=0.4,
        max_bins=63,
        early_stopping=False,
        random_state=seed,
    )
    # Weighted rows make scikit-learn's binning many times slower, so rows are drawn by weight instead.
    drawn = (np.random.default_rng(seed).random(len(rows)) < weight / weight[linked].max()) | ~linked
    return from_boosting(fitted.fit(rows[drawn], linked[drawn]))


def from_tree(fitted: DecisionTreeClassifier) -> Trees:
    tree = fitted.tree_
    counts = tree.value[:, 0] * tree.n_node_samples[:, None] + 1
    log_odds = np.log(counts[:, 1] / counts[:, 0])
    nodes = tree.children_left < 0, tree.feature, tree.threshold, tree.children_left, tree.children_right, log_odds
    return _join([nodes], tree.max_depth)


def from_boosting(fitted: HistGradientBoostingClassifier) -> Trees:
    """scikit-learn has no public way to these trees; a test compares the result with its own predictions."""
    fields = ("is_leaf", "feature_idx", "num_threshold", "left", "right", "value")
    trees = [stage[0].nodes for stage in fitted._predictors]
    return _join([tuple(tree[name] for name in fields) for tree in trees], max(tree["depth"].max() for tree in trees))


def _join(trees: list[Nodes], depth: int) -> Trees:
    sizes = [len(tree[0]) for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]])
    is_leaf, feature, threshold, left, right, value = map(np.concatenate, zip(*trees, strict=True))
    is_leaf = is_leaf.astype(bool)
    children = np.c_[left, right] + np.repeat(roots, sizes)[:, None]
    children[is_leaf] = np.flatnonzero(is_leaf)[:, None]
    return Trees(
        roots=roots.astype(np.uint32),
        feature=np.where(is_leaf, 0, feature).astype(np.uint32),
        threshold=threshold.astype(np.float64),
        children=children.astype(np.uint32),
        value=value.astype(np.float32),
        depth=int(depth),
    )
