"""Sums over both ends, and what they have in common, after Al Hasan, Chaoji, Salem and Zaki 2006.

Each evidence that leads to things (papers, keywords, category codes) gives a match and a sum.
"""

import numpy as np
from numpy import ndarray

from linkcast.trainer.adjacency import shared_weight
from linkcast.trainer.compiled import compiled
from linkcast.trainer.features.family import Context, Family
from linkcast.trainer.pairs import Columns, Pairs

MOST_STEPS = 500  # From any one node, so that a hub does not cost its square.


class Aggregates(Family):
    local = False

    def __init__(self, context: Context) -> None:
        graph = context.graph
        second_hop, clustering = _surroundings(graph.links.ties.start, graph.links.ties.neighbour)
        self._summed = {
            "neighbours": graph.links.degree,
            "log_second_hop": np.log1p(second_hop),
            "clustering": clustering,
        }
        self._things = {name: layer.ties.matrix() for name, layer in graph.evidence.items() if layer.has_things}
        self._summed |= {name: graph.evidence[name].degree for name in self._things}
        if graph.job.through:
            steps = graph.snapshot.links
            self._summed[graph.job.through] = np.bincount(steps.source, minlength=len(graph.nodes))

    def columns(self, pairs: Pairs) -> Columns:
        a, b = pairs.source, pairs.target
        sums = {f"sum_{name}": values[a] + values[b] for name, values in self._summed.items()}
        return sums | {
            f"match_{name}": shared_weight(rows, np.ones(rows.shape[1]), a, b) for name, rows in self._things.items()
        }


@compiled
def _surroundings(start: ndarray, neighbour: ndarray) -> tuple[ndarray, ndarray]:
    """How many nodes are exactly two steps from each, and its clustering index: 2 * triangles / (d * (d - 1))."""
    size = len(start) - 1
    second_hop, clustering = np.zeros(size, np.float32), np.zeros(size, np.float32)
    near, seen = np.full(size, -1, np.int32), np.full(size, -1, np.int32)
    for node in range(size):
        around = neighbour[start[node] : start[node + 1]][:MOST_STEPS]
        near[neighbour[start[node] : start[node + 1]]] = node
        closed = 0
        for middle in around:
            for far in neighbour[start[middle] : start[middle + 1]][:MOST_STEPS]:
                if near[far] == node:
                    closed += 1
                elif far != node and seen[far] != node:
                    seen[far] = node
                    second_hop[node] += 1
        if len(around) > 1:
            clustering[node] = closed / (len(around) * (start[node + 1] - start[node] - 1))
    return second_hop, clustering
