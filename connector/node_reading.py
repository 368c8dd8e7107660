"""Read a job's people, and the things suggested to them, into `Nodes`."""

import numpy as np
import pandas as pd
from numpy import ndarray

from linkcast.config import Job, Within
from linkcast.connector.database import Database
from linkcast.connector.paging import node_ids, pages
from linkcast.connector.schema import listing, no_such_property, sample_properties
from linkcast.connector.snapshot import Nodes, fingerprints, scramble
from linkcast.cypher import render
from linkcast.errors import DataError

_COLUMNS = ("ids", "keys", "hidden", "tenants", "tenant_names")


def read_nodes(database: Database, job: Job, findings: dict[str, int], among: ndarray | None = None) -> Nodes:
    """All of the job's nodes, or those `among` some ids."""
    table = _read_label(database, job, job.label, str(job.key), findings, among).assign(source=True)
    table["target"] = not job.bipartite
    if job.bipartite:
        targets = _read_label(database, job, job.target_label, str(job.target_key), findings, among)
        table["target"] = table["ids"].isin(targets["ids"])
        if table["target"].any() and job.key != job.target_key:
            raise DataError(f"Some nodes are both {job.label} and {job.target_label}, so the two need the same key.")
        targets = targets[~targets["ids"].isin(table["ids"])].assign(source=False, target=True)
        targets["fingerprint"] = scramble(targets["fingerprint"].to_numpy())  # User 7 is not group 7.
        table = pd.concat([table, targets])
    table = table.sort_values("fingerprint")
    return Nodes(
        ids=table["ids"].to_numpy(np.int64),
        keys=table["keys"].to_numpy(),
        fingerprint=table["fingerprint"].to_numpy(np.uint64),
        tenant_identity=table["tenants"].to_numpy(),
        tenant_name=table["tenant_names"].to_numpy(),
        is_source=table["source"].to_numpy(bool),
        is_target=table["target"].to_numpy(bool),
        hidden=table["hidden"].to_numpy(bool),
    )


def _read_label(
    database: Database, job: Job, label: str, key: str, findings: dict[str, int], among: ndarray | None
) -> pd.DataFrame:
    ids = node_ids(database, label) if among is None else among
    rows = list(pages(database, render("nodes", job=job, label=label, key=key), ids))
    table = pd.DataFrame({name: pd.Series([v for row in rows for v in row[name]], dtype=object) for name in _COLUMNS})
    for name, column in ((key, "keys"), (job.within.property if job.within else "", "tenants")):
        if odd := set(map(type, table[column])) - {int, str, float, bool}:
            raise DataError(f"{label}.{name} holds a {odd.pop().__name__}; only text and numbers can identify.")
    if among is None and len(table) < len(ids):
        if table.empty and not job.allow_empty:
            raise _nobody(database, job, label, key)
        lacking = f"no {key}, or not exactly one tenant" if job.within else f"no {key}"
        findings[f"{label} nodes skipped for having {lacking}"] = len(ids) - len(table)

    # Keys are compared as text, since that is how they arrive from files and from the command line.
    texts = [str(value) for value in table["keys"]]
    table["fingerprint"] = fingerprints(texts)
    repeated = table.assign(text=texts).duplicated(["text", "tenants"])
    if repeated.any():
        examples = listing(map(repr, table["keys"][repeated].unique()[:5]))
        raise DataError(f"{label}.{key} is not unique: {repeated.sum():,} nodes repeat a key, such as {examples}.")
    if job.within:
        _check_tenant_names(table, job.within)
        table["fingerprint"] += scramble(fingerprints([str(name) for name in table["tenant_names"]]))
    return table


def _check_tenant_names(table: pd.DataFrame, within: Within) -> None:
    """Reads find a tenant by its name, so each needs one of its own."""
    tenants = table.drop_duplicates("tenants")
    names = tenants["tenant_names"].map(str)
    if within.path and (names == "").any():
        raise DataError(
            f"Some {within.label} nodes have no {within.property!r}. Set within.property to what names them."
        )
    if names.duplicated().any():
        raise DataError(f"Different tenants share the {within.property} {names[names.duplicated()].iloc[0]!r}.")


def _nobody(database: Database, job: Job, label: str, key: str) -> DataError:
    if not job.within or key not in sample_properties(database, label):
        return no_such_property(database, key, label)
    if job.within.path:
        return DataError(f"No {label} node reaches exactly one {job.within.label} by {listing(job.within.path)}.")
    return no_such_property(database, job.within.property, label)
