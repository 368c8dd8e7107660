"""Read a job's whole graph into a snapshot."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy import ndarray

from linkcast.config import Job
from linkcast.connector.database import Database
from linkcast.connector.node_reading import read_nodes
from linkcast.connector.relation_reading import Found, Pattern, check_properties, read_property, read_relationships
from linkcast.connector.schema import Names, count_relationships
from linkcast.connector.snapshot import Nodes, Relation, Skipped, Snapshot
from linkcast.cypher import render
from linkcast.errors import DataError

SHOWN = Pattern("SUGGESTION_SHOWN", weight="times")


def read_snapshot(database: Database, job: Job) -> Snapshot:
    """`job` must be resolved."""
    findings: dict[str, int] = {}
    nodes = read_nodes(database, job, findings)
    some_skipped = bool(findings)
    if nodes.hidden.any():
        findings["nodes hidden, which are never suggested"] = int(nodes.hidden.sum())
    types = [type for type in Names.read(database).types if type != "SUGGESTED"]
    counts = count_relationships(database, types, (job.label, job.target_label))

    def read(pattern: Pattern, either: bool = False, checked: bool = False) -> Found:
        total = counts.get(pattern.type, [0])[0]
        found = read_relationships(database, pattern, nodes.ids if total else nodes.ids[:0], total, either)
        if checked and not job.allow_empty:
            check_properties(database, pattern, found)
        return found

    # Where others use the type too, the relationships that reach our nodes must be known, to be stepped over.
    total, leaving, _ = counts.get(job.type, (0, 0, 0))
    either = some_skipped or leaving != total
    links = read(Pattern.of_links(job), either, checked=True)
    if either or job.through:
        links = links.once()

    evidence, bars = {}, {}
    for spec in job.evidence:
        if spec.property:
            evidence[spec.describe()] = read_property(database, spec.property, nodes.ids)
            continue
        pattern = Pattern.of_evidence(spec, job)
        if not pattern.things and pattern.type in counts and not counts[pattern.type][2]:
            raise DataError(f"{spec.type} does not lead to {job.label} nodes. Give the evidence the label it leads to.")
        found = read(pattern, checked=True)
        evidence[spec.describe()] = found.rows[found.passes]
        if spec in job.barring_evidence:
            bars[f"filtered-out {spec.type}"] = found.rows[~found.passes]

    named = {*job.harmless_types, *(spec.type for spec in job.barring_evidence)}
    barring = [
        type
        for type, (_, leaving, reaching) in counts.items()
        if leaving and reaching and type not in named and (type != job.type or job.through)
    ]
    bars |= {type: read(Pattern(type)).rows for type in barring}
    snapshot = assemble(job, nodes, links, evidence, bars, read(SHOWN).rows, findings)
    if not len(snapshot.links) and not job.allow_empty:
        raise _no_links(database, job)
    return snapshot


def _no_links(database: Database, job: Job) -> DataError:
    end, found = job.through or job.target_label, database.read(render("schema_survey", type=job.type))
    advice = "Check the labels and the direction; set allow_empty for an app that has no links yet."
    if other := min({row["target"] for row in found if row["source"] == job.label} - {end, job.label}, default=None):
        advice = f"--target-label {other} suggests the nodes that it leads to; --through {other}, people who share one."
    return DataError(f"No {job.type} relationship leads from {job.label} to {end}. {advice}")


def assemble(
    job: Job,
    nodes: Nodes,
    links: Found,
    evidence: dict[str, Relation],
    bars: dict[str, Relation],
    shown: Relation,
    findings: dict[str, int],
) -> Snapshot:
    """A snapshot from relations between Neo4j's ids."""
    rows, inside = _locate(nodes, links.rows)
    passes = links.passes
    if job.bipartite and len(nodes):
        inside &= nodes.is_source[rows.source] & nodes.is_target[rows.target]
    failed = rows[inside & ~passes]
    if len(failed):
        findings[f"{job.type} relationships that fail the filter, and bar their pairs"] = len(failed)
    if strays := int((~inside).sum()):
        findings[f"{job.type} relationships skipped as loops or as leaving the job's people"] = strays

    nothing = Relation.of(np.empty(0, np.int32), np.empty(0, np.int32))
    barred = [nothing if job.through else failed]
    for type, found in bars.items():
        barred.append(_inside(nodes, found))
        if len(barred[-1]):
            findings[f"{type} relationships that bar their pairs"] = len(barred[-1])
    return Snapshot(
        nodes=nodes,
        links=rows[inside & passes].newest_first(nodes),
        skipped=Skipped(nothing.ids, nothing.source, nothing.target).plus(rows[~(inside & passes)]),
        evidence={name: _inside(nodes, found).newest_first(nodes) for name, found in evidence.items()},
        barred=Relation.union(barred),
        barred_through=failed if job.through else nothing,
        shown=_inside(nodes, shown),
        findings=findings,
    )


def _locate(nodes: Nodes, rows: Relation) -> tuple[Relation, ndarray]:
    """The rows between node numbers, and whether each joins two different nodes of one tenant."""
    source = nodes.locate(rows.source)
    tenant = np.r_[nodes.tenant, -1]
    if rows.to_things:  # Each tenant gets a copy of a shared thing, so that nothing crosses through it.
        thing = pd.factorize(rows.target * len(tenant) + tenant[source])[0].astype(np.int32)
        return replace(rows, source=source, target=thing), source >= 0
    target = nodes.locate(rows.target)
    inside = (source >= 0) & (source != target) & (tenant[source] == tenant[target])
    return replace(rows, source=source, target=target), inside


def _inside(nodes: Nodes, rows: Relation) -> Relation:
    located, inside = _locate(nodes, rows)
    return located[inside]
