"""How a job is doing, from its record."""

from datetime import UTC, datetime, timedelta

from pydantic import BaseModel

from linkcast.connector.database import Database
from linkcast.connector.records import JobRecord, RunReport, read_runs

RUNS_SHOWN = 10


class Status(BaseModel):
    job: str
    healthy: bool  # A run has succeeded, and within the age allowed if one is set.
    running: bool
    last_success: datetime | None
    next_run: datetime | None
    trained_at: datetime | None
    runs: list[RunReport]  # Newest first.


def status_of(database: Database, record: JobRecord, max_age: timedelta | None) -> Status:
    last = record.last_success
    return Status(
        job=record.name,
        healthy=last is not None and (max_age is None or datetime.now(UTC) - last <= max_age),
        running=record.running,
        last_success=last,
        next_run=record.next_run,
        trained_at=record.trained_at,
        runs=read_runs(database, record.name, RUNS_SHOWN),
    )
