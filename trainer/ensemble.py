"""The members, fitted side by side, and their weights in the vote."""

from typing import Self

import numpy as np
from numpy import ndarray
from threadpoolctl import threadpool_limits

from linkcast.config import Learning
from linkcast.cores import in_parallel
from linkcast.trainer.examples import Examples
from linkcast.trainer.members import Fit, fit_of, name_of
from linkcast.trainer.pairs import Pairs
from linkcast.trainer.predictors import Predictor
from linkcast.trainer.selection import select
from linkcast.trainer.stored import Array, Stored

PRIOR_LINKS = 3  # Each member starts as if it alone had explained this many links, so few links leave weights even.


class Members(Stored, frozen=True):
    projection: Array | None  # The selector's choice, as a matrix of [input, feature].
    fitted: dict[str, Predictor]

    @classmethod
    def fit(cls, examples: Examples, learning: Learning) -> Self:
        projection = select(learning.selector, examples)
        if projection is not None:
            examples = examples.with_features(projection @ examples.features)
        names = [name_of(member) for member in learning.members]
        names = [name if names.count(name) == 1 else f"{name}_{at}" for at, name in enumerate(names, 1)]
        fits = [fit_of(member) for member in learning.members]

        def fit_alone(fit: Fit) -> Predictor:
            with threadpool_limits(1, "openmp"):  # This limit holds for one thread only.
                return fit(examples, learning.seed)

        fitted = in_parallel(fit_alone, fits)
        return cls(projection=projection, fitted=dict(zip(names, fitted, strict=True)))

    def margins(self, features: ndarray) -> dict[str, ndarray]:
        inputs = features if self.projection is None else self.projection @ features
        return {name: member.margin(inputs) for name, member in self.fitted.items()}


def vote_weights(pairs: Pairs, chances: ndarray, gain: ndarray) -> ndarray:
    """The mixture of the members' `chances` [member, row] that best explains which pair of each list linked (EM)."""
    links = np.flatnonzero(gain)
    shares = np.array([chance[links] / pairs.total(chance)[pairs.place[links]] for chance in chances]) + 1e-12
    weights = np.full(len(chances), 1 / len(chances))
    for _ in range(300):
        credit = weights * (shares @ (gain[links] / (weights @ shares))) + PRIOR_LINKS
        weights = credit / credit.sum()
    return weights


def majority(votes: ndarray, members: int) -> ndarray:
    return 2 * votes > members
