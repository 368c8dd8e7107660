"""A snapshot made ready for walking."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy import ndarray

from linkcast.config import Job
from linkcast.connector.snapshot import Nodes, Relation, Snapshot, pair_codes, scramble
from linkcast.trainer.adjacency import IN, OUT, Adjacency, adjacency
from linkcast.trainer.contacts import contacts
from linkcast.trainer.scale import Scale, freshness

TREND_RATE = 20


@dataclass(frozen=True)
class Layer:
    """One kind of tie. Its first nodes are the snapshot's; any things come after them."""

    ties: Adjacency
    scale: Scale
    timed: bool
    weighted: bool
    directed: bool
    has_things: bool
    degree: ndarray
    followees: ndarray
    followers: ndarray
    trend: ndarray  # Followers, the recent ones counting most. Without times, all count alike.

    def counts(self) -> tuple[ndarray, ...]:
        return self.degree, self.followees, self.followers, self.trend


class Graph:
    """The links and the further evidence. Part of a graph takes the `scales` of the whole, by layer name."""

    def __init__(self, snapshot: Snapshot, job: Job, scales: dict[str, Scale] | None = None) -> None:
        self.snapshot, self.job, self.nodes = snapshot, job, snapshot.nodes
        scales = scales or {}
        self.contacts = contacts(snapshot, job)
        weighted = bool(job.weight or job.time or job.through)  # With times, a pair can repeat.
        self.links = _layer(self.nodes, self.contacts, scales.get(""), bool(job.time), weighted, not job.undirected)
        self.evidence = {}
        for spec in job.evidence:
            name = spec.describe()
            rows = snapshot.evidence[name]
            directed = not rows.to_things
            self.evidence[name] = _layer(self.nodes, rows, scales.get(name), bool(spec.time), bool(spec.type), directed)

    @cached_property
    def showings(self) -> pd.Series:
        """How often each pair has been shown, by pair code."""
        shown = self.snapshot.shown
        return pd.Series(shown.weight).groupby(pair_codes(shown.source, shown.target)).sum()

    def scales(self) -> dict[str, Scale]:
        return {name: layer.scale for name, layer in {"": self.links, **self.evidence}.items()}


def _layer(nodes: Nodes, rows: Relation, scale: Scale | None, timed: bool, weighted: bool, directed: bool) -> Layer:
    size, has_things = len(nodes), rows.to_things
    if has_things:
        rows, things = _number_things(nodes, rows)
        size += things
    scale = scale or Scale.of(rows)
    ties = adjacency(size, rows.source, rows.target, scale.age(rows.time), rows.weight, mutual=not directed)
    followees, followers = (ties.total(ties.direction & side > 0) for side in (OUT, IN))
    trend = ties.total(freshness(ties.age_in, TREND_RATE))
    return Layer(ties, scale, timed, weighted, directed, has_things, ties.degree(), followees, followers, trend)


def _number_things(nodes: Nodes, rows: Relation) -> tuple[Relation, int]:
    """Things have no keys, so they are numbered by who points to them and how, which any copy of the graph shares."""
    hashes = scramble(nodes.fingerprint[rows.source] + rows.value_hash())
    signature = pd.Series(hashes).groupby(rows.target).sum().sort_values(kind="stable")
    thing = len(nodes) + signature.index.get_indexer(rows.target)
    order = np.lexsort((thing, rows.source, -rows.time))
    return Relation(rows.ids, rows.source, thing, rows.time, rows.weight, to_things=True)[order], len(signature)
