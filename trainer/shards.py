"""Split people into shards of close neighbours, whose candidates overlap, so that Neo4j reads each node few times."""

import numpy as np
import scipy.sparse as sp
from numpy import ndarray

from linkcast.trainer.adjacency import row_arrays
from linkcast.trainer.compiled import compiled
from linkcast.trainer.graph import Graph

MOST_PEOPLE = 4_000
FEWEST_SHARDS = 6  # So that on a small graph too, Python and Neo4j work at the same time.
FEWEST_PEOPLE = 500


def shards(graph: Graph, people: ndarray, fewest: int = FEWEST_SHARDS) -> list[ndarray]:
    size = np.clip(-(-len(people) // fewest), FEWEST_PEOPLE, MOST_PEOPLE * 10 // max(graph.job.top, 10))
    count = -(-len(people) // size)
    if count > 1:
        people = people[np.lexsort([level[people] for level in _communities(graph)])]
    return np.array_split(people, count) if count else []


def _communities(graph: Graph) -> list[ndarray]:
    """Each node's community at four ever coarser levels, by label propagation with a limit on size."""
    ties = graph.links.ties
    community, levels = np.arange(ties.size), []
    start, neighbour, weight = ties.start, ties.neighbour, np.ones(len(ties.neighbour), np.float32)
    for level in range(4):
        size = np.bincount(community, graph.links.degree, len(start) - 1)
        label = np.unique(_propagate(start, neighbour, weight, size, 2_000 * 8**level), return_inverse=True)[1]
        levels.append(community := label[community])
        row, column = np.repeat(label, np.diff(start)), label[neighbour]
        between = row != column
        merged = sp.csr_array((weight[between], (row[between], column[between])), shape=(label.max() + 1,) * 2)
        (start, neighbour), weight = row_arrays(merged), merged.data
    return levels


@compiled
def _propagate(start: ndarray, neighbour: ndarray, weight: ndarray, own_size: ndarray, limit: int) -> ndarray:
    label, size = np.arange(len(own_size)), own_size.copy()
    pull = np.zeros(len(own_size), np.float32)
    for _ in range(3):
        for node in range(len(label)):
            best, strongest = label[node], np.float32(0)
            for entry in range(start[node], start[node + 1]):
                other = label[neighbour[entry]]
                pull[other] += weight[entry]
                if pull[other] > strongest and (other == label[node] or size[other] + own_size[node] < limit):
                    best, strongest = other, pull[other]
            for entry in range(start[node], start[node + 1]):
                pull[label[neighbour[entry]]] = 0
            size[label[node]] -= own_size[node]
            size[best] += own_size[node]
            label[node] = best
    return label
