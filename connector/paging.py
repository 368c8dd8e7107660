"""Whole columns from Neo4j, in pages that bound the server's memory."""

from collections.abc import Iterator

import numpy as np
from numpy import ndarray

from linkcast.connector.database import Database, Row
from linkcast.cores import in_parallel
from linkcast.cypher import render

PAGE_ROWS = 100_000


def node_ids(database: Database, label: str) -> ndarray:
    return np.array(database.read(render("node_ids", label=label))[0]["ids"], np.int64)


def pages(database: Database, query: str, ids: ndarray, rows: int = 0) -> Iterator[Row]:
    """Run a query over `$ids` in parts, given about how many rows it finds in all."""
    count = min(max(rows, len(ids)) // PAGE_ROWS + 1, len(ids))
    ids = np.sort(ids)
    # Strided, because hubs tend to be old and so to lie side by side.
    return in_parallel(lambda page: database.read(query, ids=ids[page::count].tolist())[0], range(count))
