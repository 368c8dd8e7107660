import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest
import requests
from graphs import FLAGS, create, small_world, stored_lists, stored_pairs, wait_for

from linkcast.config import Job
from linkcast.connector.lease import Lease
from linkcast.connector.records import read_runs, read_stored
from linkcast.connector.server.local import free_ports
from linkcast.scheduler import refresh, service
from linkcast.scheduler.job import Runner


def runs(database):
    return read_runs(database, "User-FOLLOWS", 100)[::-1]


@contextmanager
def scheduled(linkcast, **timing):
    stop = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(linkcast.schedule, stop=stop, **timing)
        try:
            yield
        finally:
            stop.set()
        running.result()


@pytest.mark.usefixtures("tiny")
def test_two_schedulers_never_write_at_once(database, spawn):
    processes = [spawn("--log-json", "schedule", *FLAGS, "--every", "1s") for _ in range(2)]
    # Each write of a suggestion stands between a run's taking the lease and its end, which the runs record.
    wait_for(lambda: len(runs(database)) >= 8)
    for process in processes:
        process.terminate()
    assert [process.wait(30) for process in processes] == [0, 0]
    done = sorted((run for run in runs(database) if run.outcome == "succeeded"), key=lambda run: run.finished)
    writing = [(run.finished - timedelta(seconds=run.seconds["score and write"]), run.finished) for run in done]
    assert all(end <= start for (_, end), (start, _) in pairwise(writing))
    assert (
        sum(run.created for run in runs(database))
        == len(stored_pairs(database))
        == sum(map(len, stored_lists(database).values()))
    )
    assert all(json.loads(line)["message"] for process in processes for line in process.log.read_text().splitlines())


@pytest.mark.usefixtures("tiny")
def test_a_missed_run_happens_once_at_start(database, job, cli):
    job().run()
    with scheduled(job(), cron="0 3 1 1 *"):
        wait_for(lambda: job().status().next_run)
    assert len(runs(database)) == 1
    database.write("MATCH (j:LinkcastJob) SET j.last_success = datetime() - duration('P3Y') REMOVE j.next_run")
    assert (cli("status").code, cli("status", "--max-age", "26h").code) == (0, 1)
    with scheduled(job(), cron="0 3 1 1 *"):
        wait_for(
            lambda: len(runs(database)) > 1 and (due := job().status().next_run) and due > runs(database)[-1].finished
        )
    assert len(runs(database)) == 2
    assert cli("status", "--max-age", "26h").code == 0


@pytest.mark.usefixtures("tiny")
def test_a_failed_run_is_recorded_retried_and_seen_by_monitoring(database, job, monkeypatch):
    monkeypatch.setattr(service, "FIRST_RETRY", timedelta(seconds=0.2))
    job().run()
    database.write("MATCH (j:LinkcastJob) SET j.last_success = datetime() - duration('P2D')")
    database.write("CREATE (:User {id: 1.5}), (:User {id: '1.5'})")
    (port,) = free_ports(1)

    def get(path):
        return requests.get(f"http://127.0.0.1:{port}{path}", timeout=10)

    with scheduled(job(), every="1d", metrics_port=port, max_age="1d"):
        wait_for(lambda: len(runs(database)) >= 5)
        assert get("/health").status_code == 503
        database.write("MATCH (n:User) WHERE n.id = 1.5 DELETE n")
        wait_for(lambda: get("/health").ok)
        assert 'linkcast_runs_total{job="User-FOLLOWS",outcome="succeeded"} 1.0' in get("/metrics").text
    failed = runs(database)[1:5]
    assert all("not unique" in run.error for run in failed)
    pauses = [(later.started - earlier.finished).total_seconds() for earlier, later in pairwise(failed)]
    assert all(pause >= 0.2 * 2**number for number, pause in enumerate(pauses))


def test_a_refresh_rescores_only_those_affected_and_keeps_every_exclusion(database, job):
    job().load(small_world(1000, 8000))
    database.write("CREATE (:Banned)")
    settings = {"label": "User", "type": "FOLLOWS", "hide": {"labels": "Banned"}, "model": {"members": "logistic"}}
    runner = Runner(database, Job(**settings), remember=True)
    assert [runner.run().rescored for _ in range(2)] == [1000, 0]

    lists = stored_lists(database)
    linked, blocked, banned, deleted = (lists[person][0][0] for person in range(4))
    create(database, "FOLLOWS", [(0, linked), (5000, 9)])
    create(database, "BLOCKED", [(blocked, 1)])
    database.write("MATCH (a:User {id: $a}), (b:User {id: $b}) SET a:Banned DETACH DELETE b", a=banned, b=deleted)
    assert 0 < runner.run().rescored < 300
    pairs = stored_pairs(database)
    assert not [(a, b) for a, b in pairs if b == banned or (a, b) in ((0, linked), (1, blocked))]
    assert len(pairs) == 10 * 1000

    job(**settings).run()  # Another process.
    assert runner.run().rescored == 1000
    with Lease(database, "User-FOLLOWS", timedelta(minutes=1)):  # One that is killed, and records no run.
        pass
    assert runner.run().rescored == 1000


def test_small_changes_nearby_add_up_and_the_overview_is_renewed(database, job, monkeypatch):
    job().load(small_world(300, 2000))
    create(database, "FOLLOWS", [(900, 901)] + [(901, key) for key in range(120)])
    runner = Runner(database, Job(label="User", type="FOLLOWS", model={"members": "logistic"}), remember=True)
    runner.run()
    overview, rescored = read_stored(database, "User-FOLLOWS", "overview"), []
    for key in (200, 201):  # Each changes a 122nd of the only neighbour of 900.
        create(database, "FOLLOWS", [(901, key)])
        runner.run()
        rescored.append(runner._memory.felt[runner._memory.nodes.keys == 900][0] == 0)
    assert rescored == [False, True]
    assert read_stored(database, "User-FOLLOWS", "overview") == overview
    monkeypatch.setattr(refresh, "STALE_AFTER", timedelta(0))
    assert runner.run().rescored == 0
    assert read_stored(database, "User-FOLLOWS", "overview") != overview


@pytest.mark.usefixtures("tiny")
def test_a_standby_waits_while_another_process_keeps_the_job_fresh(database, job):
    linkcast = job(lease="2s")
    linkcast.run()
    database.write("MATCH (j:LinkcastJob) SET j.last_success = datetime() - duration('P2D')")
    with Lease(database, "User-FOLLOWS", timedelta(minutes=1)) as held, scheduled(linkcast, every="1d"):
        wait_for(lambda: (due := linkcast.status().next_run) and due > datetime.now(UTC))
        database.write("MATCH (j:LinkcastJob) SET j.last_success = datetime()")
        held.__exit__()
        wait_for(lambda: linkcast.status().next_run > datetime.now(UTC) + timedelta(hours=23))
    assert len(runs(database)) == 1


@pytest.mark.usefixtures("tiny")
def test_a_renamed_job_is_told_of_its_old_suggestions(job, caplog):
    job().run()
    job(name="people").run()
    assert "clean --job 'User-FOLLOWS'" in caplog.text


@pytest.mark.usefixtures("tiny")
def test_a_mistyped_job_stops_the_scheduler_at_its_start(cli):
    outcome = cli("schedule", *FLAGS, "--time", "sinse", "--every", "1h")
    assert outcome.code == 1
    assert "'sinse'" in outcome.err
