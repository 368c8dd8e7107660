"""Fitted members as plain arrays. They outlive any version of the library that fitted them, and score faster.

Each maps a matrix of [feature, row] to margins: the larger, the likelier the link.
"""

import base64
from functools import cached_property
from typing import Annotated, Any, Literal, Self
from zipfile import BadZipFile

import numpy as np
from numpy import ndarray
from pydantic import Field, model_validator

from linkcast.trainer.compiled import compiled
from linkcast.trainer.stored import Array, Stored

# What scikit-learn's own models hold beyond the types that skops trusts. Tree indices are checked on loading.
_TREE_TYPES = ["sklearn.tree._tree.Tree"]


class Network(Stored, frozen=True):
    """With a single layer, a linear model."""

    kind: Literal["network"] = "network"
    weights: list[Array]  # [output, input]
    biases: list[Array]
    activation: Literal["relu", "tanh"] = "relu"

    def margin(self, features: ndarray) -> ndarray:
        return self.activations(features)[-1][0]

    def activations(self, features: ndarray) -> list[ndarray]:
        layers = [features]
        for depth, (weights, bias) in enumerate(zip(self.weights, self.biases, strict=True), 1):
            layer = weights @ layers[-1]
            layer += bias[:, None]
            if depth < len(self.weights):
                np.maximum(layer, 0, out=layer) if self.activation == "relu" else np.tanh(layer, out=layer)
            layers.append(layer)
        return layers


class Polynomial(Stored, frozen=True):
    """The sum over support vectors s of weight(s) * (s . x + 1)^3."""

    kind: Literal["polynomial"] = "polynomial"
    supports: Array
    weights: Array

    def margin(self, features: ndarray) -> ndarray:
        inner = self.supports @ features
        inner += 1
        return self.weights @ (inner * inner * inner)


class Trees(Stored, frozen=True):
    """The sum of the leaves that a row reaches. A leaf is its own child, so every row takes `depth` steps."""

    kind: Literal["trees"] = "trees"
    roots: Array
    feature: Array
    threshold: Array
    children: Array  # [node, whether the value is above the threshold]
    value: Array
    depth: int = Field(ge=0, le=64)

    @model_validator(mode="after")
    def _indices_fit(self) -> Self:
        """The compiled loop checks no bounds."""
        nodes = len(self.value)
        shapes = [array.shape for array in (self.feature, self.threshold, self.value, self.children, self.roots)]
        if shapes != [(nodes,)] * 3 + [(nodes, 2), (self.roots.size,)]:
            raise ValueError("the trees' arrays disagree")
        if any(array.dtype != np.uint32 for array in (self.roots, self.feature, self.children)):
            raise ValueError("the trees' indices are not whole numbers")
        if max(self.children.max(), self.roots.max()) >= nodes:
            raise ValueError("a tree points outside itself")
        return self

    def margin(self, features: ndarray) -> ndarray:
        if self.feature.max() >= len(features):
            raise ValueError("a tree asks for a feature that does not exist")
        arrays = self.roots, self.feature, self.threshold, self.children, self.value
        return _descend(np.ascontiguousarray(features, np.float32), *arrays, self.depth)


class Estimator(Stored, frozen=True):
    """Any scikit-learn classifier, kept by skops, which rebuilds only types that it trusts."""

    kind: Literal["estimator"] = "estimator"
    dump: str

    @classmethod
    def of(cls, fitted: Any) -> Self:
        import skops.io

        stored = cls(dump=base64.b64encode(skops.io.dumps(fitted)).decode())
        stored.__dict__["fitted"] = fitted  # A type that skops will not rebuild still serves the run that fitted it.
        return stored

    @cached_property
    def fitted(self) -> Any:
        import skops.io

        try:
            fitted = skops.io.loads(base64.b64decode(self.dump), trusted=_TREE_TYPES)
        except BadZipFile as error:
            raise ValueError("the estimator is not one that skops wrote") from error
        _check_trees(fitted, getattr(fitted, "n_features_in_", 0), set())
        return fitted

    def margin(self, features: ndarray) -> ndarray:
        if not features.shape[1]:
            return np.empty(0, np.float32)
        if hasattr(self.fitted, "decision_function"):
            return self.fitted.decision_function(features.T)
        chance = self.fitted.predict_proba(features.T)[:, 1].clip(1e-3, 1 - 1e-3)
        return np.log(chance / (1 - chance))


Predictor = Annotated[Network | Polynomial | Trees | Estimator, Field(discriminator="kind")]


def _check_trees(part: Any, inputs: int, seen: set[int]) -> None:
    """scikit-learn follows a tree's indices unchecked, so bad ones would crash the process."""
    if id(part) in seen:
        return
    seen.add(id(part))
    if type(part).__name__ == "Tree":
        inner = np.flatnonzero(part.children_left != -1)
        children = np.stack([part.children_left[inner], part.children_right[inner]])
        features = part.feature[inner]
        in_order = ((children > inner) & (children < part.node_count)).all() and 0 < part.node_count <= part.capacity
        if not in_order or ((features < 0) | (features >= inputs)).any():
            raise ValueError("a tree points outside itself")
    elif isinstance(part, dict) or hasattr(part, "__dict__"):
        inputs = getattr(part, "n_features_in_", inputs)
        for child in (part if isinstance(part, dict) else vars(part)).values():
            _check_trees(child, inputs, seen)
    elif isinstance(part, list | tuple) or (isinstance(part, ndarray) and part.dtype == object):
        for child in part.flat if isinstance(part, ndarray) else part:
            _check_trees(child, inputs, seen)


@compiled
def _descend(
    features: ndarray, roots: ndarray, feature: ndarray, threshold: ndarray, children: ndarray, value: ndarray,
    depth: int,
) -> ndarray:  # fmt: skip
    rows, block = features.shape[1], 128  # A block's rows step down together, so that none waits for memory.
    margins, at = np.zeros(rows, np.float32), np.empty(block, np.uint32)
    for low in range(0, rows, block):
        size = np.uint64(min(block, rows - low))
        for root in roots:
            at[:] = root
            for _ in range(depth):
                for row in range(size):
                    node = at[row]
                    above = features[feature[node], np.uint64(low) + row] > threshold[node]
                    at[row] = children[node, np.uint32(above)]
            for row in range(size):
                margins[np.uint64(low) + row] += value[at[row]]
    return margins
