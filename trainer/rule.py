"""Who may not be suggested to whom. `rules.cypher` says the same to Neo4j, which checks again as it writes."""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from numpy import ndarray

from linkcast.trainer.adjacency import OUT
from linkcast.trainer.compiled import compiled
from linkcast.trainer.contacts import in_crowd
from linkcast.trainer.graph import Graph


class Rule(NamedTuple):
    suggestible: ndarray
    tenant: ndarray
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
    return Rule(nodes.is_target & ~nodes.hidden, nodes.tenant, *_rows(len(nodes), source, target), *groups)


def _rows(size: int, row: ndarray, column: ndarray) -> tuple[ndarray, ndarray]:
    matrix = sp.csr_array((np.ones(len(row), bool), (row, column)), shape=(size, column.max(initial=0) + 1))
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32)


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
def allows(rule: Rule, person: int, other: int) -> bool:
    if other == person or other >= len(rule.tenant) or not rule.suggestible[other]:
        return False
    if rule.tenant[other] != rule.tenant[person] or _has(rule.barred_start, rule.barred, person, other):
        return False
    for entry in range(rule.group_start[person], rule.group_start[person + 1]):
        if _has(rule.group_start, rule.group, other, rule.group[entry]):
            return False
    return True


@compiled
def _has(start: ndarray, values: ndarray, row: int, value: int) -> bool:
    low, high = start[row], start[row + 1]
    while low < high:
        middle = (low + high) // 2
        if values[middle] < value:
            low = middle + 1
        else:
            high = middle
    return low < start[row + 1] and values[low] == value
