"""Remove all that one job wrote."""

from datetime import timedelta

from linkcast.connector.database import Database
from linkcast.connector.lease import Lease
from linkcast.connector.records import delete_job
from linkcast.connector.writing import sweep
from linkcast.progress import stage


def clean(database: Database, name: str) -> int:
    """The record goes last, so a clean that was cut short can be run again. Returns how many suggestions went."""
    with Lease(database, name, timedelta(seconds=60)) as lease, stage("clean"):
        deleted = sweep(database, name, lease, None)
        delete_job(lease)
    return deleted
