"""The loop behind every walk: two steps from a person, then a third from the most similar nodes only.

It sums many differently weighted walks in one pass, one to a column. Rows are walked newest first and cut short, so
a hub costs its degree once, as a person, and no more than any other node as a stop on the way.
"""

from typing import NamedTuple

import numpy as np
from numpy import ndarray

from linkcast.trainer.compiled import compiled
from linkcast.trainer.lanes import LANES, add_product
from linkcast.trainer.rule import Rule, mark_allowed

WIDTH = LANES  # Columns of each length.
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
    weighted: ndarray  # Whether the way has a weight at all.
    weight: ndarray  # [way, node]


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
    free, scratch = np.empty(untouched, np.bool_), np.empty(untouched, np.float32)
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

        near = count
        free[:count] = True
        if slot[person] >= 0:
            free[slot[person]] = False
        for place in chosen[: _pick(plan.turns, sums, touched, near, near, free, scratch, chosen)]:
            stop = touched[place]
            for column in range(WIDTH):
                similarity = sums[place, plan.base[column]]
                similarity *= similarity if plan.squared[column] else np.float32(1)
                factor[column] = similarity * plan.turn[stop, column] * plan.own[int(tie[stop] >= 0), column]
            count = _spread(plan.third, stop, MOST_STEPS, factor, sums, WIDTH, slot, touched, count)

        picked = 0
        if propose:
            mark_allowed(rule, person, touched[:count], slot, free)
            picked = _pick(plan.proposals, sums, touched, near, count, free, scratch, chosen)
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
        add_product(sums, 2 * WIDTH * np.int64(place) + offset, factor, weight, kind[entry])
    return count


@compiled
def _pick(
    picks: Picks, sums: ndarray, touched: ndarray, near: int, far: int, free: ndarray, values: ndarray, chosen: ndarray
) -> int:
    """Fill `chosen` with places that are `free`, each way adding its best that are not there yet. Ties go by place.

    Two steps touched the places up to `near`, and three those up to `far`.
    """
    total = 0
    for way in range(len(picks.column)):
        column, weighted, weight = np.uint32(picks.column[way]), picks.weighted[way], picks.weight[way]
        count = near if column < WIDTH else far
        for place in range(count):
            values[place] = sums[place, column] * free[place]
        if weighted:
            for place in range(count):
                values[place] *= weight[np.uint32(touched[place])]
        bits = values[:count].view(np.int32)  # Floats that are not negative sort as their bits do.
        floor, ties = _floor(bits, picks.quota[way])
        for place in range(count):
            if bits[place] >= floor and (bits[place] > floor or ties):
                ties -= bits[place] == floor
                chosen[total], free[place] = place, False
                total += 1
    return total


@compiled
def _floor(bits: ndarray, quota: int) -> tuple[int, int]:
    """The least that the best `quota` positive numbers reach, and how many of them may equal it.

    Found by halving, since counting has no branch to mispredict and so beats a heap.
    """
    low, high, above = 1, 2**31 - 1, 0
    while low < high:
        middle = (low + high + 1) // 2
        reach = _reaching(bits, np.int32(middle))
        if reach == quota:
            return middle, quota
        if reach > quota:
            low = middle
        else:
            high, above = middle - 1, reach
    return low, quota - above


@compiled
def _reaching(bits: ndarray, floor: np.int32) -> int:
    count = np.int32(0)
    for place in range(len(bits)):
        count = np.int32(count + np.int32(bits[place] >= floor))
    return int(count)
