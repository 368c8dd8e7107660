"""Bring counts, shares and walk sums to one scale: a signed logarithm, then zero mean and unit variance."""

from typing import Self

import numpy as np
from numpy import ndarray

from linkcast.trainer.compiled import compiled
from linkcast.trainer.pairs import Columns
from linkcast.trainer.stored import Array, Stored

SAMPLE = 20_000
# Further evidence, whose columns have a dot in their names, is scaled down by this. The penalty on weights then asks it
# for more proof than the links, so that evidence of no use does little harm.
DOUBT = 2.5


class Scaler(Stored, frozen=True):
    names: list[str]
    unit: Array  # Values well below it stay linear, and those above are compressed.
    mean: Array
    spread: Array

    @classmethod
    def fit(cls, columns: Columns) -> Self:
        sample = {name: values[:: len(values) // SAMPLE + 1] for name, values in columns.items()}
        sizes = [np.abs(values[values != 0]) for values in sample.values()]
        unit = np.array([max(np.quantile(size, 0.25), 1e-12) if len(size) else 1 for size in sizes], np.float32)
        logs = cls(names=list(columns), unit=unit, mean=0 * unit, spread=0 * unit + 1).transform(sample)
        spread = logs.std(axis=1, dtype=np.float64).astype(np.float32)
        doubt = np.array([DOUBT if "." in name else 1 for name in columns], np.float32)
        spread = np.where(spread > 1e-3, spread, 1) * doubt
        return cls(names=list(columns), unit=unit, mean=logs.mean(axis=1), spread=spread)

    def transform(self, columns: Columns) -> ndarray:
        """A matrix of [feature, row]."""
        matrix = np.empty((len(self.names), len(columns[self.names[0]])), np.float32)
        for at, name in enumerate(self.names):
            values = np.ascontiguousarray(columns[name], np.float32)
            _squash(values, 1 / self.unit[at], self.mean[at], 1 / self.spread[at], matrix[at])
        return matrix


@compiled
def _squash(values: ndarray, per_unit: float, mean: float, per_spread: float, out: ndarray) -> None:
    for row in range(len(values)):
        # A float's bits, read as an integer, are its base-2 logarithm drawn with straight lines: as good, and quicker.
        bits = np.float32(np.float32(1) + abs(values[row]) * per_unit).view(np.int32)
        log = np.float32(np.int32(bits - np.int32(0x3F800000))) * np.float32(2.0**-23)
        out[row] = (np.copysign(log, values[row]) - mean) * per_spread
