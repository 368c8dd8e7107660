"""Graphs to test on, and ways to look at a database."""

import time
from collections import defaultdict

import numpy as np
import pandas as pd

from linkcast.config import Job
from linkcast.connector.reading import read_snapshot
from linkcast.connector.schema import resolve
from linkcast.sample import social_graph

FLAGS = ("--label", "User", "--type", "FOLLOWS")
TIMED_FLAGS = (*FLAGS, "--time", "since")


def small_world(people, links, seed=0):
    """Dated follows among the keys 0 up to `people`."""
    return social_graph(people, links, seed)[0]


def random_links(people, links, seed=0):
    ends = np.random.default_rng(seed).integers(people, size=(links, 2))
    return pd.DataFrame(ends, columns=["source", "target"]).assign(since=1_600_000_000 + 60 * np.arange(links))


def create(database, type, rows, label="User", target_label=None):
    """Relationships from (source, target, properties) rows, exactly as given."""
    ends = f"MERGE (a:{label} {{id: row[0]}}) MERGE (b:{target_label or label} {{id: row[1]}})"
    query = f"UNWIND $rows AS row {ends} CREATE (a)-[r:{type}]->(b) SET r = coalesce(row[2], {{}})"
    database.write(query, rows=[list(row) for row in rows])


def read(database, **settings):
    job = resolve(database, Job(**{"label": "User", "type": "FOLLOWS"} | settings))
    return read_snapshot(database, job), job


def contents(database, own=True):
    """Everything in the database or, without `own`, everything that linkcast did not write."""
    nodes = database.read("MATCH (n) RETURN elementId(n), labels(n), properties(n)")
    links = database.read(
        "MATCH (a)-[r]->(b) RETURN elementId(r), [type(r)], elementId(a), elementId(b), properties(r)"
    )
    schema = database.read("SHOW INDEXES YIELD name RETURN name, ['index']")
    rows = [row.values() for row in nodes + links + schema]
    kept = [row for row in rows if own or not any(name.startswith(("Linkcast", "SUGGESTED")) for name in row[1])]
    return sorted(repr([sorted(cell.items()) if isinstance(cell, dict) else cell for cell in row]) for row in kept)


def stored_lists(database):
    """Each person's stored suggestions in order, unfiltered."""
    query = "MATCH (a)-[s:SUGGESTED]->(b) RETURN a.id, b.id, s.rank, s.score ORDER BY s.rank"
    lists = defaultdict(list)
    for source, *suggestion in database.read(query):
        lists[source].append(tuple(suggestion))
    return dict(lists)


def stored_pairs(database):
    return {(source, row[0]) for source, rows in stored_lists(database).items() for row in rows}


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result
