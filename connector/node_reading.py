"""Read a job's people, and the things suggested to them, into `Nodes`."""

from dataclasses import replace
from itertools import chain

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


def read_nodes(database: Database, job: Job, findings: dict[str, int], among: ndarray | None = None) -> Nodes:
    """All of the job's nodes, or those `among` some ids."""
    people = _read_label(database, job, job.label, str(job.key), findings, among)
    if not job.bipartite:
        return Nodes.union([people])
    targets = _read_label(database, job, job.target_label, str(job.target_key), findings, among)
    both = np.isin(people.ids, targets.ids)
    if both.any() and job.key != job.target_key:
        raise DataError(f"Some nodes are both {job.label} and {job.target_label}, so the two need the same key.")
    targets = targets[~np.isin(targets.ids, people.ids)]
    fingerprint = scramble(targets.fingerprint)  # User 7 is not group 7.
    targets = replace(targets, is_source=~targets.is_source, fingerprint=fingerprint)
    return Nodes.union([replace(people, is_target=both), targets])


def _read_label(
    database: Database, job: Job, label: str, key: str, findings: dict[str, int], among: ndarray | None
) -> Nodes:
    """In no order, and each both a source and a target."""
    wanted = node_ids(database, label) if among is None else among
    found = list(pages(database, render("nodes", job=job, label=label, key=key), wanted))

    def column(name: str, dtype: type) -> ndarray:
        return np.fromiter(chain.from_iterable(page[name] for page in found), dtype)

    ids, keys = column("ids", np.int64), column("keys", object)
    tenants = column("tenants", object) if job.within else np.zeros(len(ids), np.int8)
    tenant_names = column("tenant_names", object) if job.within else np.full(len(ids), "", object)
    for name, values in [(key, keys)] + ([(job.within.property, tenants)] if job.within else []):
        if odd := set(map(type, values)) - {int, str, float, bool}:
            raise DataError(f"{label}.{name} holds a {odd.pop().__name__}; only text and numbers can identify.")
    if among is None and len(ids) < len(wanted):
        if not len(ids) and not job.allow_empty:
            raise _nobody(database, job, label, key)
        lacking = f"no {key}, or not exactly one tenant" if job.within else f"no {key}"
        findings[f"{label} nodes skipped for having {lacking}"] = len(wanted) - len(ids)

    # Keys are compared as text, since that is how they arrive from files and from the command line.
    fingerprint = fingerprints([str(value) for value in keys])
    if job.within:
        _check_tenant_names(tenant_names[~pd.Index(tenants, dtype=object).duplicated()], job.within)
        fingerprint += scramble(fingerprints([str(name) for name in tenant_names]))
    if len(repeated := keys[pd.Index(fingerprint).duplicated()]):
        examples = listing(map(repr, pd.unique(repeated)[:5]))
        raise DataError(f"{label}.{key} is not unique: {len(repeated):,} nodes repeat a key, such as {examples}.")
    hidden = column("hidden", bool) if job.hide.anyone else np.zeros(len(ids), bool)
    everyone = np.ones(len(ids), bool)
    return Nodes(ids, keys, fingerprint, tenants, tenant_names, everyone, everyone, hidden)


def _check_tenant_names(one_each: ndarray, within: Within) -> None:
    """Reads find a tenant by its name, so each needs one of its own."""
    names = pd.Index([str(name) for name in one_each], dtype=object)
    if within.path and "" in names:
        raise DataError(
            f"Some {within.label} nodes have no {within.property!r}. Set within.property to what names them."
        )
    if names.has_duplicates:
        raise DataError(f"Different tenants share the {within.property} {names[names.duplicated()][0]!r}.")


def _nobody(database: Database, job: Job, label: str, key: str) -> DataError:
    if not job.within or key not in sample_properties(database, label):
        return no_such_property(database, key, label)
    if job.within.path:
        return DataError(f"No {label} node reaches exactly one {job.within.label} by {listing(job.within.path)}.")
    return no_such_property(database, job.within.property, label)
