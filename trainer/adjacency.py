"""Each node's distinct neighbours, newest first, with what is known of the tie in each direction."""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from numpy import ndarray

from linkcast.connector.snapshot import pair_codes
from linkcast.trainer.compiled import compiled

OUT, IN = 1, 2
NEVER = np.float32(2)  # The age of a tie that does not exist. Real ages run from 0, the newest, to 1.


class Adjacency(NamedTuple):
    """Rows in compressed form: node `a` owns the entries from `start[a]` up to `start[a + 1]`."""

    start: ndarray
    neighbour: ndarray
    direction: ndarray  # OUT, IN or both.
    age_out: ndarray  # Of the newest relationship to the neighbour.
    age_in: ndarray
    weight_out: ndarray  # Summed over repeats.
    weight_in: ndarray

    @property
    def size(self) -> int:
        return len(self.start) - 1

    def degree(self) -> ndarray:
        return np.diff(self.start).astype(np.float32)

    def owner(self) -> ndarray:
        return np.repeat(np.arange(self.size, dtype=np.int32), np.diff(self.start))

    def outward_codes(self) -> ndarray:
        return pair_codes(self.owner(), self.neighbour)[self.direction & OUT > 0]

    def total(self, values: ndarray) -> ndarray:
        """Each node's sum of a value that is given per entry."""
        return _row_sums(self.start, values.astype(np.float32, copy=False))

    def neighbours_of(self, nodes: ndarray) -> ndarray:
        """Every node that is a neighbour of one of these."""
        return np.flatnonzero(_reached(self.start, self.neighbour, nodes.astype(np.int32)))

    def matrix(self, direction: int = OUT | IN, values: ndarray | None = None) -> sp.csr_array:
        data = ((self.direction & direction) > 0).astype(np.float32)
        rows = (data if values is None else data * values, self.neighbour, self.start)
        matrix = sp.csr_array(rows, shape=(self.size, self.size), copy=True)
        matrix.eliminate_zeros()
        matrix.sort_indices()
        return matrix


def row_arrays(matrix: sp.csr_array) -> tuple[ndarray, ndarray]:
    """In the one pair of types that the loops are compiled for, whichever SciPy chose."""
    return matrix.indptr.astype(np.int64, copy=False), matrix.indices.astype(np.int32, copy=False)


def shared_weight(rows: sp.csr_array, weight: ndarray, source: ndarray, target: ndarray) -> ndarray:
    """For each pair, the summed weight of the columns that both have. Exact, and as quick as the smaller end."""
    return _shared_weight(
        *row_arrays(rows), weight.astype(np.float32), source.astype(np.int32), target.astype(np.int32)
    )


def adjacency(size: int, source: ndarray, target: ndarray, age: ndarray, weight: ndarray, mutual: bool) -> Adjacency:
    """From rows sorted newest first. With `mutual`, each row counts in both directions."""
    ends = source.astype(np.int32), target.astype(np.int32)
    return Adjacency(*_merge(size, *ends, age.astype(np.float32), weight.astype(np.float32), mutual))


@compiled
def first_at_least(rising: ndarray, low: int, high: int, value: int) -> int:
    """Binary search between two places, without the slice that `np.searchsorted` would need."""
    while low < high:
        middle = (low + high) // 2
        if rising[middle] < value:
            low = middle + 1
        else:
            high = middle
    return low


@compiled
def _merge(
    size: int, source: ndarray, target: ndarray, age: ndarray, weight: ndarray, mutual: bool
) -> tuple[ndarray, ...]:
    bounds = np.zeros(size + 1, np.int64)
    for row in range(len(source)):
        bounds[source[row] + 1] += 1
        bounds[target[row] + 1] += 1
    for node in range(size):
        bounds[node + 1] += bounds[node]
    filled = bounds.copy()
    rows = np.empty(bounds[size], np.int32)
    for row in range(len(source)):
        for end in (source[row], target[row]):
            rows[filled[end]] = row
            filled[end] += 1

    start, place = np.zeros(size + 1, np.int64), np.zeros(size, np.int64)
    neighbour, direction = np.empty(len(rows), np.int32), np.zeros(len(rows), np.uint8)
    ages, weights = np.empty((2, len(rows)), np.float32), np.zeros((2, len(rows)), np.float32)
    used = 0
    for node in range(size):
        for row in rows[bounds[node] : bounds[node + 1]]:
            outgoing = source[row] == node
            other = target[row] if outgoing else source[row]
            if place[other] <= start[node]:
                neighbour[used], ages[0, used], ages[1, used] = other, NEVER, NEVER
                used += 1
                place[other] = used
            entry = place[other] - 1
            for side in range(2):
                if mutual or outgoing == (side == 0):
                    direction[entry] |= IN if side else OUT
                    ages[side, entry] = min(ages[side, entry], age[row])
                    weights[side, entry] += weight[row]
        start[node + 1] = used
    return (
        start,
        neighbour[:used],
        direction[:used],
        ages[0, :used],
        ages[1, :used],
        weights[0, :used],
        weights[1, :used],
    )


@compiled
def _row_sums(start: ndarray, values: ndarray) -> ndarray:
    sums = np.zeros(len(start) - 1, np.float32)
    for node in range(len(sums)):
        total = 0.0
        for entry in range(start[node], start[node + 1]):
            total += values[entry]
        sums[node] = total
    return sums


@compiled
def _reached(start: ndarray, neighbour: ndarray, nodes: ndarray) -> ndarray:
    done, reached = np.zeros(len(start) - 1, np.bool_), np.zeros(len(start) - 1, np.bool_)
    for node in nodes:
        if not done[node]:
            done[node] = True
            for entry in range(start[node], start[node + 1]):
                reached[neighbour[entry]] = True
    return reached


@compiled
def _shared_weight(start: ndarray, column: ndarray, weight: ndarray, source: ndarray, target: ndarray) -> ndarray:
    sums = np.zeros(len(source), np.float32)
    for pair in range(len(source)):
        a, b = source[pair], target[pair]
        if start[a + 1] - start[a] > start[b + 1] - start[b]:
            a, b = b, a
        low = start[b]
        for entry in range(start[a], start[a + 1]):
            low = first_at_least(column, low, start[b + 1], column[entry])
            if low < start[b + 1] and column[low] == column[entry]:
                sums[pair] += weight[column[entry]]
    return sums
