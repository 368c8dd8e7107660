"""Shortest and second-shortest distance by expanding-ring search, and distance through things such as keywords.

After Al Hasan et al. 2006. The second-shortest is that of the best path that shares no link with the shortest.
"""

import numpy as np
from numpy import ndarray

from linkcast.trainer.adjacency import row_arrays
from linkcast.trainer.compiled import compiled
from linkcast.trainer.features.family import Context, Family
from linkcast.trainer.pairs import Columns, Pairs

FARTHEST = 6  # Anything farther, or out of reach, counts as one more.
MOST_STEPS = 20_000  # For one search. One that runs out gives the least that the distance can still be.


class Distance(Family):
    local = False

    def __init__(self, context: Context) -> None:
        graph = context.graph
        links = graph.links.ties.matrix()
        self._links, self._through = row_arrays(links), {}
        for name, layer in graph.evidence.items():
            if layer.has_things:
                padded = links.copy()
                padded.resize((layer.ties.size,) * 2)
                self._through[name] = row_arrays(padded + layer.ties.matrix())

    def columns(self, pairs: Pairs) -> Columns:
        shortest, second = distances(*self._links, pairs.source, pairs.target, True)
        through = {name: distances(*rows, pairs.source, pairs.target, False)[0] for name, rows in self._through.items()}
        return {"distance": shortest, "second_distance": second} | {
            f"distance_through_{n}": d for n, d in through.items()
        }


@compiled
def distances(start: ndarray, neighbour: ndarray, source: ndarray, target: ndarray, second: bool) -> ndarray:
    size = len(start) - 1
    found = np.full((2, len(source)), FARTHEST + 1, np.float32)
    mark, parent, queue = np.zeros(size, np.int64), np.empty(size, np.int32), np.empty((2, size), np.int32)
    closed = np.full((size, 2), -1, np.int32)  # For each node of the shortest path, its two neighbours on it.
    for pair in range(len(source)):
        ends = source[pair], target[pair]
        found[0, pair], a, b = _search(start, neighbour, ends, 4 * pair + 1, mark, parent, queue, closed)
        if second and a < 0:
            found[1, pair] = found[0, pair]
        elif second:
            path = [a, b]
            while parent[path[0]] >= 0:
                path.insert(0, parent[path[0]])
            while parent[path[-1]] >= 0:
                path.append(parent[path[-1]])
            for at in range(len(path) - 1):
                closed[path[at], 0], closed[path[at + 1], 1] = path[at + 1], path[at]
            found[1, pair] = _search(start, neighbour, ends, 4 * pair + 3, mark, parent, queue, closed)[0]
            for node in path:
                closed[node] = -1
    return found


@compiled
def _search(
    start: ndarray, neighbour: ndarray, ends: tuple[int, int], stamp: int, mark: ndarray, parent: ndarray,
    queue: ndarray, closed: ndarray,
) -> tuple[int, np.int32, np.int32]:  # fmt: skip
    """Grow the cheaper of two rings until they touch. Returns the distance, and the link where they do or -1, -1."""
    none = np.int32(-1)
    if ends[0] == ends[1]:
        return 0, none, none
    low, high, cost = np.zeros(2, np.int64), np.ones(2, np.int64), np.empty(2, np.int64)
    for side in range(2):
        queue[side, 0], mark[ends[side]], parent[ends[side]] = ends[side], stamp + side, -1
        cost[side] = start[ends[side] + 1] - start[ends[side]]
    steps = 0
    for distance in range(1, FARTHEST + 1):
        side = int(cost[1] < cost[0])
        if not cost[side]:
            break
        ring = queue[side, low[side] : high[side]]
        low[side], cost[side] = high[side], 0
        for node in ring:
            for other in neighbour[start[node] : start[node + 1]]:
                steps += 1
                if steps > MOST_STEPS:
                    return distance, none, none
                if other == closed[node, 0] or other == closed[node, 1] or mark[other] == stamp + side:
                    continue
                if mark[other] == stamp + 1 - side:
                    return distance, node, other
                mark[other], parent[other], queue[side, high[side]] = stamp + side, node, other
                high[side] += 1
                cost[side] += start[other + 1] - start[other]
    return FARTHEST + 1, none, none
