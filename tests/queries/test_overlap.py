"""Every Cypher feature against plain sets, and against NetworkX where it has the measure."""

import math
from collections import defaultdict
from itertools import permutations

import networkx as nx
import numpy as np
import pytest
from graphs import create, read

from linkcast.connector import overlap
from linkcast.connector.snapshot import pair_ends
from linkcast.trainer.contacts import CROWD
from linkcast.trainer.features.family import Context
from linkcast.trainer.features.overlap import CypherOverlap
from linkcast.trainer.graph import Graph
from linkcast.trainer.holdout import hide
from linkcast.trainer.pairs import Pairs


def from_cypher(database, snapshot, job, keys=None):
    nodes = snapshot.nodes
    among = [at for at, key in enumerate(nodes.keys) if keys is None or key in keys]
    source, target = np.array(list(permutations(among, 2))).T
    pairs = Pairs.of(np.arange(len(nodes)), source, target)
    columns = CypherOverlap(Context(Graph(snapshot, job), database, {}, {})).columns(pairs)
    ends = zip(nodes.keys[pairs.source], nodes.keys[pairs.target], strict=True)
    return {pair: {name: values[row] for name, values in columns.items()} for row, pair in enumerate(ends)}


def from_sets(links, a, b, undirected):
    out, into = defaultdict(set), defaultdict(set)
    for source, target in links:
        if source != target:
            out[source].add(target)
            into[target].add(source)
    around = defaultdict(set, {node: out[node] | into[node] for node in {*out, *into}})
    common = around[a] & around[b]
    expected = {
        "adamic_adar": sum(1 / math.log(len(around[z])) for z in common),
        "resource_allocation": sum(1 / len(around[z]) for z in common),
    }
    for side, sets in [("neighbours", around)] + [("followees", out), ("followers", into)] * (not undirected):
        shared, suffix = len(sets[a] & sets[b]), "" if side == "neighbours" else f"_{side}"
        expected |= {
            f"common_{side}": shared,
            f"jaccard{suffix}": shared and shared / len(sets[a] | sets[b]),
            f"cosine{suffix}": shared and shared / math.sqrt(len(sets[a]) * len(sets[b])),
            f"source_{side}": len(sets[a]),
            f"target_{side}": len(sets[b]),
        }
    if not undirected:
        expected |= {"paths_forward": len(out[a] & into[b]), "paths_backward": len(into[a] & out[b])}
        expected["reverse_link"] = int(b in into[a])
    return expected


def test_the_worked_example(database):
    create(database, "FOLLOWS", ["ac", "bc", "ad", "bd", "be"])
    found = from_cypher(database, *read(database))["a", "b"]
    assert found["common_followees"] == 2
    assert found["jaccard_followees"] == pytest.approx(2 / 3)
    assert found["cosine_followees"] == pytest.approx(2 / math.sqrt(6))
    assert found["adamic_adar"] == pytest.approx(2 / math.log(2))
    assert found["common_followers"] == found["jaccard_followers"] == found["cosine_followers"] == 0


@pytest.mark.parametrize("hiding", [None, "random", "newest"])
@pytest.mark.parametrize("undirected", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_features_equal_sets_and_networkx(database, monkeypatch, seed, undirected, hiding):
    if seed == 2:
        monkeypatch.setattr(overlap, "MOST_NEIGHBOURS", 100)  # Forces batches to be split.
    links = [tuple(pair) for pair in np.random.default_rng(seed).integers(22, size=(90, 2)).tolist()]
    links += [*links[:10], *((b, a) for a, b in links[10:30]), (3, 3)]
    create(database, "FOLLOWS", [(a, b, {"since": at, "ok": True}) for at, (a, b) in enumerate(links)])
    create(database, "FOLLOWS", [(1, 7, {"ok": False}), (2, 7)])
    create(database, "SUGGESTED", [(1, 9), (2, 9)])
    database.write("MATCH (a:User) WHERE a.id < 5 CREATE (a)-[:FOLLOWS {ok: true}]->(:Page)-[:FOLLOWS {ok: true}]->(a)")
    database.write("CREATE (k:User) WITH k MATCH (a:User) WHERE a.id < 5 CREATE (k)-[:FOLLOWS {ok: true}]->(a)")
    snapshot, job = read(
        database, undirected=undirected, where={"ok": True}, time="since" if hiding == "newest" else None
    )
    if hiding:
        holdout = hide(snapshot, job, seed)
        hidden = set(zip(*(snapshot.nodes.keys[end] for end in pair_ends(holdout.hidden)), strict=True))
        assert hidden
        cut = holdout.window[0] if holdout.window else math.inf
        snapshot, links = holdout.visible, [link for at, link in enumerate(links) if link not in hidden and at < cut]

    network = nx.Graph((a, b) for a, b in links if a != b)
    network.add_nodes_from(snapshot.nodes.keys)
    for (a, b), found in from_cypher(database, snapshot, job).items():
        assert found == pytest.approx(from_sets(links, a, b, undirected), rel=1e-5)
        for name, measure in (
            ("adamic_adar", nx.adamic_adar_index),
            ("resource_allocation", nx.resource_allocation_index),
            ("jaccard", nx.jaccard_coefficient),
        ):
            assert found[name] == pytest.approx(next(measure(network, [(a, b)]))[2], rel=1e-5)


def test_links_through_things_leave_crowds_out(database):
    papers = [np.random.default_rng(paper).choice(20, 3, replace=False).tolist() for paper in range(25)]
    crowd = [(author, "crowd") for author in range(CROWD + 1)]
    create(database, "WROTE", [(a, p) for p, authors in enumerate(papers) for a in authors] + crowd, "User", "Paper")
    links = [pair for authors in papers for pair in permutations(authors, 2)]
    for (a, b), found in from_cypher(database, *read(database, type="WROTE", through="Paper"), range(21)).items():
        assert found == pytest.approx(from_sets(links, a, b, undirected=True), rel=1e-5)
