"""Read stored suggestions, as apps do, and find people by the keys that users type."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

from linkcast.config import MAX_TOP, Job
from linkcast.connector.database import Database
from linkcast.connector.node_reading import read_nodes
from linkcast.connector.paging import pages
from linkcast.connector.schema import listing
from linkcast.connector.values import as_integer
from linkcast.connector.writing import NOTHING_STORED, VALUES, as_table
from linkcast.cypher import render
from linkcast.errors import DataError

LIST_COLUMNS = ["target", "name", "rank", "score", "votes", "reason", "mutual"]


@dataclass(frozen=True)
class Person:
    id: int
    key: Any
    tenant: Any
    name: Any


def find_nodes(database: Database, job: Job, keys: list[Any], targets: bool = False) -> list[Person]:
    label, key = (job.target_label, job.target_key) if targets else (job.label, job.key)
    return [
        Person(**row.data()) for row in database.read(render("find_nodes", job=job, label=label, key=key), keys=keys)
    ]


def find_person(database: Database, job: Job, key: Any, tenant: Any = None) -> Person:
    """By the text of the key, whether it is stored as text or as a number."""
    spellings = [key.item() if isinstance(key, np.generic) else key, str(key), as_integer(str(key))]
    found = [
        person for person in find_nodes(database, job, spellings) if tenant is None or str(person.tenant) == str(tenant)
    ]
    if not found:
        raise DataError(f"No {job.label} has the {job.key} {key!r}" + ("." if tenant is None else f" in {tenant!r}."))
    if len(found) > 1:
        tenants = f" Choose with --tenant: {listing(person.tenant for person in found)}." if job.within else ""
        raise DataError(f"{len(found)} {job.label} nodes have the {job.key} {key!r}.{tenants}")
    return found[0]


def suggestions_of(database: Database, job: Job, person: Person) -> pd.DataFrame:
    rows = database.read(
        render("apps/suggestions", job=job), key=person.key, tenant=person.tenant, skip=0, limit=MAX_TOP
    )
    return pd.DataFrame([row.values() for row in rows], columns=LIST_COLUMNS)


def mutual_names(database: Database, job: Job, person: Person, other: Any, limit: int) -> list[Any]:
    query = render("apps/mutual", job=job)
    rows = database.read(query, key=person.key, tenant=person.tenant, other=other, limit=limit)
    return [row["key"] if row["name"] is None else row["name"] for row in rows]


def names_of(database: Database, ids: ndarray) -> ndarray:
    """The `name` of each node, or None."""
    names: dict[int, Any] = {}
    for page in pages(database, render("node_names"), np.unique(ids)):
        names.update(zip(page["ids"], page["names"], strict=True))
    return np.fromiter((names.get(node) for node in ids.tolist()), object, len(ids))


def all_suggestions(database: Database, job: Job) -> pd.DataFrame:
    """Every stored suggestion that the rule still allows, each person's together and best first."""
    nodes = read_nodes(database, job.model_copy(update={"allow_empty": True}), {})
    people = nodes.ids[nodes.is_source]
    found = pages(database, render("stored_suggestions", job=job), people, len(people) * job.top)
    stored = pd.concat([as_table(page) for page in found] or [NOTHING_STORED])
    source, target = (nodes.locate(stored[end].to_numpy()) for end in ("source", "target"))
    rows = np.flatnonzero(stored["allowed"] & (target >= 0))
    rows = rows[np.lexsort((stored["rank"].to_numpy()[rows], source[rows]))]
    table = pd.DataFrame({"source": nodes.keys[source[rows]], "target": nodes.keys[target[rows]]})
    table = table.assign(**{name: stored[name].to_numpy()[rows] for name in ("rank", *VALUES)})
    return table.assign(tenant=nodes.tenant_name[source[rows]]) if job.within else table
