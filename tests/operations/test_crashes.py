"""A write-back that is cut short leaves whole lists, and the next run finishes it."""

import multiprocessing
import os
import random
import signal
import threading
from contextlib import suppress
from itertools import count

import psutil
import pytest
from graphs import contents, small_world, stored_lists, wait_for

from linkcast import DatabaseError, LeaseError, Linkcast
from linkcast.connector import writing
from linkcast.connector.database import Database, Transaction
from linkcast.connector.server.local import LocalServer

SETTINGS = {"label": "User", "type": "FOLLOWS", "time": "since", "lease": "2s", "model": {"members": "logistic"}}
ROWS = 200
COPY = "MATCH (a)-[s:SUGGESTED]->(b) RETURN collect([elementId(a), elementId(b), properties(s)])"
RESTORE = """CALL () { MATCH ()-[s:SUGGESTED]->() DELETE s } UNWIND $rows AS row
    MATCH (a) WHERE elementId(a) = row[0] MATCH (b) WHERE elementId(b) = row[1]
    CREATE (a)-[s:SUGGESTED]->(b) SET s = row[2]"""


def changed_graph(database):
    """Stores the old lists of a graph that has changed since, and returns them with what a run should make of them."""
    follows, linkcast = small_world(300, 3300), Linkcast(database.driver, config=False, **SETTINGS)
    linkcast.load(follows[:3000])
    linkcast.run()
    old, rows = stored_lists(database), database.read(COPY)[0][0]
    linkcast.load(follows)
    linkcast.run()
    new = stored_lists(database)
    database.write(RESTORE, rows=rows)
    return linkcast, old, new, rows


def assert_whole(database, old, new):
    """Returns how many people have their new list."""
    found = stored_lists(database)
    assert all(found.get(person) in (old.get(person), new[person]) for person in new)
    return sum(found.get(person) == new[person] for person in new)


def run_until_signalled(connection, query_number, delay, number):
    """In a process of its own: sends itself the signal a moment after starting that query of the write-back."""
    writing.ROWS_PER_TRANSACTION, run, queries = ROWS, Transaction.run, count()

    def counting(self, query, /, **parameters):
        if "SUGGESTED" in query and next(queries) == query_number:
            threading.Timer(delay, os.kill, (os.getpid(), number)).start() if delay else os.kill(os.getpid(), number)
        return run(self, query, **parameters)

    Transaction.run = counting
    with Database.connect(connection) as database:
        Linkcast(database.driver, config=False, **SETTINGS).run()


def start(server, *arguments):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["linkcast.api", "linkcast.scheduler.job", "pytest"])
    process = context.Process(target=run_until_signalled, args=(server.connection, *arguments), daemon=True)
    process.start()
    return process


def run_when_free(linkcast):
    def attempt():
        with suppress(LeaseError):
            return linkcast.run()

    return wait_for(attempt)


def test_kill_9_at_20_seeded_points(server, database):
    linkcast, old, new, rows = changed_graph(database)
    user_data, chance, progress = contents(database, own=False), random.Random(0), set()
    for attempt, query_number in enumerate(chance.sample(range(50), 20)):
        process = start(server, query_number, chance.choice([0, chance.random() / 100]), signal.SIGKILL)
        process.join()
        assert process.exitcode == -signal.SIGKILL
        if attempt:  # The first waits for the lease to run out by itself.
            database.write("MATCH (j:LinkcastJob) SET j.lease_until = datetime() - duration('PT1S')")
        progress.add(assert_whole(database, old, new))
        run_when_free(linkcast)
        assert stored_lists(database) == new
        database.write(RESTORE, rows=rows)
    assert len(progress) > 5
    assert contents(database, own=False) == user_data


def test_a_run_paused_past_its_lease_writes_nothing_on_waking(server, database):
    _, old, new, _ = changed_graph(database)
    process = start(server, 10, 0, signal.SIGSTOP)  # In the middle of a transaction, with its locks held.
    try:
        wait_for(lambda: psutil.Process(process.pid).status() == psutil.STATUS_STOPPED)
        assert 0 < assert_whole(database, old, new) < len(new)
        run_when_free(Linkcast(database.driver, config=False, **SETTINGS, min_score=0.02))
        successor = contents(database)
    finally:
        os.kill(process.pid, signal.SIGCONT)
    process.join()
    assert process.exitcode == 1
    assert contents(database) == successor


def test_a_neo4j_restart_during_the_write_back(version, monkeypatch):
    with LocalServer.temporary(version=version) as server, Database.connect(server.connection) as database:
        linkcast, old, new, _ = changed_graph(database)
        user_data, run, queries = contents(database, own=False), Transaction.run, count()

        def restarting(self, query, /, **parameters):
            if "SUGGESTED" in query and next(queries) == 22:
                server.stop(kill=True)
                server.start()
                progress.append(assert_whole(database, old, new))
            return run(self, query, **parameters)

        progress = []
        monkeypatch.setattr(writing, "ROWS_PER_TRANSACTION", ROWS)
        monkeypatch.setattr(Transaction, "run", restarting)
        with suppress(DatabaseError):  # The run rides the restart out if that is quick enough.
            linkcast.run()
        assert 0 < progress[0] < len(new)
        assert_whole(database, old, new)
        run_when_free(linkcast)
        assert stored_lists(database) == new
        assert contents(database, own=False) == user_data


def test_sigterm_stops_between_batches_and_releases_the_lease(database, job, spawn):
    job().load(small_world(6000, 20_000))
    process = spawn("run", "--label", "User", "--type", "FOLLOWS", "--members", "logistic")
    wait_for(lambda: database.read("MATCH ()-[s:SUGGESTED]->() RETURN count(s)")[0][0])
    process.terminate()
    assert process.wait(30) == 143
    status = job().status()
    assert (status.running, status.runs[0].outcome) == (False, "stopped")
    assert {len(rows) for rows in stored_lists(database).values()} == {10}
    assert len(stored_lists(database)) < 6000


pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals")
