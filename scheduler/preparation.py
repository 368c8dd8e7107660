"""From a job's settings to a model and a pipeline that are ready to score. Nothing here writes."""

from dataclasses import dataclass

from linkcast.config import Job
from linkcast.connector.database import Database
from linkcast.connector.reading import read_snapshot
from linkcast.connector.records import JobRecord
from linkcast.connector.schema import resolve
from linkcast.connector.snapshot import Snapshot
from linkcast.progress import log, stage
from linkcast.scheduler.models import is_fresh, new_model, stored_model, works
from linkcast.trainer.graph import Graph
from linkcast.trainer.model import Model
from linkcast.trainer.pipeline import Pipeline


@dataclass(frozen=True)
class Ready:
    model: Model
    pipeline: Pipeline
    trained: bool = False


def read_graph(
    database: Database, job: Job, record: JobRecord | None, seconds: dict[str, float] | None = None
) -> tuple[Job, Snapshot]:
    """The job with all that the database can fill in, and its graph."""
    with stage("read", seconds=seconds):
        job = resolve(database, job, record.job if record and record.last_success else None)
        snapshot = read_snapshot(database, job)
    people, links = snapshot.nodes.is_source.sum(), len(snapshot.links)
    log.info("%s: %s people, %s %s relationships", job.name, f"{people:,}", f"{links:,}", job.type)
    for finding, count in snapshot.findings.items():
        log.info("%s %s", f"{count:,}", finding)
    return job, snapshot


def prepare(
    database: Database, job: Job, snapshot: Snapshot, retrain: bool = False, seconds: dict[str, float] | None = None
) -> Ready:
    """With the stored model while that is fresh and fits, else with a new one."""
    if not retrain and (model := stored_model(database, job)) and is_fresh(model, job, snapshot):
        with stage("prepare", seconds=seconds):
            pipeline = Pipeline(Graph(snapshot, job), database, model.learned)
            if works(model, pipeline):
                return Ready(model, pipeline)
    model = new_model(database, job, snapshot, seconds)
    with stage("prepare", seconds=seconds):
        return Ready(model, Pipeline(Graph(snapshot, job), database, model.learned), trained=True)
