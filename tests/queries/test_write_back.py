from datetime import timedelta

import pytest
from graphs import contents, create, small_world, stored_lists, stored_pairs

from linkcast import DataError
from linkcast.connector import records
from linkcast.trainer.ranking import REASONS


def test_a_trained_run_from_start_to_clean(database, job):
    follows, linkcast = small_world(400, 5000), job(time="since")
    linkcast.load(follows)
    create(database, "SUGGESTED", [(1, 2, {"score": 9}), (1, 3, {"job": "other"})])
    before, user_data = contents(database), contents(database, own=False)

    plan = linkcast.run(dry_run=True)
    assert contents(database) == before
    first = linkcast.run()
    assert (first.trained, first.calibrated, first.created) == (True, True, plan.created)
    assert contents(database, own=False) == user_data

    table = linkcast.export()
    assert table.groupby("source")["rank"].agg(list).tolist() == [list(range(1, 11))] * 400
    assert table.groupby("source")["score"].is_monotonic_decreasing.all()
    assert table["score"].between(0, 1).all()
    assert table["votes"].between(0, 6).all()
    assert set(table["reason"]) <= set(REASONS)
    assert table.merge(follows).empty
    assert (table["source"] != table["target"]).all()

    for again in (linkcast.run(), linkcast.run(retrain=True)):
        assert (again.created, again.updated, again.deleted, again.unchanged) == (0, 0, 0, first.created)
    assert not linkcast.run().trained
    assert job(time="since", retrain_after=timedelta(0)).run(dry_run=True).trained
    assert job().run(dry_run=True).trained

    assert job(time="since", min_votes=6, min_score=0.05).run().deleted > 0
    shorter = linkcast.export()
    assert shorter["votes"].eq(6).all()
    assert shorter["score"].ge(0.05).all()
    job(time="since", vote="hard").run()
    hard = linkcast.export()
    assert hard["score"].tolist() == (hard["votes"] / 6).round(6).tolist()

    linkcast.clean()
    assert contents(database) == before


@pytest.mark.usefixtures("tiny")
def test_a_tiny_graph_gets_adamic_adar_and_says_so(database, job):
    report = job().run()
    assert (report.ranker, report.calibrated) == ("adamic_adar", False)
    assert "not calibrated" in report.summary()
    assert database.read("MATCH (j:LinkcastJob) RETURN j.calibrated")[0][0] is False
    found = job().preview()
    assert found["score"].tolist() == pytest.approx(
        (found["adamic_adar"] / (1 + found["adamic_adar"])).tolist(), abs=1e-5
    )


@pytest.mark.usefixtures("tiny")
def test_only_changes_are_written_and_stale_suggestions_go(database, job):
    job().run()
    accepted = stored_lists(database)[5][1][0]
    create(database, "FOLLOWS", [(5, accepted)])
    database.write("MATCH (n:User {id: 7}) REMOVE n:User")
    plan, report = job().run(dry_run=True), job().run()
    assert (plan.created, plan.updated, plan.deleted) == (report.created, report.updated, report.deleted)
    assert report.became_links == {2: 1}
    assert report.unchanged > 0
    assert not {pair for pair in stored_pairs(database) if 7 in pair or pair == (5, accepted)}


@pytest.mark.usefixtures("tiny")
@pytest.mark.parametrize("share", [0.5, 1])
def test_an_emptied_graph_keeps_its_suggestions_unless_forced(database, job, share):
    job().run()
    before = stored_lists(database)
    database.write("MATCH ()-[r:FOLLOWS]->() WITH r LIMIT $count DELETE r", count=int(200 * share))
    for linkcast in (job(), job(allow_empty=True), job(job="User-FOLLOWS", type="FOLOWS")):
        with pytest.raises(DataError):
            linkcast.run()
    assert stored_lists(database) == before
    assert job().status().runs[0].outcome == "failed"
    assert job(allow_empty=True).run(force=True).deleted > 0


def test_a_new_app_can_be_declared_healthy(database, job):
    linkcast = job(allow_empty=True, time="since", hide={"labels": ["Banned"]})
    assert linkcast.run().created == 0
    database.write("CREATE (:User {id: 1}), (:User {id: 2})")
    assert linkcast.run().created == 0
    assert linkcast.status("1m").healthy
    assert linkcast.export().empty
    assert linkcast.suggest(1, live=True).empty


@pytest.mark.usefixtures("tiny")
def test_exposure_can_be_capped(job):
    job().run()
    assert job().export()["target"].value_counts().max() > 11
    job(max_exposure=11).run()
    assert job().export()["target"].value_counts().max() == 11


@pytest.mark.usefixtures("tiny")
def test_run_records_are_bounded(database, job, monkeypatch):
    monkeypatch.setattr(records, "RUNS_KEPT", 2)
    reports = [job().run() for _ in range(4)]
    assert job().status().runs == reports[:1:-1]
