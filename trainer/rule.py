"""Who may not be suggested to whom. `rules.cypher` says the same to Neo4j, which checks again as it writes."""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from numpy import ndarray

from linkcast.trainer.adjacency import OUT, first_at_least, row_arrays
from linkcast.trainer.compiled import compiled
from linkcast.trainer.contacts import in_crowd
from linkcast.trainer.graph import Graph


class Rule(NamedTuple):
    tenant: ndarray
    open_to: ndarray  # The tenant to whom each node may be suggested, or -1.
    barred_start: ndarray  # Each person's barred targets, sorted, in compressed rows.
    barred: ndarray
    group_start: ndarray  # Each person's things that bar all their other members, likewise.
    group: ndarray


def rule_of(graph: Graph) -> Rule:
    snapshot, nodes, ties = graph.snapshot, graph.nodes, graph.links.ties
    linked = (ties.direction & OUT > 0) & (not graph.job.repeat)
    source = np.r_[ties.owner()[linked], snapshot.barred.source, snapshot.barred.target]
    target = np.r_[ties.neighbour[linked], snapshot.barred.target, snapshot.barred.source]

    member, thing = snapshot.barred_through.source, snapshot.barred_through.target
    if snapshot.links.to_things and not graph.job.repeat:
        steps = snapshot.links
        steps = steps[in_crowd(steps) | np.isin(steps.target, thing)]
        member, thing = np.r_[member, steps.source], np.r_[thing, steps.target]
    groups = _rows(len(nodes), member, np.unique(thing, return_inverse=True)[1])
    open_to = np.where(nodes.is_target & ~nodes.hidden, nodes.tenant, np.int32(-1))
    return Rule(nodes.tenant, open_to, *_rows(len(nodes), source, target), *groups)


def _rows(size: int, row: ndarray, column: ndarray) -> tuple[ndarray, ndarray]:
    return row_arrays(sp.csr_array((np.ones(len(row), bool), (row, column)), shape=(size, column.max(initial=0) + 1)))


@compiled
def allowed(rule: Rule, source: ndarray, target: ndarray) -> ndarray:
    result = np.zeros(len(source), np.bool_)
    for pair in range(len(source)):
        result[pair] = allows(rule, source[pair], target[pair])
    return result


@compiled
def first_allowed(
    rule: Rule, people: ndarray, nodes: ndarray, low: ndarray, high: ndarray, quota: int
) -> tuple[ndarray, ndarray]:
    """For each person, the first `quota` allowed ones of `nodes[low:high]`, as the person's place and the node."""
    place, found = np.empty(len(people) * quota, np.int32), np.empty(len(people) * quota, np.int32)
    total = 0
    for index, person in enumerate(people):
        enough = total + quota
        # A group can bar a whole list, so the search for candidates ends where a person's own bars cannot explain it.
        patience = quota + rule.barred_start[person + 1] - rule.barred_start[person] + 1000
        for at in range(low[index], min(high[index], low[index] + patience)):
            if allows(rule, person, nodes[at]):
                place[total], found[total] = index, nodes[at]
                total += 1
                if total == enough:
                    break
    return place[:total], found[:total]


@compiled
def mark_allowed(rule: Rule, person: int, nodes: ndarray, place_of: ndarray, marks: ndarray) -> None:
    """`allows` for many nodes, whose places are known, with one pass over the person's bars in place of searches."""
    open_to, tenant = rule.open_to, rule.tenant[person]
    for place in range(len(nodes)):
        node = np.uint32(nodes[place])
        marks[place] = node < len(open_to) and open_to[node] == tenant and node != person
    for other in rule.barred[rule.barred_start[person] : rule.barred_start[person + 1]]:
        if place_of[other] >= 0:
            marks[place_of[other]] = False
    if rule.group_start[person] < rule.group_start[person + 1]:
        for place in range(len(nodes)):
            marks[place] = marks[place] and not _share_a_group(rule.group_start, rule.group, person, nodes[place])


@compiled
def allows(rule: Rule, person: int, other: int) -> bool:
    return (
        other != person
        and other < len(rule.open_to)
        and rule.open_to[other] == rule.tenant[person]
        and not _has(rule.barred_start, rule.barred, person, other)
        and not _share_a_group(rule.group_start, rule.group, person, other)
    )


@compiled
def _share_a_group(start: ndarray, group: ndarray, person: int, other: int) -> bool:
    shared = False
    for entry in range(start[person], start[person + 1]):
        shared = shared or _has(start, group, other, group[entry])
    return shared


@compiled
def _has(start: ndarray, values: ndarray, row: int, value: int) -> bool:
    at = first_at_least(values, start[row], start[row + 1], value)
    return at < start[row + 1] and values[at] == value
