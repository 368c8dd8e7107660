"""One run of a job, from reading the graph to recording what was done."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime

import numpy as np

from linkcast.config import Job
from linkcast.connector import records
from linkcast.connector.database import Database
from linkcast.connector.lease import Lease
from linkcast.connector.records import RunReport
from linkcast.connector.snapshot import Snapshot
from linkcast.connector.writing import sweep
from linkcast.cores import meanwhile, quiet_numerics
from linkcast.errors import LinkcastError, StoppedError
from linkcast.progress import stage, stopping
from linkcast.scheduler.guards import check_fall, check_room, check_successor, warn_of_twins
from linkcast.scheduler.models import import_members
from linkcast.scheduler.preparation import Ready, prepare, read_graph
from linkcast.scheduler.refresh import Memory, Summaries, signature_of
from linkcast.scheduler.serving import serve
from linkcast.trainer.graph import Graph
from linkcast.trainer.overview import Overview
from linkcast.trainer.parts import check_parts
from linkcast.trainer.pipeline import Pipeline


@dataclass
class Runner:
    """Runs one job. With `remember` it keeps each run's graph, and the next rescores only those whom changes affect."""

    database: Database
    job: Job
    stop: threading.Event = field(default_factory=threading.Event)
    remember: bool = False
    dask: str | None = None
    _memory: Memory | None = None

    def run(self, dry_run: bool = False, force: bool = False, retrain: bool = False) -> RunReport:
        database, report = self.database, RunReport(job=self.job.name, started=datetime.now(UTC))
        memory, self._memory = self._memory, None  # A run that fails leaves lists that the memory does not describe.
        check_parts(self.job)  # This imports the feature families, which must not race the import of the members.
        with ExitStack() as held, quiet_numerics(), stopping(self.stop):
            stored = records.read_jobs(database)
            record, lease = stored.get(self.job.name), None
            if not record:
                warn_of_twins(self.job, stored)
            elif not force:
                check_successor(self.job, record)
            if record and not dry_run:
                lease = held.enter_context(self._recorded_lease(report))
            with meanwhile(lambda: import_members(self.job)) if retrain or not record else nullcontext():
                job, snapshot = read_graph(database, self.job, record, report.seconds)
            report.people, report.links = int(snapshot.nodes.is_source.sum()), len(snapshot.links)
            report.findings = snapshot.findings
            check_room(job, snapshot)
            if record and not force:
                check_fall(snapshot, record)
            if not record and not dry_run:  # Only now, so that a mistyped job leaves nothing behind.
                records.create_job(database, job)
                lease = held.enter_context(self._recorded_lease(report))

            if memory and (retrain or not lease or not memory.serves(job, snapshot, lease)):
                memory = None
            memory = self._update(job, snapshot, retrain, memory, lease, report)
            report.outcome, report.finished = "planned" if dry_run else "succeeded", datetime.now(UTC)
        self._memory = memory
        return report

    def _update(
        self, job: Job, snapshot: Snapshot, retrain: bool, memory: Memory | None, lease: Lease | None, report: RunReport
    ) -> Memory | None:
        """Bring the model and the lists up to date, and return what the next run should remember."""
        database, rescoring = self.database, None
        signature = signature_of(snapshot) if self.remember else np.empty(0)
        kept = memory.summaries if memory and memory.summaries.stand_for(report.links) else None
        if memory:
            with stage("prepare", seconds=report.seconds):
                pipeline = Pipeline(
                    Graph(snapshot, job), database, memory.model.learned, kept.by_family if kept else None
                )
                ready, rescoring = Ready(memory.model, pipeline), memory.affected(pipeline, signature)
        else:
            ready = prepare(database, job, snapshot, retrain, report.seconds)
        model = ready.model
        report.trained, report.ranker, report.quality = ready.trained, model.ranker, model.quality
        report.calibrated = model.calibrated

        def before_writing() -> None:
            if lease and not kept:
                _store(lease, ready)
            if not memory or memory.lost_people(snapshot.nodes):
                report.deleted += sweep(database, job.name, lease, job)

        lists = serve(
            database, ready, lease, report, rescoring=rescoring, before_writing=before_writing, remember=self.remember,
            dask=self.dask,
        )  # fmt: skip
        if not (self.remember and lease):
            return None
        felt = rescoring.felt if rescoring else np.zeros(len(snapshot.nodes), np.float32)
        summaries = kept or Summaries(ready.pipeline.summaries, report.links, report.started)
        return Memory(snapshot.nodes, signature, felt, lists, model, summaries, lease.holder)

    @contextmanager
    def _recorded_lease(self, report: RunReport) -> Iterator[Lease]:
        with Lease(self.database, self.job.name, self.job.lease) as lease:
            try:
                yield lease
            except BaseException as error:
                report.outcome = "stopped" if isinstance(error, StoppedError | KeyboardInterrupt) else "failed"
                report.error = str(error) if isinstance(error, LinkcastError) else repr(error)
                report.finished = datetime.now(UTC)
                with suppress(LinkcastError):  # The first error is the one to tell.
                    records.add_run(lease, report)
                raise
            records.add_run(lease, report)


def _store(lease: Lease, ready: Ready) -> None:
    parts = {"overview": Overview.of(ready.pipeline).to_bytes()}
    if ready.trained:
        parts["model"] = ready.model.to_bytes()
    properties = {
        "format": records.FORMAT,
        "settings": ready.pipeline.graph.job.model_dump_json(),
        "trained_at": ready.model.trained_at.isoformat(),
        "calibrated": ready.model.calibrated,
    }
    records.store(lease, parts, properties)
