"""What linkcast keeps about a job in the database: its settings, its model and its runs."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from linkcast.config import Job
from linkcast.connector.database import Database, Transaction
from linkcast.connector.lease import Lease
from linkcast.cypher import render
from linkcast.errors import DataError

FORMAT = 1
RUNS_KEPT = 100


class JobRecord(BaseModel):
    name: str
    format: int
    settings: str
    running: bool = False
    links: int = 0  # At the last run that succeeded.
    last_success: datetime | None = None
    next_run: datetime | None = None
    trained_at: datetime | None = None

    @property
    def job(self) -> Job:
        if self.format > FORMAT:
            raise DataError(f"The job {self.name!r} was stored by a newer linkcast. Upgrade this one.")
        try:
            return Job.model_validate_json(self.settings)
        except ValidationError as error:
            raise DataError(
                f"The stored settings of the job {self.name!r} are damaged. Run `linkcast clean`."
            ) from error


class RunReport(BaseModel):
    """What one run did or, in a dry run, would do."""

    job: str
    started: datetime
    finished: datetime | None = None
    outcome: Literal["succeeded", "failed", "stopped", "planned"] = "failed"
    error: str | None = None
    people: int = 0
    rescored: int = 0
    links: int = 0
    created: int = 0
    updated: int = 0
    deleted: int = 0
    unchanged: int = 0
    trained: bool = False
    ranker: str | None = None
    calibrated: bool = False
    quality: dict[str, float] = {}  # nDCG on validation, of the ensemble and of each heuristic.
    became_links: dict[int, int] = {}  # Earlier suggestions that are links now, by the rank that they had.
    findings: dict[str, int] = {}
    seconds: dict[str, float] = {}

    def summary(self) -> str:
        if self.error:
            return f"{self.job}: {self.outcome}. {self.error}"
        verbs = ("would create", "update", "delete") if self.outcome == "planned" else ("created", "updated", "deleted")
        counts = (self.created, self.updated, self.deleted)
        changes = ", ".join(f"{verb} {count:,}" for verb, count in zip(verbs, counts, strict=True))
        ranker = f"ranked by {self.ranker}" + ("" if self.calibrated else ", scores not calibrated")
        return f"{self.job}: {changes} suggestions; {self.unchanged:,} unchanged; {ranker}."


def read_jobs(database: Database) -> dict[str, JobRecord]:
    rows = database.read(render("jobs"))
    return {row["record"]["name"]: JobRecord(**row["record"], running=row["running"]) for row in rows}


def create_job(database: Database, job: Job) -> None:
    database.write(render("create_job"), name=job.name, format=FORMAT, settings=job.model_dump_json())


def note_next_run(database: Database, name: str, time: datetime | None) -> None:
    database.write(render("update_job"), name=name, properties={"next_run": time})


def read_stored(database: Database, name: str, part: Literal["model", "overview"]) -> Any:
    """Bytes, unless missing or tampered with."""
    rows = database.read(render("stored_model"), name=name, part=part)
    return rows[0]["data"] if rows else None


def store(lease: Lease, parts: dict[str, bytes], properties: dict[str, Any]) -> None:
    """Store the model or overview, and properties of the job's record, together."""

    def work(transaction: Transaction) -> None:
        transaction.run(render("store_model"), name=lease.name, parts=parts)
        transaction.run(render("update_job"), name=lease.name, properties=properties)

    lease.transact(work)


def add_run(lease: Lease, report: RunReport) -> None:
    shown = {"started", "finished", "outcome", "error", "created", "updated", "deleted", "ranker", "calibrated"}
    properties = report.model_dump(include=shown) | {"report": report.model_dump_json()}

    def work(transaction: Transaction) -> None:
        transaction.run(render("add_run"), name=lease.name, properties=properties, kept=RUNS_KEPT)
        if report.outcome == "succeeded":
            success = {"last_success": report.finished, "links": report.links}
            transaction.run(render("update_job"), name=lease.name, properties=success)

    lease.transact(work)


def read_runs(database: Database, name: str, limit: int) -> list[RunReport]:
    return [
        RunReport.model_validate_json(row["report"]) for row in database.read(render("runs"), name=name, limit=limit)
    ]


def delete_job(lease: Lease) -> None:
    lease.transact(lambda transaction: transaction.run(render("delete_job"), name=lease.name))
