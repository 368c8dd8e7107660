"""A random walk with restarts whose link strengths are learned, after Backstrom and Leskovec 2011.

A link's strength is sigmoid(w . its attributes). w is fitted so that, from each of some sources, the walk visits the
people whom they later linked to more than their other candidates. Walks stay among a source's nearest nodes.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp
from numpy import ndarray
from scipy.optimize import minimize
from scipy.special import expit

from linkcast.config import Job
from linkcast.connector.snapshot import scramble
from linkcast.trainer.adjacency import IN, OUT
from linkcast.trainer.compiled import compiled
from linkcast.trainer.features.family import Context, Family
from linkcast.trainer.graph import Graph
from linkcast.trainer.holdout import hide
from linkcast.trainer.pairs import Columns, Pairs

RESTART, SOURCES = 0.3, 150
MOST_STEPS, MOST_NEARBY = 150, 400  # From any one node; and nodes two steps away.
ITERATIONS, SERVING_ITERATIONS = 60, 8


@dataclass(frozen=True)
class Problem:
    """The surroundings of several sources, side by side as one graph."""

    tail: ndarray
    head: ndarray
    attributes: ndarray  # [link, attribute]
    owner: ndarray  # Each node's source, counted from 0.
    roots: ndarray
    candidate: ndarray  # Whether each node is one.
    future: ndarray  # With `other`: pairs of a later link and another candidate of the same source.
    other: ndarray

    def steps(self, weights: ndarray) -> tuple[ndarray, sp.csr_array]:
        strength, size = expit(self.attributes @ weights) + 1e-12, len(self.owner)
        share = strength / np.bincount(self.tail, strength, size)[self.tail]
        return share, sp.csr_array((share, (self.tail, self.head)), shape=(size, size))

    def visits(self, step: sp.csr_array) -> ndarray:
        restart = np.zeros(len(self.owner))
        restart[self.roots] = RESTART
        return _solve(step.T.tocsr(), restart)

    def loss(self, weights: ndarray) -> tuple[float, ndarray]:
        """The objective and its gradient, which one adjoint solve gives for all weights at once."""
        share, step = self.steps(weights)
        visits, size = self.visits(step), len(self.owner)
        total = np.bincount(self.owner, visits * self.candidate)[self.owner]
        chance = visits / total
        width = 0.1 / np.bincount(self.owner, self.candidate)[self.owner[self.future]]
        wrong = expit((chance[self.other] - chance[self.future]) / width)
        slope = wrong * (1 - wrong) / width
        by_chance = np.bincount(self.other, slope, size) - np.bincount(self.future, slope, size)
        by_visits = (by_chance - np.bincount(self.owner, by_chance * chance)[self.owner] * self.candidate) / total
        adjoint = _solve(step, by_visits)
        by_link = visits[self.tail] * share * (adjoint[self.head] - (step @ adjoint)[self.tail])
        gradient = (1 - RESTART) * (by_link * (1 - expit(self.attributes @ weights))) @ self.attributes
        return weights @ weights + wrong.sum(), 2 * weights + gradient


class SupervisedWalk(Family):
    local, ranks = False, True

    @staticmethod
    def lacks(job: Job) -> str | None:
        return "links within one label" if job.bipartite else None

    @staticmethod
    def learn(graph: Graph) -> dict[str, ndarray]:
        holdout = hide(graph.snapshot, graph.job, salt=2**34)
        before = Graph(holdout.visible, graph.job)
        attributes = link_attributes(before)
        mean, spread = attributes.sum(axis=0) / max(len(attributes), 1), np.ones(attributes.shape[1])
        if len(attributes):
            mean[0], spread[1:] = 0, attributes[:, 1:].std(axis=0) + 1e-6
        people = np.flatnonzero(holdout.wanted())
        people = people[np.argsort(scramble(graph.nodes.fingerprint[people]))]
        problem = build_problem(before, (attributes - mean) / spread, people, holdout.contains)
        weights = np.zeros(attributes.shape[1] + 1)
        if problem:
            starts = [weights, *np.random.default_rng(graph.job.model.seed).normal(0, 0.3, (2, len(weights)))]
            fits = [
                minimize(problem.loss, start, jac=True, method="L-BFGS-B", options={"maxfun": 25}) for start in starts
            ]
            weights = min(fits, key=lambda fit: fit.fun).x
        return {"weights": weights, "mean": mean, "spread": spread}

    def __init__(self, context: Context) -> None:
        learned, self._ties = context.learned, context.graph.links.ties
        self._weights = learned["weights"]
        attributes = (link_attributes(context.graph) - learned["mean"]) / learned["spread"]
        self._logit = attributes @ self._weights[:-1]

    def columns(self, pairs: Pairs) -> Columns:
        rows = self._ties.start, self._ties.neighbour, pairs.people, pairs.start, pairs.target
        learned, plain = _visit_targets(*rows, self._logit, self._weights[-1])
        return {"supervised_walk": learned, "restart_walk": plain}


def link_attributes(graph: Graph) -> ndarray:
    """For each tie: one, its age at three powers, its weight, who made it, and the far end's degree."""
    links = graph.links
    ties = links.ties
    columns = [np.ones(len(ties.neighbour)), np.log1p(links.degree)[ties.neighbour]]
    if links.timed:
        columns += [(np.minimum(ties.age_out, ties.age_in) + 0.01) ** -power for power in (0.1, 0.3, 0.5)]
    if links.weighted:
        columns += [np.log1p(ties.weight_out + ties.weight_in)]
    if links.directed:
        columns += [ties.direction & OUT > 0, ties.direction & IN > 0]
    return np.column_stack(columns)


