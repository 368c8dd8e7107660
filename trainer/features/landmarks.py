"""The most followed nodes, whose part in a model of the whole graph is small enough to store with a run."""

import numpy as np
import pandas as pd
import scipy.sparse as sp
from numpy import ndarray

from linkcast.trainer.adjacency import OUT
from linkcast.trainer.graph import Graph


def most_followed(graph: Graph, count: int) -> ndarray:
    followers = graph.links.followers
    return np.sort(np.argsort(-followers, kind="stable")[: min(count, np.count_nonzero(followers))])


def places(graph: Graph, fingerprints: ndarray) -> ndarray:
    """Each node's place among the landmarks, or -1."""
    return pd.Index(fingerprints).get_indexer(graph.nodes.fingerprint).astype(np.int32)


def damping(degree: ndarray) -> ndarray:
    return (degree + 3) ** np.float32(-0.35)


def links_to(graph: Graph, place: ndarray, weight: ndarray) -> sp.csr_array:
    """Who links to which landmark, each link weighing its source's damping times its landmark's `weight`."""
    ties = graph.links.ties
    entries = np.flatnonzero((place[ties.neighbour] >= 0) & (ties.direction & OUT > 0))
    start, columns = np.searchsorted(entries, ties.start), place[ties.neighbour[entries]]
    values = np.repeat(damping(graph.links.followees), np.diff(start)) * weight[columns]
    return sp.csr_array((values, columns, start), shape=(ties.size, len(weight)))
