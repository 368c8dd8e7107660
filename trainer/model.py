"""A trained model: how to shortlist, how to vote, and what that was worth on validation."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

import numpy as np
from numpy import ndarray
from pydantic import Field, model_validator

from linkcast.trainer.calibration import Appetite, Calibration
from linkcast.trainer.ensemble import Members
from linkcast.trainer.heuristics import heuristic
from linkcast.trainer.pairs import Pairs
from linkcast.trainer.predictors import Network
from linkcast.trainer.scaling import Scaler
from linkcast.trainer.stored import Array, Arrays, Stored

ENSEMBLE = "ensemble"


class Part(Stored, frozen=True):
    """The hidden links that served one purpose."""

    people: int
    links: int
    window: tuple[float, float] | None  # Their first and last time, in epoch seconds.


class Shortlister(Stored, frozen=True):
    scaler: Scaler
    network: Network

    def margin(self, pairs: Pairs) -> ndarray:
        return self.network.margin(self.scaler.transform(pairs.columns))


@dataclass(frozen=True)
class Scores:
    order: ndarray  # What a list is sorted by: finer than the score.
    score: ndarray
    votes: ndarray
    chances: dict[str, ndarray]  # By member.
    threshold: float = 0  # A member votes for a pair whose chance reaches it.

    @property
    def hard_order(self) -> ndarray:
        """By votes, which tie often, and then by score."""
        return self.votes + self.score / 2


class Ensemble(Stored, frozen=True):
    shortlister: Shortlister
    scaler: Scaler
    members: Members
    appetite: Appetite
    calibrations: dict[str, Calibration]  # Of each member, and of a heuristic that ranks in their place.
    weights: Array
    threshold: float  # The share of shortlisted pairs that became links.

    def score(self, pairs: Pairs, ranker: str = ENSEMBLE) -> Scores:
        features = self.scaler.transform(pairs.columns)
        appetite = self.appetite.of(pairs, features)
        margins = self.members.margins(features)
        chances = {name: self.calibrations[name].chance(pairs, margin, appetite) for name, margin in margins.items()}
        matrix = np.array(list(chances.values()))
        if ranker == ENSEMBLE:
            order = score = self.weights @ matrix
        else:
            order = heuristic(ranker, pairs)
            score = self.calibrations[ranker].chance(pairs, heuristic_margin(pairs, order), appetite)
        return Scores(order, score, (matrix >= self.threshold).sum(axis=0), chances, self.threshold)


class Model(Stored, frozen=True):
    format: Literal[2] = 2
    settings: dict[str, Any]
    trained_at: datetime
    links: int
    shortlist: int = Field(ge=1)  # Pairs a person. A chance is calibrated on its share of a list of this length.
    ranker: str  # "ensemble", or the heuristic that ranks instead.
    ensemble: Ensemble | None = None  # None where the graph was too small, and scores are not calibrated.
    learned: dict[str, Arrays] = Field(default_factory=dict)
    quality: dict[str, float] = Field(default_factory=dict)  # nDCG on validation, by ranker.
    parts: dict[str, Part] = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _from_format_1(cls, stored: Any) -> Any:
        """Its shortlist followed from `top`."""
        if isinstance(stored, dict) and stored.get("format") == 1:
            top = dict(stored.get("settings", {})).get("top", 10)
            return stored | {"format": 2, "shortlist": max(3 * top // 2, top + 5)}
        return stored

    @property
    def calibrated(self) -> bool:
        return self.ensemble is not None

    def shortlist_order(self, candidates: Pairs) -> ndarray:
        if self.ensemble and self.ranker == ENSEMBLE:
            return self.ensemble.shortlister.margin(candidates)
        return np.log(heuristic(self.ranker, candidates))

    def score(self, pairs: Pairs) -> Scores:
        if self.ensemble:
            return self.ensemble.score(pairs, self.ranker)
        values = heuristic(self.ranker, pairs)
        return Scores(values, values / (1 + values), np.zeros(len(pairs), int), {})


def heuristic_margin(pairs: Pairs, values: ndarray) -> ndarray:
    return np.log(values / pairs.each(pairs.best(values, 1e-30)) + 0.02)