def build_problem(
    graph: Graph, attributes: ndarray, people: ndarray, is_future: Callable[[ndarray, ndarray], ndarray]
) -> Problem | None:
    """Of the first people who have a later link, and another candidate, among their nearest nodes."""
    ties, size = graph.links.ties, 0
    parts: list[tuple[Any, ...]] = []
    place = np.full(ties.size, -1, np.int32)
    for person in people[: 20 * SOURCES].astype(np.int32):
        nodes, shared, tail, head, entry = _surroundings(ties.start, ties.neighbour, person, place)
        place[nodes] = -1
        row = slice(ties.start[person], ties.start[person + 1])
        candidate = (nodes != person) & ~np.isin(nodes, ties.neighbour[row][ties.direction[row] & OUT > 0])
        future = candidate & is_future(np.full(len(nodes), person), nodes)
        if future.any() and (candidate & ~future).any():
            first, second = np.meshgrid(np.flatnonzero(future), np.flatnonzero(candidate & ~future))
            parts.append((
                tail + size, head + size, np.c_[attributes[entry], np.log1p(shared[head])],
                np.full(len(nodes), len(parts)), [size], candidate, first.ravel() + size, second.ravel() + size,
            ))  # fmt: skip
            size += len(nodes)
        if len(parts) == SOURCES:
            break
    return Problem(*map(np.concatenate, zip(*parts, strict=True))) if parts else None


def _solve(step: sp.csr_array, constant: ndarray) -> ndarray:
    """x = constant + (1 - RESTART) * step @ x."""
    x = constant
    for _ in range(ITERATIONS):
        x = constant + (1 - RESTART) * (step @ x)
    return x


@compiled
def _surroundings(start: ndarray, neighbour: ndarray, person: int, place: ndarray) -> tuple[ndarray, ...]:
    """The person, their neighbours and the nearest beyond; how many neighbours each shares with the person; and the
    links among them as tail, head and entry. Leaves each of those nodes' number in `place`."""
    first = neighbour[start[person] : start[person + 1]][:MOST_STEPS]
    nodes, shared = (
        np.empty((1 + len(first)) * (1 + MOST_STEPS), np.int32),
        np.zeros((1 + len(first)) * (1 + MOST_STEPS)),
    )
    nodes[0], nodes[1 : 1 + len(first)], count = person, first, 1 + len(first)
    for at in range(count):
        place[nodes[at]] = at
    for middle in first:
        for far in neighbour[start[middle] : start[middle + 1]][:MOST_STEPS]:
            if place[far] < 0:
                nodes[count], place[far] = far, count
                count += 1
            shared[place[far]] += 1
    near = 1 + len(first)
    kept = np.concatenate((np.arange(near), near + np.argsort(-shared[near:count], kind="mergesort")[:MOST_NEARBY]))
    place[nodes[:count]] = -1
    nodes, shared = nodes[kept], shared[kept]
    place[nodes] = np.arange(len(nodes))

    links, total = np.empty((3, len(nodes) * MOST_STEPS), np.int64), 0
    for at, node in enumerate(nodes):
        for entry in range(start[node], min(start[node + 1], start[node] + MOST_STEPS)):
            if place[neighbour[entry]] >= 0:
                links[0, total], links[1, total], links[2, total] = at, place[neighbour[entry]], entry
                total += 1
    return nodes, shared, links[0, :total], links[1, :total], links[2, :total]


@compiled
def _visit_targets(
    start: ndarray,
    neighbour: ndarray,
    people: ndarray,
    rows: ndarray,
    targets: ndarray,
    logit: ndarray,
    by_shared: float,
) -> ndarray:
    """The visits to each target, with the learned strengths and with even ones."""
    found, place = np.zeros((2, len(targets)), np.float32), np.full(len(start) - 1, -1, np.int32)
    for index, person in enumerate(people):
        nodes, shared, tail, head, entry = _surroundings(start, neighbour, person, place)
        strengths = 1 / (1 + np.exp(-logit[entry] - by_shared * np.log1p(shared)[head])) + 1e-12
        for kind, strength in enumerate((strengths, np.ones(len(tail)))):
            share = (1 - RESTART) * strength / np.bincount(tail, strength, len(nodes))[tail]
            visits = np.zeros(len(nodes))
            for _ in range(SERVING_ITERATIONS):
                before, visits = visits, np.zeros(len(nodes))
                visits[0] = RESTART
                for link in range(len(tail)):
                    visits[head[link]] += before[tail[link]] * share[link]
            for row in range(rows[index], rows[index + 1]):
                if place[targets[row]] >= 0:
                    found[kind, row] = visits[place[targets[row]]]
        place[nodes] = -1
    return found
