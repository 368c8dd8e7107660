"""Each published method against an answer that is known."""

from itertools import product

import networkx as nx
import numpy as np
import pytest
import scipy.sparse as sp
from graphs import create, read
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from linkcast.trainer import forecasting, path_series
from linkcast.trainer.features.aggregates import _surroundings
from linkcast.trainer.features.distance import FARTHEST, distances
from linkcast.trainer.features.supervised_walk import build_problem, link_attributes
from linkcast.trainer.graph import Graph
from linkcast.trainer.min_cut import Affinities
from linkcast.trainer.path_series import Series
from linkcast.trainer.positive_unlabelled import choose_negatives

SEEDS = st.integers(0, 10_000)
GIGABYTE = 2**30


def rows_of(network):
    matrix = nx.to_scipy_sparse_array(network)
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32)


@given(SEEDS)
def test_distances_and_clustering_agree_with_networkx(seed):
    network = nx.gnm_random_graph(25, 32, seed)
    source, target = np.array(list(product(range(25), repeat=2)), np.int32).T.copy()
    shortest, second = distances(*rows_of(network), source, target, True)
    lengths = dict(nx.all_pairs_shortest_path_length(network, FARTHEST))
    assert shortest.tolist() == [lengths[a].get(b, FARTHEST + 1) for a, b in zip(source, target, strict=True)]
    assert (second >= shortest).all()
    second_hop, clustering = _surroundings(*rows_of(network))
    assert second_hop.tolist() == [list(lengths[node].values()).count(2) for node in network]
    assert clustering.tolist() == pytest.approx(list(nx.clustering(network).values()))


def test_the_second_shortest_path_goes_the_other_way_round():
    ends = np.zeros(3, np.int32), np.array([1, 2, 3], np.int32)
    assert distances(*rows_of(nx.cycle_graph(7)), *ends, True).tolist() == [[1, 2, 3], [6, 5, 4]]


def test_hidden_links_are_rarer_among_reliable_negatives():
    among_drawn, among_reliable = [], []
    for seed in range(20):
        random = np.random.default_rng(seed)
        whole = nx.to_numpy_array(nx.planted_partition_graph(4, 20, 0.6, 0.03, seed=seed))
        hidden = np.triu(whole * (random.random(whole.shape) < 0.2))
        seen = whole - hidden - hidden.T
        a, b = np.triu_indices(80, 1)
        rows = np.c_[(seen @ seen)[a, b], seen.sum(0)[a] + seen.sum(0)[b] - 2 * seen[a, b]]
        found = choose_negatives(rows, seen[a, b] > 0, a // 20 == b // 20, seed)
        assert not any(judged[draw].any() for judged, draw in zip(found.judged, found.draws, strict=True))
        among_drawn.append(hidden[a, b][np.concatenate(found.draws)].mean())
        among_reliable.append(hidden[a, b][found.reliable].mean())
    assert np.all(np.array(among_reliable) < among_drawn)


@pytest.mark.parametrize("make", [Series.katz, Series.walk])
def test_the_series_its_sketch_and_its_embedding_match_a_dense_inverse(make):
    series = make(sp.csr_array(nx.to_numpy_array(nx.gnm_random_graph(30, 90, 1))), length=200)
    true = (np.linalg.inv(np.eye(30) - series.step.toarray()) - np.eye(30)).ravel()
    pairs = np.indices((30, 30)).reshape(2, -1)
    assert path_series.exact(series, GIGABYTE)(*pairs) == pytest.approx(true, abs=1e-9)
    assert path_series.sketch(series, GIGABYTE, buckets=30)(*pairs) == pytest.approx(true, abs=1e-9)
    assert path_series.embedding(series, GIGABYTE, landmarks=30, rank=30)(*pairs) == pytest.approx(true, abs=1e-6)
    colliding = path_series.sketch(series, memory=30 * 4 * 3 * 5)(*pairs)
    assert (colliding >= true - 1e-9).all()
    assert colliding.sum() > 1.5 * true.sum()


def test_escape_probability_matches_an_absorbing_chain():
    step = Series.walk(sp.csr_array(nx.to_numpy_array(nx.gnm_random_graph(12, 30, 1)))).step.toarray()
    p = np.linalg.inv(np.eye(12) - step) - np.eye(12)
    reaches_one = np.linalg.solve(np.eye(10) - step[2:, 2:], step[2:, 1])
    assert path_series.escape(p[0, 1], p[1, 0], p[0, 0], p[1, 1]) == pytest.approx(
        step[0, 1] + step[0, 2:] @ reaches_one
    )


@given(SEEDS, st.integers(2, 12))
def test_the_cut_finds_the_best_labelling(seed, size):
    random = np.random.default_rng(seed)
    first, second = np.array(nx.gnm_random_graph(size, 2 * size, seed).edges).T
    unary, pairwise = random.normal(size=size), random.exponential(size=len(first))

    def objective(labels):
        return labels @ unary + (labels[..., first] == labels[..., second]) @ pairwise

    best = objective(np.array(list(product([-1, 1], repeat=size)))).max()
    assert objective(Affinities(first, second, pairwise[:, None]).best_labels(unary, pairwise)) == pytest.approx(
        best, abs=1e-6
    )


def test_the_supervised_walks_gradient_and_its_plain_case(database):
    network = nx.gnm_random_graph(25, 80, 2)
    create(database, "FOLLOWS", [(a, b, {"since": a * b}) for a, b in network.edges])
    graph = Graph(*read(database, undirected=True, time="since"))
    problem = build_problem(graph, link_attributes(graph), np.arange(3), lambda _, target: target % 3 == 0)
    weights = np.random.default_rng(0).normal(0, 0.2, problem.attributes.shape[1])
    nudges = 1e-6 * np.eye(len(weights))
    central = [(problem.loss(weights + nudge)[0] - problem.loss(weights - nudge)[0]) / 2e-6 for nudge in nudges]
    assert problem.loss(weights)[1] == pytest.approx(central, abs=1e-6)

    own = problem.owner[problem.tail] == 0
    local = nx.DiGraph(zip(problem.tail[own].tolist(), problem.head[own].tolist(), strict=True))
    expected = nx.pagerank(local, 0.7, {0: 1}, tol=1e-12, max_iter=500)
    assert problem.visits(problem.steps(0 * weights)[1])[list(expected)] == pytest.approx(
        list(expected.values()), abs=1e-8
    )


def test_var_recovers_its_coefficients():
    random = np.random.default_rng(0)
    matrix, series = random.normal(0, 0.25, (4, 4)), [random.normal(size=(30, 4))]
    for _ in range(8):
        series.append(0.5 + series[-1] @ matrix)
    fitted = forecasting.fit_var(np.stack(series, 1), ridge=0)
    assert fitted == pytest.approx(np.vstack([np.full(4, 0.5), matrix]), abs=1e-8)


def test_narx_learns_an_xor_that_var_cannot():
    series = np.random.default_rng(0).integers(2, size=(600, 9, 3)).astype(float)
    series[:, 1:, 0] = series[:, :-1, 1] != series[:, :-1, 2]
    past, truth = series[:, :-1], series[:, -1, 0]
    assert roc_auc_score(truth, forecasting.forecast_narx(forecasting.fit_narx(past, 0), past)) > 0.95
    assert roc_auc_score(truth, forecasting.forecast_var(forecasting.fit_var(past), past)[:, 0]) < 0.6
