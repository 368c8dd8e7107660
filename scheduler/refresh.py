"""Find whom the changes since the last run affect, by comparing the graph with the snapshot kept from then."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import numpy as np
from numpy import ndarray

from linkcast.config import Job
from linkcast.connector.lease import Lease
from linkcast.connector.snapshot import Nodes, Relation, Snapshot, pair_codes, pair_ends, scramble
from linkcast.scheduler.models import is_fresh
from linkcast.trainer.contacts import CROWD
from linkcast.trainer.model import Model
from linkcast.trainer.pipeline import ByFamily, Pipeline
from linkcast.trainer.rule import allowed

# Someone is rescored once this share of their neighbours has changed since they last were, each weighed by how much.
FELT = 0.015
# The summaries of the whole graph, which live scoring reads too, are made again after this time or change in links.
STALE_AFTER, STALE_SHARE = timedelta(hours=1), 0.05


@dataclass(frozen=True)
class Rescoring:
    people: ndarray
    kept: ndarray  # The pair codes of everyone else's lists.
    felt: ndarray  # By node: the change around them that their list does not reflect.


@dataclass(frozen=True)
class Summaries:
    by_family: ByFamily
    links: int
    made: datetime

    def stand_for(self, links: int) -> bool:
        return datetime.now(UTC) - self.made < STALE_AFTER and abs(links - self.links) <= STALE_SHARE * self.links


@dataclass(frozen=True)
class Memory:
    """What one run leaves for the next."""

    nodes: Nodes
    signature: ndarray  # Of each node's own relationships.
    felt: ndarray
    lists: ndarray  # The pair codes of all stored suggestions.
    model: Model
    summaries: Summaries
    holder: str  # Of the run's lease.

    def serves(self, job: Job, snapshot: Snapshot, lease: Lease) -> bool:
        """Whether the model will still do, and the stored lists are the remembered ones: nobody has written since."""
        same_job = self.model.settings == job.learning_settings()
        return lease.predecessor == self.holder and same_job and is_fresh(self.model, job, snapshot)

    def lost_people(self, nodes: Nodes) -> bool:
        return bool((self._renumber(nodes) < 0).any())

    def affected(self, pipeline: Pipeline, signature: ndarray) -> Rescoring:
        graph, nodes = pipeline.graph, pipeline.graph.nodes
        now = self._renumber(nodes)
        changed = np.ones(len(nodes), bool)
        changed[now[now >= 0]] = signature[now[now >= 0]] != self.signature[now >= 0]

        ties, degree = graph.links.ties, np.maximum(graph.links.degree, 1)
        felt = ties.total((changed / degree)[ties.neighbour]) / degree
        felt[now[now >= 0]] += self.felt[now >= 0]
        affected = changed | (felt >= FELT)

        source, target = (now[end] for end in pair_ends(self.lists))
        source, target = source[source >= 0], target[source >= 0]
        affected[source[(target < 0) | ~allowed(pipeline.proposer.rule, source, np.maximum(target, 0))]] = True
        kept = ~affected[source]
        people = np.flatnonzero(affected & nodes.is_source)
        return Rescoring(people, pair_codes(source[kept], target[kept]), felt * ~affected)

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
