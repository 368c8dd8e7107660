from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from datetime import timedelta

import pytest

from linkcast import LeaseError
from linkcast.config import Job
from linkcast.connector.lease import Lease
from linkcast.connector.records import create_job

MINUTE = timedelta(minutes=1)


@pytest.mark.parametrize("attempt", range(3))
def test_of_many_first_runs_one_gets_the_lease(database, attempt):
    with ExitStack() as held, ThreadPoolExecutor(8) as pool:

        def contend(_):
            create_job(database, Job(label="User", type="FOLLOWS"))
            with suppress(LeaseError):
                return held.enter_context(Lease(database, "User-FOLLOWS", MINUTE))

        assert sum(map(bool, pool.map(contend, range(8)))) == 1
    with Lease(database, "User-FOLLOWS", MINUTE):
        assert database.read("MATCH (j:LinkcastJob) RETURN count(j)")[0][0] == 1


def test_a_holder_that_lost_the_lease_writes_no_more(database):
    create_job(database, Job(label="User", type="FOLLOWS"))
    with Lease(database, "User-FOLLOWS", MINUTE) as first:
        database.write("MATCH (j:LinkcastJob) SET j.lease_until = datetime() - duration('PT1S')")
        with Lease(database, "User-FOLLOWS", MINUTE), pytest.raises(LeaseError, match="took over"):
            first.transact(lambda transaction: transaction.run("CREATE (:Late)"))
    assert not database.read("MATCH (n:Late) RETURN n")


@pytest.mark.usefixtures("tiny")
def test_a_lease_held_elsewhere_has_its_own_exit_code(database, job, cli):
    job().run()
    with Lease(database, "User-FOLLOWS", MINUTE):
        assert cli("run").code == cli("clean").code == 75
        assert cli("run", "--dry-run").code == 0
