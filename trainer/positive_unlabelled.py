"""Train on reliable negatives only, inspired by Li, Wang and Liang 2019.

A pair that did not link may only not have linked yet. Such pairs are drawn again and again, in shares that follow
Louvain communities, and kept only if trees that never saw them find them unlike links.
"""

import random
import threading
from dataclasses import dataclass

import igraph
import numpy as np
from numpy import ndarray
from sklearn.tree import DecisionTreeClassifier

from linkcast.cores import in_parallel
from linkcast.trainer.examples import Examples
from linkcast.trainer.graph import Graph
from linkcast.trainer.pairs import Pairs

DRAWS, LEAF, MOST_LINKS = 15, 20, 4_000
FEWEST_INSIDE = 0.2  # Of the negatives, so that hard ones remain.
_igraph_seed = threading.Lock()


@dataclass(frozen=True)
class Negatives:
    draws: list[ndarray]  # The rows that each tree trained on.
    judged: ndarray  # [tree, row]: whether the tree scored the row.
    reliable: ndarray


def examples_for(examples: Examples, pairs: Pairs, graph: Graph) -> Examples:
    seed = graph.job.model.seed
    community = communities(graph, seed)
    inside = community[pairs.source] == community[pairs.target]
    return examples.only(
        choose_negatives(examples.features.T, examples.linked, inside, seed).reliable | examples.linked
    )


def communities(graph: Graph, seed: int) -> ndarray:
    ties = graph.links.ties
    ends = np.c_[ties.owner(), ties.neighbour]
    network = igraph.Graph(n=ties.size, edges=ends[ends[:, 0] < ends[:, 1]])
    with _igraph_seed:  # igraph has one generator for the whole process.
        igraph.set_random_number_generator(random.Random(seed))
        try:
            return np.array(network.community_multilevel().membership)
        finally:
            igraph.set_random_number_generator(random)


def choose_negatives(rows: ndarray, linked: ndarray, inside: ndarray, seed: int) -> Negatives:
    chance, links = np.random.default_rng(seed), np.flatnonzero(linked)
    # A stratum's share of the negatives is its number of unlabelled pairs times the chance that one is no link.
    mass = np.array([np.sum(~linked & s) * (1 - np.sum(linked & s) / max(s.sum(), 1)) for s in (inside, ~inside)])
    share_inside = max(mass[0] / mass.sum(), FEWEST_INSIDE)

    def draw(among: ndarray, count: int) -> ndarray:
        first = chance.permutation(np.flatnonzero(among & inside))[: round(share_inside * count)]
        return np.r_[first, chance.permutation(np.flatnonzero(among & ~inside))[: count - len(first)]]

    draws = [draw(~linked, len(links)) for _ in range(DRAWS)]
    drawn = np.isin(np.arange(len(rows)), np.concatenate(draws))
    judged = np.array([drawn & ~np.isin(np.arange(len(rows)), own) for own in draws])
    taught = [np.r_[chance.permutation(links)[:MOST_LINKS], chance.permutation(own)[:MOST_LINKS]] for own in draws]

    def judge(at: int) -> ndarray:
        tree = DecisionTreeClassifier(min_samples_leaf=LEAF, max_features=0.5, random_state=seed + at)
        return tree.fit(rows[taught[at]], linked[taught[at]]).predict_proba(rows)[:, -1] * judged[at]

    unlike = sum(in_parallel(judge, range(DRAWS))) < 0.5 * judged.sum(axis=0)
    reliable = draw(unlike if unlike.sum() >= LEAF else ~linked, len(links))
    return Negatives(draws, judged, np.isin(np.arange(len(rows)), reliable))
