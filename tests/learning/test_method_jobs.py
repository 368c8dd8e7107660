"""Each method as part of the one pipeline: trained, stored, used again and evaluated."""

import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from graphs import TIMED_FLAGS, small_world
from sklearn.linear_model import RidgeClassifier

from linkcast.trainer.features import OPTIONAL


@pytest.fixture
def follows(job):
    table = small_world(300, 3000)
    repeats = table.sample(1500, random_state=0).assign(
        since=lambda rows: rows["since"].str.replace("-0", "-1", n=1).str[:7].str.replace(r"-1[3-9]", "-12", regex=True)
    )
    job().load(pd.concat([table, repeats]))
    return table


@pytest.mark.usefixtures("follows")
@pytest.mark.parametrize(
    "model",
    [
        {"members": ["descent_1", "marquardt_3", RidgeClassifier()], "selector": "pca"},
        {"members": ["knn", "naive_bayes", "rbf_svm", "bagging"], "features": ["aggregates", "distance"]},
        {"members": "logistic", "strategy": "positive_unlabelled", "features": "proximity_sketch"},
        {"members": "logistic", "ranker": "supervised_walk"},
    ],
    ids=["consensus", "supervised features", "positive-unlabelled and proximity", "supervised walk"],
)
def test_a_method_is_stored_and_used_again(job, model):
    first, second = (job(time="since", model=model).run() for _ in range(2))
    assert (first.trained, first.calibrated, first.created) == (True, True, 3000)
    assert (second.trained, second.unchanged) == (False, 3000)


def test_only_a_job_for_repeats_suggests_earlier_contacts(job, follows):
    for repeat in (False, True):
        found = job(time="since", repeat=repeat, model={"features": "forecast", "members": "logistic"}).preview()
        assert found.merge(follows).empty != repeat


def test_joint_labelling_suggests_the_groups_of_friends(job, follows):
    groups = job(
        type="JOINED", target_label="Group", evidence=[{"type": "FOLLOWS"}], model={"ranker": "joint_labelling"}, top=1
    )
    groups.load(pd.DataFrame([(key, name) for key in range(280) for name in (f"circle {key // 40}", f"odd {key % 9}")]))
    assert groups.run().ranker == "joint_labelling"
    assert groups.evaluate("labelling").tables["labelling"]["mean_average_precision"]["joint"] > 0.15


@pytest.mark.usefixtures("follows")
@pytest.mark.parametrize(
    ("protocol", "shown"),
    [
        ("paper", ["f measure", "majority", "0.984"]),
        ("proximity", ["katz by sketch"]),
        ("forecast", ["narx", "changed"]),
    ],
)
def test_each_protocol_prints_its_tables(cli, protocol, shown):
    outcome = cli("evaluate", *TIMED_FLAGS, "--protocol", protocol, "--report", "report.html")
    assert outcome.code == 0
    assert all(text in outcome.out for text in shown)


@pytest.mark.usefixtures("follows")
def test_tune_writes_a_config_that_runs(cli):
    outcome = cli("tune", *TIMED_FLAGS, "--members", "logistic", "--budget", "3s")
    assert "kept" in outcome.out or "dropped" in outcome.out
    assert 'members = ["logistic"]' in Path("linkcast.tuned.toml").read_text()
    assert cli("run", "--config", "linkcast.tuned.toml").code == 0


@pytest.mark.usefixtures("follows")
def test_a_default_run_imports_no_method_that_is_off():
    program = "import sys, linkcast; linkcast.Linkcast(label='User', type='FOLLOWS').run(); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    off = {*OPTIONAL, "positive_unlabelled", "pointwise", "classifiers", "igraph", "skops", "matplotlib", "distributed"}
    assert not [name for name in modules if name in off or (name.startswith("linkcast") and name.split(".")[-1] in off)]
