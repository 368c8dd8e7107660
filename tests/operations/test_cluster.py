import psutil
from distributed import LocalCluster
from graphs import small_world, stored_lists

from linkcast import Linkcast
from linkcast.connector.writing import Writer


def test_dask_gives_the_same_suggestions_also_with_a_worker_killed(database, job, monkeypatch):
    job().load(small_world(3000, 12_000))
    linkcast = job(time="since", model={"members": "logistic"})
    linkcast.run()
    alone, replace = stored_lists(database), Writer.replace
    database.write("MATCH ()-[s:SUGGESTED]->() DELETE s")
    options = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
        **options,
    ) as cluster:
        victims = [next(iter(cluster.workers.values())).pid]

        def kill_a_worker_first(*arguments, **keywords):
            while victims:
                psutil.Process(victims.pop()).kill()
            return replace(*arguments, **keywords)

        monkeypatch.setattr(Writer, "replace", kill_a_worker_first)
        with Linkcast(config=False) as connected:
            assert not connected.run(dask=cluster.scheduler_address).trained
    assert not victims
    assert stored_lists(database) == alone
