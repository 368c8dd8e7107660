"""The scale of a graph's times and weights, so that units, gaps and the wall clock do not matter."""

from typing import Self

import numpy as np
from numpy import ndarray

from linkcast.connector.snapshot import Relation
from linkcast.trainer.stored import Array, Stored

MARKS = 4096


class Scale(Stored, frozen=True):
    marks: Array  # Rising times, evenly spaced by count. Empty where times tell nothing.
    usual_weight: float

    @classmethod
    def of(cls, rows: Relation) -> Self:
        if not len(rows):
            return cls(marks=np.empty(0), usual_weight=1)
        sample = rows[np.linspace(len(rows) - 1, 0, MARKS).astype(np.int64)]
        weights = rows.weight[rows.weight > 0]
        marks = sample.time if sample.time[0] < sample.time[-1] else np.empty(0)
        return cls(marks=marks, usual_weight=np.median(weights) if len(weights) else 1)

    def age(self, time: ndarray) -> ndarray:
        """The share of all contacts that are newer."""
        newer = len(self.marks) - np.searchsorted(self.marks, time, side="right")
        return (newer / MARKS).astype(np.float32)


def freshness(age: ndarray, rate: float) -> ndarray:
    """One for the newest, falling by a factor of e for each 1/rate of all contacts since; zero for never."""
    return np.exp(np.float32(-rate) * age) * (age <= 1)
