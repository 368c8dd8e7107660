"""Put an edge list into Neo4j. Only what is missing is created, and nothing that exists is changed."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

from linkcast.config import Job
from linkcast.connector.database import Database
from linkcast.connector.paging import node_ids, pages
from linkcast.connector.schema import OWN_LABELS, count_relationships, default_key, no_such_property, read_indexes
from linkcast.connector.values import as_integer
from linkcast.cypher import render
from linkcast.errors import ConfigError, DataError
from linkcast.progress import stage

BATCH = 20_000


@dataclass(frozen=True)
class Loaded:
    rows: int
    nodes_created: int
    relationships_created: int


def load_links(database: Database, table: pd.DataFrame, job: Job) -> Loaded:
    """`table` has the text columns source and target; any others become properties."""
    if job.within:
        raise ConfigError("`load` matches nodes by key alone, so it cannot load for a job with tenants.")
    label, type, target_label = job.label, job.type, job.through or job.target_label
    if {label, target_label} & OWN_LABELS:
        raise ConfigError("That label is linkcast's own. Choose another.")
    indexes = read_indexes(database)
    keys = {label: job.key or default_key(indexes, label)}
    keys.setdefault(target_label, job.target_key or default_key(indexes, target_label))
    properties = [str(name) for name in table.columns if name not in ("source", "target")]
    create = render(
        "create_links",
        label=label,
        key=keys[label],
        target_label=target_label,
        target_key=keys[target_label],
        type=type,
        properties=properties,
    )

    if target_label == label:
        source = target = _Ends(database, label, keys[label], pd.concat([table["source"], table["target"]]))
        source_row, target_row = np.split(source.rows, 2)
    else:
        source = _Ends(database, label, keys[label], table["source"])
        target = _Ends(database, target_label, keys[target_label], table["target"])
        source_row, target_row = source.rows, target.rows
    nodes_created = sum(ends.create_missing() for ends in dict.fromkeys((source, target)))

    values = [table[name].astype(object).where(table[name].notna(), None).to_numpy() for name in properties]
    new = _not_yet_loaded(database, type, properties, source.ids[source_row], target.ids[target_row], values)
    # In the order of their sources, a node's relationships lie side by side on disk, and are walked faster ever after.
    new = new[np.argsort(source.ids[source_row[new]], kind="stable")]
    created = 0
    with stage("load", len(new)) as advance:
        for start in range(0, len(new), BATCH):
            rows = new[start : start + BATCH]
            created += database.write(
                create,
                sources=source.ids[source_row[rows]].tolist(),
                source_keys=source.keys[source_row[rows]].tolist(),
                targets=target.ids[target_row[rows]].tolist(),
                target_keys=target.keys[target_row[rows]].tolist(),
                values=[column[rows].tolist() for column in values],
            )[0]["created"]
            advance(len(rows))
    if created < len(new):
        raise DataError(f"{len(new) - created:,} rows lost a node to another client while loading. Load again.")
    return Loaded(len(table), nodes_created, created)


def name_nodes(database: Database, label: str, names: dict[int, str]) -> None:
    database.write(render("name_nodes", label=label), names=list(map(list, names.items())))


class _Ends:
    """The nodes of one label that a file names, matched to those in the database by the text of their keys."""

    def __init__(self, database: Database, label: str, key: str, texts: pd.Series) -> None:
        self._database, self._names = database, {"label": label, "key": key}
        self.rows, distinct = pd.factorize(texts)
        every_id = node_ids(database, label)
        self._label_is_new = not len(every_id)
        stored: dict[str, tuple[int, Any]] = {}
        repeated = set()
        for page in pages(database, render("node_keys", **self._names), every_id):
            for node, value in zip(page["ids"], page["keys"], strict=True):
                if stored.setdefault(str(value), (node, value))[0] != node:
                    repeated.add(str(value))
        if len(every_id) and not stored:
            raise DataError(f"{no_such_property(database, key, label)} Choose one with --key.")
        wanted = distinct.tolist()
        if clash := repeated.intersection(wanted):
            raise DataError(f"{label}.{key} is not unique in the database: several nodes have {min(clash)!r}.")

        numbers = [as_integer(text) for text in wanted]
        numeric = all(isinstance(value, int) for _, value in stored.values()) if stored else None not in numbers
        found = [
            stored.get(text, (-1, number if numeric and number is not None else text))
            for text, number in zip(wanted, numbers, strict=True)
        ]
        self.ids = np.array([node for node, _ in found], np.int64)
        self.keys = np.fromiter((value for _, value in found), object, len(found))

    def create_missing(self) -> int:
        missing = np.flatnonzero(self.ids < 0)
        if self._label_is_new and len(missing):
            self._database.write(render("create_constraint", **self._names))
        for start in range(0, len(missing), BATCH):
            rows = missing[start : start + BATCH]
            created = self._database.write(render("create_nodes", **self._names), keys=self.keys[rows].tolist())
            self.ids[rows] = created[0]["ids"]
        return len(missing)


def _not_yet_loaded(
    database: Database, type: str, properties: list[str], source: ndarray, target: ndarray, values: list[ndarray]
) -> ndarray:
    """The rows beyond those that the database has: a row that stands twice needs two relationships."""
    total = count_relationships(database, [type], ())[type][0]
    if not total:
        return np.arange(len(source))
    stored: Counter[tuple[Any, ...]] = Counter()
    for page in pages(database, render("loaded_rows", type=type, properties=properties), np.unique(source), total):
        for a, b, held in zip(page["sources"], page["targets"], page["values"], strict=True):
            stored[a, b, *(tuple(value) if isinstance(value, list) else value for value in held)] += 1
    new = []
    for number, row in enumerate(zip(source.tolist(), target.tolist(), *values, strict=True)):
        if stored[row]:
            stored[row] -= 1
        else:
            new.append(number)
    return np.array(new, np.int64)
