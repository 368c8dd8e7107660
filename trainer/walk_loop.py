"""The loop behind every walk: two steps from a person, then a third from the most similar nodes only.

It sums many differently weighted walks in one pass, one to a column. Rows are walked newest first and cut short, so
a hub costs its degree once, as a person, and no more than any other node as a stop on the way.
"""

from typing import NamedTuple

import numpy as np
from numpy import ndarray

from linkcast.trainer.compiled import compiled
from linkcast.trainer.rule import Rule, allows

WIDTH = 8  # Columns of each length. Fixed, so that the compiler unrolls the innermost loops.
MOST_FIRST_STEPS = 400
STEP_BUDGET = 12_000  # Second steps for one person, shared among their neighbours.
FEWEST_STEPS, MOST_STEPS = 40, 300  # From any one node.


class Hop(NamedTuple):
    start: ndarray
    neighbour: ndarray
    kind: ndarray  # Of each tie: a row of `weight`.
    weight: ndarray  # [kind, column]


class Picks(NamedTuple):
    """Ways to choose nodes: the `quota` best by one column times a weight of the node."""

    column: ndarray
    quota: ndarray
    weight: ndarray  # [node, way], from 0 to 1.


class Plan(NamedTuple):
    first: Hop
    middle: ndarray  # [node, column]: the weight of the node after the first step.
    second: Hop
    turns: Picks  # The nodes that the third step starts from.
    base: ndarray  # For each three-step column, the two-step column that it continues.
    squared: ndarray  # Whether it squares that, to favour the most similar.
    own: ndarray  # [whether the node is the person's own neighbour, column]
    turn: ndarray  # [node, column]: the weight of the node after the second step.
    third: Hop
    proposals: Picks


