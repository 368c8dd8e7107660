"""Write-back: make the stored suggestions equal the wanted ones, changing only what differs."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

from linkcast.config import Job
from linkcast.connector.database import Database, Row, Transaction
from linkcast.connector.lease import Lease
from linkcast.connector.schema import count_relationships
from linkcast.connector.snapshot import Nodes, pair_codes
from linkcast.cypher import render
from linkcast.progress import checkpoint

ROWS_PER_TRANSACTION = 2_500  # An app that writes to one of these nodes waits for the commit. More is no faster.
VALUES = ("score", "rank", "votes", "reason", "mutual")
_TYPES = {"id": np.int64, "source": np.int64, "target": np.int64, "score": float, "reason": object, "allowed": bool}


@dataclass(frozen=True)
class Changes:
    created: int
    updated: int
    unchanged: int
    deleted: pd.DataFrame  # The stored rows. The target is -1 where it is unknown.


class Writer:
    """Without a lease it only plans, and writes nothing."""

    def __init__(self, database: Database, job: Job, nodes: Nodes, lease: Lease | None) -> None:
        self._database, self._job, self._nodes, self._lease = database, job, nodes, lease
        self._stored, self._create = (render(name, job=job) for name in ("stored_suggestions", "create_suggestions"))
        self._update, self._delete = (render(f"{verb}_suggestions", name=job.name) for verb in ("update", "delete"))
        # Under the lease nobody else adds this job's suggestions, so a first run need not look for any.
        self.started_empty = not _has_suggestions(database)

    @property
    def people_per_transaction(self) -> int:
        return ROWS_PER_TRANSACTION // self._job.top

    def replace(self, people: ndarray, wanted: pd.DataFrame, order_only: bool = False) -> Changes:
        """Replace these people's lists in one transaction. `wanted` has each person's rows side by side.

        With `order_only`, a list that has the same targets in the same order keeps its old scores.
        """

        def work(transaction: Transaction) -> Changes:
            if self.started_empty:
                return Changes(self._add(transaction, wanted), 0, 0, NOTHING_STORED)
            stored = self._read(transaction, people)
            codes = [pair_codes(table["source"].to_numpy(), table["target"].to_numpy()) for table in (stored, wanted)]
            first = ~pd.Index(codes[0]).duplicated()
            match = np.where(first & stored["allowed"], pd.Index(codes[1]).get_indexer(codes[0]), -1)
            old, new = stored[match >= 0], wanted.iloc[match[match >= 0]]
            gone, missing = stored[match < 0], wanted[~np.isin(np.arange(len(wanted)), match)]
            differs = np.any([old[name].to_numpy() != new[name].to_numpy() for name in VALUES], axis=0)
            if order_only:
                moved = old["source"][old["rank"].to_numpy() != new["rank"].to_numpy()]
                differs &= np.isin(old["source"], np.r_[moved, gone["source"], missing["source"]])
            if self._lease and len(gone):
                transaction.run(self._delete, ids=gone["id"].tolist())
            if self._lease and differs.any():
                transaction.run(self._update, id=old["id"][differs].tolist(), **_values(new[differs]))
            return Changes(self._add(transaction, missing), int(differs.sum()), int((~differs).sum()), gone)

        return self._lease.transact(work) if self._lease else self._database.transact(work, writes=False)

    def _add(self, transaction: Transaction, rows: pd.DataFrame) -> int:
        if not self._lease or rows.empty:
            return len(rows)
        return transaction.run(self._create, **self._ends(rows), **_values(rows))[0]["created"]

    def _read(self, transaction: Transaction, people: ndarray) -> pd.DataFrame:
        stored = as_table(transaction.run(self._stored, ids=self._nodes.ids[people].tolist())[0])
        return stored.assign(**{end: self._nodes.locate(stored[end].to_numpy()) for end in ("source", "target")})

    def _ends(self, rows: pd.DataFrame) -> dict[str, list[Any]]:
        source, target = rows["source"].to_numpy(), rows["target"].to_numpy()
        start = np.flatnonzero(np.r_[True, source[1:] != source[:-1]])
        return {
            "people": self._nodes.ids[source[start]].tolist(),
            "keys": self._nodes.keys[source[start]].tolist(),
            "start": [*start.tolist(), len(rows)],
            "target": self._nodes.ids[target].tolist(),
            "target_keys": self._nodes.keys[target].tolist(),
        }


def as_table(stored: Row | dict[str, list[Any]]) -> pd.DataFrame:
    """The columns of stored_suggestions.cypher."""
    return pd.DataFrame({name: np.array(values, _TYPES.get(name, np.int64)) for name, values in stored.items()})


NOTHING_STORED = as_table({name: [] for name in (*_TYPES, *VALUES)})


def _has_suggestions(database: Database) -> bool:
    return bool(count_relationships(database, ["SUGGESTED"], ())["SUGGESTED"][0])


def sweep(database: Database, name: str, lease: Lease | None, former_people_of: Job | None) -> int:
    """Delete all of a job's suggestions, or only those of nodes that are no longer its people. Returns how many."""
    find, delete = render("find_suggestions", name=name, job=former_people_of), render("delete_suggestions", name=name)
    if not _has_suggestions(database):
        return 0
    total = 0
    while ids := sorted(database.read(find)[0]["ids"]):
        total += len(ids)
        if not lease:
            break
        for start in range(0, len(ids), ROWS_PER_TRANSACTION):
            batch = ids[start : start + ROWS_PER_TRANSACTION]
            lease.transact(lambda transaction: transaction.run(delete, ids=batch))  # noqa: B023 - Called at once.
            checkpoint()
    return total


def _values(rows: pd.DataFrame) -> dict[str, list[Any]]:
    return {name: rows[name].to_numpy().tolist() for name in VALUES}
