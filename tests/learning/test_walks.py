import networkx as nx
import numpy as np
import pytest
from graphs import create, read
from hypothesis import given
from hypothesis import strategies as st

from linkcast.trainer.candidates import Proposer
from linkcast.trainer.graph import Graph
from linkcast.trainer.holdout import hide
from linkcast.trainer.pairs import Pairs
from linkcast.trainer.rule import Rule, _rows, allowed, mark_allowed
from linkcast.trainer.walk_loop import WIDTH, Picks, _pick


@pytest.mark.parametrize("seed", range(3))
def test_walks_equal_matrix_products_where_nothing_is_pruned(database, seed):
    create(database, "FOLLOWS", nx.gnm_random_graph(25, 70, seed, directed=True).edges)
    graph = Graph(*read(database))
    out, either = graph.links.ties.matrix(1).toarray(), graph.links.ties.matrix().toarray()
    step = either / either.sum(axis=1, keepdims=True)
    two = either @ step
    pairs = Proposer(graph).propose(np.arange(len(out)))
    assert not out[pairs.source, pairs.target].any()
    assert pairs["walk"] == pytest.approx(two[pairs.source, pairs.target], rel=1e-5)
    np.fill_diagonal(two, 0)
    assert pairs["walk3"] == pytest.approx((two @ step)[pairs.source, pairs.target], rel=1e-5)
    out_in = out / np.sqrt(np.maximum(out.sum(axis=0), 1)) @ out.T
    assert pairs["walk_out_in"] == pytest.approx(out_in[pairs.source, pairs.target], rel=1e-5)
    assert pairs["tie_in"].sum() == ((out.T > 0) & (out == 0)).sum()


def test_a_holdout_hides_whole_pairs_and_never_splits_equal_times(database):
    rows = [(a, b, {"since": 2000 + (a + b) % 9}) for a, b in nx.gnm_random_graph(40, 200, 0).edges]
    create(database, "FOLLOWS", rows + [(b, a, {"since": 2008}) for a, b, _ in rows[:50]])
    snapshot, job = read(database, undirected=True, time="since")
    holdout = hide(snapshot, job)
    assert holdout.window[0] == holdout.window[1] > holdout.visible.links.time.max()
    assert len(holdout.hidden) == 2 * sum(row[2]["since"] == 2008 for row in rows)


@given(st.lists(st.lists(st.integers(-3, 3), max_size=8), min_size=1, max_size=5), st.integers(0, 9))
def test_ranks_follow_values_and_then_targets(lists, most):
    place = np.repeat(np.arange(len(lists)), list(map(len, lists)))
    pairs = Pairs.of(np.arange(len(lists)), place, np.arange(len(place))[::-1])
    expected = [
        min(sorted(range(len(values)), key=lambda at: (-values[at], -at)).index(row), most)
        for values in lists
        for row in range(len(values))
    ]
    assert pairs.rank(np.array([value for values in lists for value in values]), most).tolist() == expected


def test_a_shared_value_counts_however_many_share_it(database):
    create(database, "FOLLOWS", nx.gnm_random_graph(1000, 3000, 0).edges)
    database.write("MATCH (n:User) SET n.city = n.id % 2")
    graph = Graph(*read(database, evidence=[{"property": "city"}]))
    pairs, keys = Proposer(graph).propose(np.arange(50)), graph.nodes.keys
    assert ((pairs["city.shared"] > 0) == (keys[pairs.source] % 2 == keys[pairs.target] % 2)).all()


@given(
    st.lists(st.tuples(*[st.sampled_from([0, 1e-30, 0.5, 1, 7])] * 2, st.booleans()), max_size=60), st.integers(1, 9)
)
def test_each_way_picks_its_best_free_places(rows, quota):
    sums, free = np.zeros((len(rows), 2 * WIDTH), np.float32), np.array([row[2] for row in rows], bool)
    sums[:, [0, WIDTH]] = np.reshape([row[:2] for row in rows], (-1, 2))
    expected = []
    for way in (0, 1):
        left = [at for at, row in enumerate(rows) if row[way] and row[2] and at not in expected]
        expected += sorted(sorted(left, key=lambda at, way=way: -rows[at][way])[:quota])
    picks = Picks(np.array([0, WIDTH]), np.full(2, quota), np.zeros(2, bool), np.empty((2, 0), np.float32))
    touched, chosen = np.arange(len(rows), dtype=np.int32), np.empty(2 * quota, np.int32)
    count = _pick(picks, sums, touched, len(rows), len(rows), free, np.empty(len(rows), np.float32), chosen)
    assert chosen[:count].tolist() == expected


@given(st.integers(0, 10**6))
def test_marking_many_nodes_agrees_with_asking_for_each(seed):
    random = np.random.default_rng(seed)
    tenant = random.integers(2, size=20, dtype=np.int32)
    barred, groups = (_rows(20, *random.integers(20, size=(2, size))) for size in (80, 25))
    rule = Rule(tenant, np.where(random.random(20) < 0.2, np.int32(-1), tenant), *barred, *groups)
    nodes = random.permutation(25).astype(np.int32)  # Five are things.
    for person in np.arange(20, dtype=np.int32):
        mark_allowed(rule, person, nodes, np.argsort(nodes).astype(np.int32), marks := np.empty(25, bool))
        assert marks.tolist() == allowed(rule, np.full(25, person), nodes).tolist()
