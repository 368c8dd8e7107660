"""Pairs grouped into one list a person, with a column for each feature."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy import ndarray

from linkcast.trainer.compiled import compiled

Columns = dict[str, ndarray]


@dataclass(frozen=True)
class Pairs:
    people: ndarray
    start: ndarray  # Person i's pairs are the rows from start[i] up to start[i + 1]. A list may be empty.
    target: ndarray
    usual: ndarray  # False for a pair that is here only because it was asked about.
    columns: Columns = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.target)

    def __getitem__(self, name: str) -> ndarray:
        return self.columns[name]

    @classmethod
    def of(cls, people: ndarray, place: ndarray, target: ndarray, usual: ndarray | bool = True) -> Self:
        """From rows in any order, each with its person's place in `people`."""
        order = np.argsort(place, kind="stable")
        start = np.r_[0, np.cumsum(np.bincount(place, minlength=len(people)))]
        flags = np.broadcast_to(usual, len(target))[order]
        return cls(people.astype(np.int32), start, target[order].astype(np.int32), flags)

    @classmethod
    def stack(cls, parts: Sequence[Self]) -> Self:
        """One set of lists after another."""
        people, sizes, target, usual = (
            np.concatenate([getattr(part, name) for part in parts]) for name in ("people", "sizes", "target", "usual")
        )
        columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0].columns}
        return cls(people, np.r_[0, np.cumsum(sizes)], target, usual, columns)

    @cached_property
    def sizes(self) -> ndarray:
        return np.diff(self.start)

    @cached_property
    def place(self) -> ndarray:
        """Each row's person, as a place in `people`."""
        return self.each(np.arange(len(self.people), dtype=np.int32))

    @cached_property
    def source(self) -> ndarray:
        return self.each(self.people)

    def each(self, by_person: ndarray) -> ndarray:
        return np.repeat(by_person, self.sizes, axis=-1)

    def plus(self, columns: Columns) -> Self:
        added = {name: values.astype(np.float32, copy=False) for name, values in columns.items()}
        return replace(self, columns=self.columns | added)

    def rows(self, keep: ndarray) -> Self:
        """The same people with fewer pairs."""
        at = np.flatnonzero(keep)
        columns = {name: values[at] for name, values in self.columns.items()}
        start = np.searchsorted(at, self.start)
        return replace(self, start=start, target=self.target[at], usual=self.usual[at], columns=columns)

    def lists(self, keep: ndarray) -> Self:
        """Fewer people with all their pairs."""
        kept = self.rows(self.each(keep))
        return replace(kept, people=self.people[keep], start=np.r_[0, np.cumsum(self.sizes[keep])])

    def total(self, values: ndarray) -> ndarray:
        """Each person's sum."""
        return np.bincount(self.place, values, len(self.people))

    def best(self, values: ndarray, floor: float = 0) -> ndarray:
        """Each person's largest value among their usual pairs, so that asking about others changes nothing."""
        return _best(self.start, np.ascontiguousarray(values, np.float32), self.usual, floor)

    def rank(self, values: ndarray, most: int) -> ndarray:
        """From 0 for each person's largest value, up to `most` for all the rest. Ties go by target."""
        return _rank(self.start, np.ascontiguousarray(values, np.float64), self.target, most)


@compiled
def _best(start: ndarray, values: ndarray, usual: ndarray, floor: float) -> ndarray:
    best = np.empty(len(start) - 1, np.float32)
    for person in range(len(best)):
        largest = np.float32(floor)
        for row in range(np.uint64(start[person]), np.uint64(start[person + 1])):
            largest = max(largest, values[row] if usual[row] else largest)
        best[person] = largest
    return best


@compiled
def _rank(start: ndarray, values: ndarray, target: ndarray, most: int) -> ndarray:
    rank, top = np.full(len(values), most, np.int32), np.empty(most + 1, np.int64)
    for person in range(len(start) - 1):
        size = 0
        for row in range(start[person], start[person + 1]):
            at = size
            while at:
                other = top[at - 1]
                if values[other] > values[row] or (values[other] == values[row] and target[other] < target[row]):
                    break
                top[at] = other
                at -= 1
            top[at] = row
            size = min(size + 1, most)
        for at in range(size):
            rank[top[at]] = at
    return rank
