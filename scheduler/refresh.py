"""Find whom the changes since the last run affect, by comparing the graph with the snapshot kept from then."""

from dataclasses import dataclass
from datetime import datetime

import numpy as np
from numpy import ndarray

from linkcast.connector.records import RunReport
from linkcast.connector.snapshot import Nodes, Relation, Snapshot, scramble
from linkcast.trainer.contacts import CROWD, pair_codes, pair_ends
from linkcast.trainer.model import Model
from linkcast.trainer.pipeline import ByFamily, Pipeline
from linkcast.trainer.rule import allowed

# A neighbour is rescored too where this share of their own neighbours changed, each weighed by how much of it did.
FELT = 0.02
STALE = 0.05  # The families' summaries of the whole graph are made again once the links differ by this share.


@dataclass(frozen=True)
class Rescoring:
    people: ndarray
    kept: ndarray  # The pair codes of everyone else's lists.


@dataclass(frozen=True)
class Memory:
    """What one run leaves for the next."""

    nodes: Nodes
    signature: ndarray  # Of each node's own relationships.
    lists: ndarray  # The pair codes of all stored suggestions.
    model: Model
    summaries: ByFamily
    summarised_links: int
    run_started: datetime

    def follows(self, last_runs: list[RunReport]) -> bool:
        """Whether the stored model and lists are still the remembered ones: no other process has run since."""
        return [run.started for run in last_runs] == [self.run_started]

    def usable_summaries(self, links: int) -> ByFamily | None:
        return self.summaries if abs(links - self.summarised_links) <= STALE * self.summarised_links else None

    def lost_people(self, nodes: Nodes) -> bool:
        return bool((self._renumber(nodes) < 0).any())

    def affected(self, pipeline: Pipeline, signature: ndarray) -> Rescoring:
        graph, nodes = pipeline.graph, pipeline.graph.nodes
        now = self._renumber(nodes)
        changed = np.ones(len(nodes), bool)
        changed[now[now >= 0]] = signature[now[now >= 0]] != self.signature[now >= 0]

        ties, degree = graph.links.ties, np.maximum(graph.links.degree, 1)
        affected = changed | (ties.total((changed / degree)[ties.neighbour]) / degree >= FELT)

        source, target = (now[end] for end in pair_ends(self.lists))
        source, target = source[source >= 0], target[source >= 0]
        affected[source[(target < 0) | ~allowed(pipeline.proposer.rule, source, np.maximum(target, 0))]] = True
        kept = ~affected[source]
        return Rescoring(np.flatnonzero(affected & nodes.is_source), pair_codes(source[kept], target[kept]))

    def _renumber(self, nodes: Nodes) -> ndarray:
        """Each remembered node's number now, or -1. An id that has passed to another key is another node."""
        now = nodes.locate(self.nodes.ids)
        return np.where(np.r_[nodes.fingerprint, np.uint64(0)][now] == self.nodes.fingerprint, now, -1).astype(np.int32)


def signature_of(snapshot: Snapshot) -> ndarray:
    """For each node, a hash of all that touches it."""
    fingerprint, signature = snapshot.nodes.fingerprint, np.zeros(len(snapshot.nodes), np.uint64)
    relations: list[Relation] = [snapshot.links, snapshot.barred, snapshot.barred_through, snapshot.shown]
    for salt, rows in enumerate([*relations, *snapshot.evidence.values()]):
        value = rows.value_hash(salt)
        if rows.to_things:  # A thing is known by its members, so a newcomer to a paper changes all its authors.
            things = np.zeros(rows.target.max(initial=0) + 1, np.uint64)
            np.add.at(things, rows.target, fingerprint[rows.source])
            things[np.bincount(rows.target, minlength=1) > CROWD] = 0
            np.add.at(signature, rows.source, scramble(value + things[rows.target]))
        else:
            np.add.at(signature, rows.source, scramble(value + fingerprint[rows.target]))
            np.add.at(signature, rows.target, scramble(value - fingerprint[rows.source]))
    return signature