@compiled
def walk(
    plan: Plan, rule: Rule, people: ndarray, given_start: ndarray, given: ndarray, propose: bool
) -> tuple[ndarray, ndarray, ndarray, ndarray, ndarray]:
    """For each person, the given targets and, if asked, the best that the rule allows.

    Returns where each person's rows start, and for each row: the target, its place in `given` or -1 if the walk
    proposed it, its entry among the person's first steps or -1, and the sums as [column, row].
    """
    nodes = len(plan.middle)
    room = len(given) + len(people) * plan.proposals.quota.sum() * propose
    start, targets = np.zeros(len(people) + 1, np.int64), np.empty(room, np.int32)
    origins, entries = np.empty(room, np.int32), np.empty(room, np.int32)
    values = np.empty((2 * WIDTH, room), np.float32)

    # Sums lie densely in the order of first touch, which keeps them in cache however large the graph is.
    untouched = min(nodes, (MOST_FIRST_STEPS + plan.turns.quota.sum()) * MOST_STEPS)  # A row that stays zero.
    slot, touched = np.full(nodes, -1, np.int32), np.empty(untouched + 1, np.int32)
    sums = np.zeros((untouched + 1, 2 * WIDTH), np.float32)
    tie, row_of = np.full(nodes, -1, np.int32), np.full(nodes, -1, np.int32)
    chosen = np.empty(max(plan.turns.quota.sum(), plan.proposals.quota.sum()), np.int32)
    factor = np.empty(WIDTH, np.float32)
    first, rows = plan.first, 0

    for index, person in enumerate(people):
        low, high = first.start[person], first.start[person + 1]
        count = 0
        steps = min(high - low, MOST_FIRST_STEPS)
        limit = min(max(STEP_BUDGET // max(steps, 1), FEWEST_STEPS), MOST_STEPS)
        for entry in range(low, high):
            tie[first.neighbour[entry]] = entry
        for entry in range(low, low + steps):
            stop = first.neighbour[entry]
            for column in range(WIDTH):
                factor[column] = first.weight[first.kind[entry], column] * plan.middle[stop, column]
            count = _spread(plan.second, stop, limit, factor, sums, 0, slot, touched, count)

        for place in chosen[: _pick(plan.turns, sums, touched, count, chosen, rule, person, False)]:
            stop = touched[place]
            for column in range(WIDTH):
                similarity = sums[place, plan.base[column]]
                similarity *= similarity if plan.squared[column] else np.float32(1)
                factor[column] = similarity * plan.turn[stop, column] * plan.own[int(tie[stop] >= 0), column]
            count = _spread(plan.third, stop, MOST_STEPS, factor, sums, WIDTH, slot, touched, count)

        picked = _pick(plan.proposals, sums, touched, count, chosen, rule, person, True) if propose else 0
        for at in range(picked + given_start[index + 1] - given_start[index]):
            origin = -1 if at < picked else given_start[index] + at - picked
            target = touched[chosen[at]] if at < picked else given[origin]
            if row_of[target] < start[index]:
                row_of[target], targets[rows], origins[rows], entries[rows] = rows, target, origin, tie[target]
                place = slot[target] if slot[target] >= 0 else untouched
                for column in range(2 * WIDTH):
                    values[column, rows] = sums[place, column]
                rows += 1
        start[index + 1] = rows

        sums[:count] = 0
        for place in range(count):
            slot[touched[place]] = -1
        for entry in range(low, high):
            tie[first.neighbour[entry]] = -1
    return start, targets[:rows], origins[:rows], entries[:rows], values[:, :rows]


@compiled
def _spread(
    hop: Hop, stop: int, limit: int, factor: ndarray, sums: ndarray, offset: int, slot: ndarray, touched: ndarray,
    count: int,
) -> int:  # fmt: skip
    """Add one step from `stop` to the sums, and return how many nodes are touched by now."""
    neighbour, kind, weight = hop.neighbour, hop.kind, hop.weight
    low = hop.start[stop]
    for entry in range(np.uint64(low), np.uint64(min(hop.start[stop + 1], low + limit))):
        node = np.uint32(neighbour[entry])  # Unsigned indices spare the check for counting from the end.
        known = slot[node]
        place = np.uint32(count if known < 0 else known)
        touched[np.uint32(count)], slot[node] = node, place
        count += known < 0
        for column in range(WIDTH):
            sums[place, np.uint32(offset + column)] += factor[column] * weight[kind[entry], column]
    return count


@compiled
def _pick(
    picks: Picks, sums: ndarray, touched: ndarray, count: int, chosen: ndarray, rule: Rule, person: int, ruled: bool
) -> int:
    """Fill `chosen` with places among the touched nodes, each way adding its best that are not there yet."""
    total = 0
    taken = np.zeros(count, np.bool_)
    heap = np.empty(len(chosen), np.float32)
    for way in range(len(picks.column)):
        column, quota = picks.column[way], picks.quota[way]
        size = 0
        floor = np.float32(0)
        for place in range(count):
            if sums[place, column] <= floor:  # No weight is above one, so most nodes need not be looked up.
                continue
            node = np.uint32(touched[place])
            value = sums[place, column] * picks.weight[node, way]
            if value <= floor or taken[place] or node == person or (ruled and not allows(rule, person, touched[place])):
                continue
            if size < quota:  # The heap has the worst so far at its root.
                at = size
                size += 1
                while at and heap[(at - 1) // 2] > value:
                    heap[at], chosen[total + at] = heap[(at - 1) // 2], chosen[total + (at - 1) // 2]
                    at = (at - 1) // 2
            else:
                at = 0
                while 2 * at + 1 < size:
                    child = 2 * at + 1
                    child += child + 1 < size and heap[child + 1] < heap[child]
                    if heap[child] >= value:
                        break
                    heap[at], chosen[total + at] = heap[child], chosen[total + child]
                    at = child
            heap[at], chosen[total + at] = value, place
            if size == quota:
                floor = heap[0]
        for place in chosen[total : total + size]:
            taken[place] = True
        total += size
    return total
