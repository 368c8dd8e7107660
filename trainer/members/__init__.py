"""The ensemble's members. Each is a function from examples and a seed to a predictor."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

from linkcast.errors import ConfigError
from linkcast.trainer.examples import Examples
from linkcast.trainer.predictors import Predictor

Fit = Callable[[Examples, int], Predictor]

# Name: module, function and its arguments. A module is imported only when one of its members is trained.
MEMBERS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "logistic": ("linear", "logistic", {}),
    "tree": ("trees", "entropy_tree", {}),
    "svm": ("linear", "polynomial_svm", {}),
    "network_1": ("listwise", "network", {"hidden": (32,)}),
    "network_2": ("listwise", "network", {"hidden": (32, 16)}),
    "boosting": ("trees", "boosting", {}),
    "descent_1": ("pointwise", "gradient_descent", {"hidden": (32,)}),
    "descent_2": ("pointwise", "gradient_descent", {"hidden": (32, 16)}),
    "marquardt_1": ("pointwise", "levenberg_marquardt", {"hidden": (6,)}),
    "marquardt_2": ("pointwise", "levenberg_marquardt", {"hidden": (6, 4)}),
    "marquardt_3": ("pointwise", "levenberg_marquardt", {"hidden": (6, 4, 3)}),
    "knn": ("classifiers", "neighbours", {}),
    "naive_bayes": ("classifiers", "naive_bayes", {}),
    "rbf_svm": ("classifiers", "rbf_svm", {}),
    "bagging": ("classifiers", "bagging", {}),
}


def name_of(member: Any) -> str:
    if isinstance(member, str) and member not in MEMBERS:
        raise ConfigError(f"There is no member {member!r}. Choose from: {', '.join(MEMBERS)}.")
    if not isinstance(member, str) and not hasattr(member, "fit"):
        raise ConfigError(f"A member is a name or a scikit-learn classifier, not {member!r}.")
    return member if isinstance(member, str) else type(member).__name__


def fit_of(member: Any) -> Fit:
    by_name = isinstance(member, str)
    module, function, arguments = MEMBERS[member] if by_name else ("classifiers", "classifier", {"given": member})
    return partial(getattr(import_module(f"{__name__}.{module}"), function), **arguments)
