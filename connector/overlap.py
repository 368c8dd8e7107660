"""Ask Neo4j for the overlap features of pairs."""

from collections.abc import Callable

import numpy as np
from numpy import ndarray

from linkcast.config import Job
from linkcast.connector.database import Database
from linkcast.connector.snapshot import Nodes, Skipped, pair_codes, pair_ends
from linkcast.cypher import render

# Neighbours that one query may hold in sets, at about 100 bytes each. One node counts for a tenth at most, since
# splitting a batch cannot make a hub smaller.
MOST_NEIGHBOURS = 1_000_000
_BY_NODE = ("neighbours", "followees", "followers")


class Overlap:
    """`degree` and `neighbours_of` tell which weights a batch needs; all counting is done by Neo4j."""

    def __init__(
        self,
        database: Database,
        job: Job,
        nodes: Nodes,
        skipped: Skipped,
        degree: ndarray,
        neighbours_of: Callable[[ndarray], ndarray],
    ) -> None:
        self._database, self._job, self._nodes, self._skipped = database, job, nodes, skipped
        self._degree, self._neighbours_of = degree.astype(np.int64), neighbours_of
        self._query = render("overlap", job=job, skipping=bool(len(skipped.ids)))

    def columns(self, source: ndarray, target: ndarray) -> dict[str, ndarray]:
        degree = self._degree
        involved = np.zeros(len(degree) + 1, bool)  # The spare place answers for an end of -1.
        involved[source] = involved[target] = True
        nodes = np.flatnonzero(involved)
        if np.minimum(degree[nodes], MOST_NEIGHBOURS // 10).sum() > MOST_NEIGHBOURS:
            half = len(source) // 2
            first, second = self.columns(source[:half], target[:half]), self.columns(source[half:], target[half:])
            return {name: np.r_[first[name], second[name]] for name in first}

        place = np.empty(len(degree), np.int64)
        place[nodes] = np.arange(len(nodes))
        turned = (degree[source] < degree[target]) | ((degree[source] == degree[target]) & (source < target))
        codes = pair_codes(place[np.where(turned, target, source)], place[np.where(turned, source, target)])
        codes, pair = np.unique(codes, return_inverse=True)
        large, small = pair_ends(codes)
        middle = self._neighbours_of(nodes[small])
        middle = middle[degree[middle] > 2]
        skipped = self._skipped
        near = involved[skipped.source] | involved[skipped.target] | bool(self._job.through)
        found = self._database.read(
            self._query,
            nodes=self._nodes.ids[nodes].tolist(),
            large=large.tolist(),
            small=small.tolist(),
            degrees=dict(zip(map(str, self._nodes.ids[middle].tolist()), degree[middle].tolist(), strict=True)),
            skip=skipped.ids[near].tolist(),
        )[0]

        row = np.full(len(codes), -1)
        row[found["pairs"]] = np.arange(len(found["pairs"]))
        row = row[pair]
        columns = {}
        for name, values in found.items():
            if name in _BY_NODE:
                sizes = np.array(values, np.float32)
                columns[f"source_{name}"], columns[f"target_{name}"] = sizes[place[source]], sizes[place[target]]
            elif name != "pairs":
                columns[name] = np.fromiter([*values, 0], np.float32)[row]
        if not self._job.undirected:
            from_large, from_small = columns.pop("paths_from_large"), columns.pop("paths_from_small")
            columns["paths_forward"] = np.where(turned, from_small, from_large)
            columns["paths_backward"] = np.where(turned, from_large, from_small)
            columns["reverse_link"] = np.where(turned, columns.pop("link_from_large"), columns.pop("link_from_small"))
        return columns
