"""Changing only what is hidden changes no feature."""

import numpy as np
import pandas as pd
import pytest
from graphs import create, read, small_world

from linkcast.trainer.features import OPTIONAL, families_of, family_named
from linkcast.trainer.graph import Graph
from linkcast.trainer.holdout import hide
from linkcast.trainer.pair_scoring import features_of
from linkcast.trainer.pipeline import Pipeline

EVIDENCE = [{"type": "MESSAGED"}, {"type": "JOINED", "label": "Group"}, {"property": "city"}]
CUT, PEOPLE = 1000, 40


def dated(rows, times):
    return [
        (a, b, {"since": 10**9 + int(time), "weight": 1 + a % 3}) for (a, b), time in zip(rows, times, strict=False)
    ]


def every_feature(database, settings, salt=0):
    """Of all pairs, after a holdout, with every family that applies."""
    snapshot, job = read(database, **settings)
    families = [name for name in OPTIONAL if not family_named(name).lacks(job)]
    holdout, columns = hide(snapshot, job, salt), {}
    for family in families:
        job = job.model_copy(update={"model": job.model.model_copy(update={"features": (family,)})})
        graph = Graph(holdout.visible, job)
        learned = {name: each.learn(graph) for name, each in families_of(job).items()}
        source, target = np.meshgrid(np.flatnonzero(graph.nodes.is_source), np.flatnonzero(graph.nodes.is_target))
        found = features_of(Pipeline(graph, database, learned), source[source != target], target[source != target])
        columns |= {(family, name): values for name, values in found.items()}
    return holdout, columns


def assert_same(first, second):
    assert first.keys() == second.keys()
    for name, values in first.items():
        np.testing.assert_allclose(values, second[name], rtol=1e-5, atol=1e-7, err_msg=str(name))


@pytest.mark.parametrize("kind", ["directed", "both ways", "through", "to groups"])
def test_what_comes_after_the_cut_changes_no_feature(database, kind):
    settings = {"time": "since", "weight": "weight", "evidence": EVIDENCE, "undirected": kind == "both ways"}
    thing = {"through": "Paper", "to groups": "Club"}.get(kind)
    settings |= {"through": thing} if kind == "through" else {"target_label": thing}
    past = small_world(PEOPLE, 180)[["source", "target"]].to_numpy().tolist()
    past += past[:30] + [[b, a] for a, b in past] * (kind == "both ways")
    database.write("UNWIND range(0, $n - 1) AS i CREATE (:User {id: i, city: i % 4})", n=PEOPLE)
    create(database, "FOLLOWS", dated(past, np.random.default_rng(0).integers(CUT, size=len(past))), "User", thing)
    create(database, "MESSAGED", dated([(b, a) for a, b in past[::3]], range(0, CUT, 9)))
    create(database, "JOINED", dated([(a, a % 7) for a in range(PEOPLE)], range(CUT)), "User", "Group")
    if kind == "through":
        create(database, "TAGGED", [(paper, paper % 5) for paper in range(PEOPLE)], "Paper", "Keyword")
        settings["evidence"] = [*EVIDENCE, {"type": "TAGGED", "label": "Keyword", "via": "FOLLOWS"}]

    found = []
    for seed in (1, 2):
        database.write("MATCH ()-[r]->() WHERE r.since > $cut DELETE r", cut=10**9 + CUT)
        later = np.random.default_rng(seed).permutation(past).tolist()
        mixed = {(a, b) for (a, _), (_, b) in zip(later, past, strict=True) if a != b}
        new = sorted(pair for pair in mixed if list(pair) not in past and [*pair[::-1]] not in past)[::4][:20]
        create(database, "FOLLOWS", dated(new + later[:10], [CUT + 1] * 99), "User", thing)
        create(database, "MESSAGED", dated(new, range(CUT + 1, 2 * CUT)))
        create(database, "JOINED", dated([(a, b % 7) for a, b in new], range(CUT + 1, 2 * CUT)), "User", "Group")
        found.append(every_feature(database, settings))
    (first, first_columns), (second, second_columns) = found
    assert first.window[0] == second.window[0] == 10**9 + CUT + 1
    assert set(first.hidden) != set(second.hidden)
    assert_same(first_columns, second_columns)


@pytest.mark.parametrize("undirected", [False, True])
def test_deleting_randomly_hidden_links_changes_no_feature(database, undirected):
    links = small_world(PEOPLE, 200)[["source", "target"]].to_numpy().tolist()
    create(database, "FOLLOWS", links + links[:50])
    holdout, hiding = every_feature(database, {"undirected": undirected})
    database.write("MATCH ()-[r]->() WHERE id(r) IN $ids DELETE r", ids=holdout.visible.skipped.ids.tolist())
    nothing_hidden, deleted = every_feature(database, {"undirected": undirected})
    assert len(holdout.hidden) > len(nothing_hidden.hidden) == 0
    assert_same(hiding, deleted)


@pytest.mark.parametrize("time", [None, "since"])
def test_storing_friendships_once_or_both_ways_gives_the_same_suggestions(job, time):
    once = small_world(300, 3500).query("source < target")
    job(label="Once").load(once)
    job(label="Both").load(once.sample(frac=1, random_state=0).rename(columns={"source": "target", "target": "source"}))
    job(label="Both").load(once)
    first, second = (job(label=label, undirected=True, time=time).preview() for label in ("Once", "Both"))
    assert first[["source", "target", "rank", "score"]].equals(second[["source", "target", "rank", "score"]])


def test_the_order_in_which_things_are_stored_changes_nothing(job):
    random = np.random.default_rng(0)
    plays = pd.DataFrame({"source": random.integers(300, size=6000), "target": random.zipf(1.1, 6000) % 9000})
    plays = plays.drop_duplicates().assign(weight=lambda rows: random.integers(1, 500, len(rows)))
    found = []
    for label, rows in (("First", plays), ("Second", plays[::-1])):
        job(label=label).load(small_world(300, 2500))
        job(label=label, type="PLAYS", target_label=f"{label}Artist").load(rows)
        evidence = [{"type": "PLAYS", "label": f"{label}Artist", "weight": "weight"}]
        found.append(job(label=label, evidence=evidence).preview()[["source", "target", "score"]])
    assert found[0].equals(found[1])
