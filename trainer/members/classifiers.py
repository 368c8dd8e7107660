"""scikit-learn's classifiers as they are: the user's own, and those that Al Hasan et al. 2006 compared."""

from typing import Any

from sklearn.base import clone
from sklearn.ensemble import BaggingClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from linkcast.trainer.examples import Examples
from linkcast.trainer.predictors import Estimator


def classifier(examples: Examples, seed: int, given: Any, most_rows: int = 20_000) -> Estimator:
    fresh = clone(given)
    unseeded = [name for name, value in fresh.get_params().items() if name.endswith("random_state") and value is None]
    rows, linked, _ = examples.sample(most_rows, seed)
    return Estimator.of(fresh.set_params(**dict.fromkeys(unseeded, seed)).fit(rows, linked))


def neighbours(examples: Examples, seed: int) -> Estimator:
    count = min(50, int(examples.linked.sum()))
    return classifier(examples, seed, KNeighborsClassifier(count, weights="distance", algorithm="brute"), 4_000)


def naive_bayes(examples: Examples, seed: int) -> Estimator:
    return classifier(examples, seed, GaussianNB(var_smoothing=0.01))


def rbf_svm(examples: Examples, seed: int) -> Estimator:
    return classifier(examples, seed, SVC(class_weight="balanced"), 2_000)


def bagging(examples: Examples, seed: int) -> Estimator:
    tree = DecisionTreeClassifier(min_samples_leaf=20, max_features=0.3)
    return classifier(examples, seed, BaggingClassifier(tree, n_estimators=20, max_samples=0.5))
