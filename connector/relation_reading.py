"""Read one relationship type, or one property, as a `Relation` between Neo4j's ids."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy import ndarray

from linkcast.config import Evidence, Filter, Job
from linkcast.connector.database import Database
from linkcast.connector.paging import pages
from linkcast.connector.schema import listing, no_such_property, sample_properties
from linkcast.connector.snapshot import Relation
from linkcast.connector.values import to_numbers, to_seconds
from linkcast.cypher import render
from linkcast.errors import DataError


@dataclass(frozen=True)
class Pattern:
    """What to read: the context of relationships.cypher."""

    type: str
    things: str | None = None
    via: str | None = None
    time: str | None = None
    dated_things: bool = False  # Whether the time may stand on the thing, as a year does on a paper.
    weight: str | None = None
    where: Filter = field(default_factory=dict)

    @classmethod
    def of_links(cls, job: Job) -> "Pattern":
        return cls(job.type, job.through, None, job.time, bool(job.through), job.weight, job.where)

    @classmethod
    def of_evidence(cls, spec: Evidence, job: Job) -> "Pattern":
        between_nodes = not spec.via and spec.label in (None, job.label, job.target_label)
        things = None if between_nodes else spec.label
        return cls(str(spec.type), things, spec.via, spec.time, False, spec.weight, spec.where)


@dataclass(frozen=True)
class Found:
    rows: Relation
    passes: ndarray  # Whether each row passes the filter.
    has_weights: bool

    def once(self) -> "Found":
        """Without the second sighting of a relationship that was read from both ends."""
        first = ~pd.Index(self.rows.ids).duplicated()
        return Found(self.rows[first], self.passes[first], self.has_weights)


def read_relationships(
    database: Database,
    pattern: Pattern,
    ids: ndarray,
    expected: int = 0,
    either: bool = False,
    limit: int = 0,
    backward: bool = False,
) -> Found:
    """The relationships that leave the nodes or, with `either`, that touch them. `limit` bounds each node's.

    `backward` says that the ids are the things', and the pattern's things are people.
    """
    query = render("relationships", **vars(pattern), either=either, limit=limit, backward=backward)
    parts: list[tuple[ndarray, ...]] = [(*np.empty((3, 0), np.int64), *np.empty((2, 0)), np.empty(0, bool))]
    for page in pages(database, query, ids, expected):
        size = len(page["ids"])
        parts.append((
            *(np.array(page[name], np.int64) for name in ("ids", "sources", "targets")),
            to_numbers(page["times"], pattern.time, dates=True) if pattern.time else np.full(size, np.nan),
            to_numbers(page["weights"], pattern.weight, dates=False) if pattern.weight else np.full(size, np.nan),
            np.array(page["passes"], bool) if pattern.where else np.ones(size, bool),
        ))  # fmt: skip
    rel_ids, source, target, time, weight, passes = map(np.concatenate, zip(*parts, strict=True))
    known = np.isfinite(weight)
    weight = np.where(known, np.clip(weight, 0, 1e18), np.median(weight[known]).clip(0, 1e18) if known.any() else 1)
    rows = Relation(rel_ids, source, target, to_seconds(time), weight.astype(np.float32), bool(pattern.things))
    return Found(rows, passes, bool(known.any()))


def check_properties(database: Database, pattern: Pattern, found: Found) -> None:
    """Refuse a time, weight or filter that no relationship has, which is most likely misspelled."""
    if not len(found.rows):
        return
    if pattern.time and not np.isfinite(found.rows.time).any():
        raise no_such_property(database, pattern.time, type=pattern.type)
    if pattern.weight and not found.has_weights:
        raise no_such_property(database, pattern.weight, type=pattern.type)
    if not found.passes.any():
        sample = sample_properties(database, type=pattern.type)
        for name in pattern.where.keys() - sample.keys():
            raise no_such_property(database, name, type=pattern.type)
        values = "; ".join(f"{name} is {listing(map(repr, sample[name]['values']))}" for name in pattern.where)
        raise DataError(f"No {pattern.type} relationship passes the filter. In the database, {values}.")


def read_property(database: Database, name: str, ids: ndarray) -> Relation:
    """Each value of the property becomes a thing that its nodes point to."""
    found = list(pages(database, render("property_values", property=name), ids))
    source = np.array([node for page in found for node in page["sources"]], np.int64)
    values = np.array([value for page in found for value in page["values"]], object)
    return Relation.of(source, pd.factorize(values)[0], to_things=True)[values != ""]
