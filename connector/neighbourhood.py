"""Read one person's bounded surroundings, a ring at a time, into a snapshot like that of the whole graph."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy import ndarray

from linkcast.config import Job
from linkcast.connector.database import Database
from linkcast.connector.node_reading import read_nodes
from linkcast.connector.reading import SHOWN, assemble
from linkcast.connector.relation_reading import Found, Pattern, read_property, read_relationships
from linkcast.connector.snapshot import Nodes, Relation, Snapshot
from linkcast.cypher import render

MOST_LINKS = 300  # Read of any one node but the person.
MOST_THINGS = 60  # Whose members are read, for each ring.


class Neighbourhood:
    def __init__(self, database: Database, job: Job, person: int) -> None:
        self._database, self._job, self.person = database, job, person
        self._patterns = {"": Pattern.of_links(job)}
        self._patterns |= {spec.describe(): Pattern.of_evidence(spec, job) for spec in job.evidence if spec.type}
        self._found: dict[str, list[Found]] = {name: [] for name in self._patterns}
        self._things_read: dict[str, set[int]] = {name: set() for name in self._patterns}
        self._seen = np.empty(0, np.int64)
        self._nodes: list[Nodes] = []
        self.expanded = np.empty(0, np.int64)  # The ids of the nodes whose own links have been read.

        me = np.array([person])
        self.expand(me, limit=0)
        self._shown = read_relationships(database, SHOWN, me).rows
        barred = np.array(self._ask_rule(me[:0])["barred"], np.int64)
        self._barred = Relation.of(np.full(len(barred), person), barred)

    def expand(self, ids: ndarray, limit: int = MOST_LINKS) -> None:
        ids = np.setdiff1d(ids, self.expanded)
        if not len(ids):
            return
        self.expanded = np.r_[self.expanded, ids]
        for name, pattern in self._patterns.items():
            found = read_relationships(self._database, pattern, ids, either=True, limit=limit)
            self._found[name].append(found)
            # Things lead on to their other members: for links at every ring, for evidence only from the person.
            if pattern.things and (not name or not limit):
                self._found[name].append(self._members(name, found.rows))

    def nearest(self, count: int) -> ndarray:
        """The ids of the nodes to expand next: so many by the links, and a third as many by each evidence."""
        return np.concatenate([self._nearest(name, count // 3 if name else count) for name in self._found])

    def _nearest(self, name: str, count: int) -> ndarray:
        """Those not yet expanded that the most rows read so far lead to, newest first among equals."""
        rows = _joined(self._found[name]).rows
        order = np.argsort(-rows.time, kind="stable")
        ends = rows.source[order] if rows.to_things else np.c_[rows.source[order], rows.target[order]].ravel()
        counts = pd.Series(ends[~np.isin(ends, self.expanded)]).value_counts(sort=False)
        return counts.sort_values(ascending=False, kind="stable").index.to_numpy()[:count]

    def snapshot(self) -> Snapshot:
        job, found = self._job, {name: _joined(parts) for name, parts in self._found.items()}
        ends = [end for f in found.values() for end in (f.rows.source, f.rows.target)[: 1 if f.rows.to_things else 2]]
        unseen = np.setdiff1d(np.concatenate([self.expanded, *ends]), self._seen)
        self._seen = np.r_[self._seen, unseen]
        self._nodes.append(read_nodes(self._database, job, {}, among=unseen))
        nodes = Nodes.union(self._nodes)

        evidence = {}
        for spec in job.evidence:
            if spec.property:
                evidence[spec.describe()] = read_property(self._database, spec.property, nodes.ids)
            else:
                read = found[spec.describe()]
                once = ~pd.DataFrame({"id": read.rows.ids, "target": read.rows.target}).duplicated().to_numpy()
                evidence[spec.describe()] = read.rows[read.passes & once]
        return assemble(job, nodes, found[""].once(), evidence, {"": self._barred}, self._shown, {})

    def allowed(self, ids: ndarray) -> ndarray:
        """Neo4j's own word on whether each may be suggested, since a bounded read can miss what bars a pair."""
        return np.isin(ids, self._ask_rule(ids)["allowed"])

    def _ask_rule(self, ids: ndarray) -> dict[str, list[int]]:
        rows = self._database.read(render("allowed_targets", job=self._job), person=self.person, ids=ids.tolist())
        return rows[0].data() if rows else {"allowed": [], "barred": []}

    def _members(self, name: str, steps: Relation) -> Found:
        newest_first = pd.unique(steps.target[np.argsort(-steps.time, kind="stable")]).tolist()
        things = [thing for thing in newest_first if thing not in self._things_read[name]][:MOST_THINGS]
        self._things_read[name].update(things)
        pattern = replace(self._patterns[name], things=self._job.label)
        found = read_relationships(self._database, pattern, np.array(things, np.int64), limit=MOST_LINKS, backward=True)
        return replace(found, rows=replace(found.rows, source=found.rows.target, target=found.rows.source))


def _joined(parts: list[Found]) -> Found:
    return Found(Relation.union([part.rows for part in parts]), np.concatenate([part.passes for part in parts]), True)
