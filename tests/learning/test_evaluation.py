import json
from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from graphs import TIMED_FLAGS, contents, create, random_links, small_world
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import ndcg_score

from linkcast import DataError
from linkcast.trainer import training
from linkcast.trainer.metrics import ranking_metrics
from linkcast.trainer.pairs import Pairs
from linkcast.trainer.predictors import Network


def test_the_ensemble_finds_planted_structure_and_is_calibrated(database, job, cli):
    job().load(small_world(1500, 20_000))
    before = contents(database)
    result = json.loads(cli("evaluate", *TIMED_FLAGS, "--json", "--report", "report.html").out)
    assert contents(database) == before
    quality, parts = result["quality"], result["parts"]
    assert quality["ensemble"]["ndcg"] > 1.3 * quality["adamic_adar"]["ndcg"]
    assert max(parts["training"]["to"], parts["validation"]["to"]) < parts["test"]["from"]
    bands = pd.DataFrame(result["calibration"]).T
    assert bands["score"] @ bands["pairs"] == pytest.approx(bands["linked"] @ bands["pairs"], rel=0.25)
    assert np.corrcoef(bands["score"], bands["linked"])[0, 1] > 0.9
    page = Path("report.html").read_text()
    assert page.count("data:image/png") > 40
    assert "://" not in page


def test_a_uniformly_random_graph_shows_no_skill(job):
    job().load(random_links(300, 15_000))
    for time in (None, "since"):
        quality = job(time=time).evaluate().tables["quality"].loc["ensemble"]
        hidden_each, candidates = 4.6, 299 - 41
        assert quality["precision"] == pytest.approx(hidden_each / candidates, abs=2 * quality["precision_ci"])


def test_a_model_worse_than_a_heuristic_does_not_rank(job, monkeypatch, caplog):
    def blind(examples, *_arguments, **_keywords):
        noise = np.random.default_rng(0).normal(size=(1, len(examples.features))).astype(np.float32)
        return Network(weights=[noise], biases=[np.zeros(1, np.float32)])

    monkeypatch.setattr(training, "network", blind)
    monkeypatch.setattr("linkcast.trainer.members.linear.logistic", blind)
    linkcast = job(time="since", model={"members": ["logistic"]})
    linkcast.load(small_world(600, 8000))
    report = linkcast.run()
    assert report.ranker == max(report.quality, key=report.quality.get) != "ensemble"
    assert report.calibrated
    assert "ranks in its place" in caplog.text
    assert linkcast.export().groupby("source")["score"].is_monotonic_decreasing.all()


def test_score_takes_any_pairs_and_marks_the_unusual(job):
    follows, linkcast = small_world(400, 5000), job(time="since")
    linkcast.load(follows)
    linkcast.run()
    best = linkcast.suggest(0).iloc[0]
    asked = [
        (0, best["target"]),
        tuple(follows.iloc[0, :2]),
        (0, "nobody"),
        (0, 0),
        *((0, far) for far in range(200, 400)),
    ]
    found = linkcast.score(pd.DataFrame(asked))
    assert found["kind"][:4].tolist() == ["usual", "excluded", "unknown", "excluded"]
    assert (found["kind"] == "unusual").sum() > 150
    assert found["calibrated"].equals(found["kind"] == "usual")
    assert found["score"][0] == pytest.approx(best["score"], abs=1e-5)
    assert found.filter(like="vote_").sum(axis=1).tolist() == found["votes"].tolist()
    assert np.isfinite(found.select_dtypes("number")).all(axis=None)


@pytest.mark.parametrize(
    "links", [[], [(1, 2)], [(1, 2), (2, 3)], list(permutations(range(4), 2)), list(permutations(range(30), 2))]
)
def test_empty_tiny_and_complete_graphs_get_an_answer_or_a_reason(database, job, links):
    create(database, "FOLLOWS", links)
    if len(links) > 100:
        assert job().evaluate().tables["quality"]["recall"].max() == 1
        assert job().run().created == 0
    else:
        with pytest.raises(DataError, match=r"too small|No node"):
            job().evaluate()
    if links:
        assert len(job().score(pd.DataFrame([(1, 2), (2, 1)]))) == 2


@given(st.lists(st.booleans(), min_size=2, max_size=20).filter(any), st.integers(1, 12))
def test_metrics_agree_with_their_definitions(linked, k):
    linked, size = np.array(linked), len(linked)
    values = -np.arange(size, dtype=float)
    found = ranking_metrics(
        Pairs.of(np.zeros(1), np.zeros(size, int), np.arange(size)), values, linked, linked.sum()[None], k
    )
    assert found["ndcg"][0] == pytest.approx(ndcg_score([linked], [values], k=k))
    assert found["precision"][0] == linked[:k].sum() / k
    precisions = [linked[: at + 1].mean() for at in np.flatnonzero(linked[:k])]
    assert found["map"][0] == pytest.approx(sum(precisions) / min(k, linked.sum()))
