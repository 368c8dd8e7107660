"""A graph, or one person's part of it, as arrays.

Nodes are numbered by a hash of their key, and relationships are sorted by age and then by a hash of their ends.
Every tie and every sample follows those orders, so results do not depend on Neo4j's ids or on how keys are spelled.
"""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy import ndarray

_RELATION_COLUMNS = ("ids", "source", "target", "time", "weight")


@dataclass(frozen=True)
class Nodes:
    """People, and the things that are suggested to them where the target label differs."""

    ids: ndarray  # Neo4j's own, good for one run.
    keys: ndarray
    fingerprint: ndarray
    tenant_identity: ndarray
    tenant_name: ndarray
    is_source: ndarray
    is_target: ndarray
    hidden: ndarray

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, rows: ndarray) -> Self:
        return replace(self, **{column.name: getattr(self, column.name)[rows] for column in fields(self)})

    @classmethod
    def union(cls, parts: list[Self]) -> Self:
        """Numbered anew."""
        columns = {column.name: np.concatenate([getattr(p, column.name) for p in parts]) for column in fields(cls)}
        return cls(**columns)[np.argsort(columns["fingerprint"])]

    @cached_property
    def tenant(self) -> ndarray:
        """Codes from 0."""
        return pd.factorize(self.tenant_identity)[0].astype(np.int32)

    @cached_property
    def _by_id(self) -> pd.Index:
        return pd.Index(self.ids)

    def locate(self, ids: ndarray) -> ndarray:
        """The numbers of the nodes with these Neo4j ids, or -1."""
        return self._by_id.get_indexer(ids).astype(np.int32)

    def pair_hash(self, source: ndarray, target: ndarray, ordered: bool) -> ndarray:
        first, second = self.fingerprint[source], self.fingerprint[target]
        return scramble(first + (scramble(second) if ordered else second))


@dataclass(frozen=True)
class Relation:
    """One row a relationship. `target` is a node, or where `to_things` is set any number that stands for a thing."""

    ids: ndarray
    source: ndarray
    target: ndarray
    time: ndarray  # Seconds; -inf where missing, so that undated rows count as the oldest.
    weight: ndarray
    to_things: bool = False

    def __len__(self) -> int:
        return len(self.source)

    def __getitem__(self, rows: ndarray) -> Self:
        return replace(self, **{name: getattr(self, name)[rows] for name in _RELATION_COLUMNS})

    @classmethod
    def union(cls, parts: list[Self]) -> Self:
        columns: dict[str, Any] = {
            name: np.concatenate([getattr(p, name) for p in parts]) for name in _RELATION_COLUMNS
        }
        return replace(parts[0], **columns)

    @classmethod
    def of(cls, source: ndarray, target: ndarray, to_things: bool = False) -> Self:
        """Undated rows of weight one that stand for no relationship."""
        size = len(source)
        return cls(np.full(size, -1), source, target, np.full(size, -np.inf), np.ones(size, np.float32), to_things)

    def value_hash(self, salt: int = 0) -> ndarray:
        """Of each row's time and weight."""
        return pd.util.hash_array(self.time) + scramble(self.weight.view(np.uint32).astype(np.uint64), salt)

    def newest_first(self, nodes: Nodes) -> Self:
        other_end = self.source if self.to_things else self.target
        by_ends = np.argsort(nodes.pair_hash(self.source, other_end, ordered=False) + (self.source > other_end))
        return self[by_ends[np.argsort(-self.time[by_ends], kind="stable")]]


@dataclass(frozen=True)
class Skipped:
    """Relationships of the link's type that are no evidence, which Cypher must step over. An end may be -1."""

    ids: ndarray
    source: ndarray
    target: ndarray

    def plus(self, rows: Relation) -> "Skipped":
        target = np.full(len(rows), -1) if rows.to_things else rows.target
        return Skipped(np.r_[self.ids, rows.ids], np.r_[self.source, rows.source], np.r_[self.target, target])


@dataclass(frozen=True)
class Snapshot:
    nodes: Nodes
    links: Relation
    skipped: Skipped
    evidence: dict[str, Relation]
    barred: Relation  # Pairs that are never suggested, in either direction.
    barred_through: Relation  # Of a path: the steps that fail the filter, and still bar those whom they join.
    shown: Relation  # The weight says how often the target was shown to the source.
    findings: dict[str, int] = field(default_factory=dict)  # What was left out or barred, with counts.


def pair_codes(source: ndarray, target: ndarray, ordered: bool = True) -> ndarray:
    """One number a pair, which sorts by source and then by target."""
    if not ordered:
        source, target = np.minimum(source, target), np.maximum(source, target)
    return source.astype(np.int64) << 32 | target


def pair_ends(codes: ndarray) -> tuple[ndarray, ndarray]:
    return (codes >> 32).astype(np.int32), (codes & 0xFFFFFFFF).astype(np.int32)


def fingerprints(texts: list[str]) -> ndarray:
    return pd.util.hash_array(np.array(texts, dtype=object), categorize=False)


def scramble(numbers: ndarray, salt: int = 0) -> ndarray:
    """A different, evenly spread order of the same hashes for each salt."""
    return pd.util.hash_array(numbers + np.uint64(salt * 0x9E3779B97F4A7C15 % 2**64))
