"""Run jobs on a schedule until told to stop."""

import threading
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler

from linkcast.config import Job, Schedule
from linkcast.connector import records
from linkcast.connector.database import Database
from linkcast.errors import ConfigError, DatabaseError, DataError, LeaseError, LinkcastError, StoppedError
from linkcast.progress import log
from linkcast.scheduler.guards import check_successor
from linkcast.scheduler.job import Runner
from linkcast.scheduler.monitoring import Monitor
from linkcast.scheduler.timetable import Timetable
from linkcast.trainer.parts import check_parts

FIRST_RETRY, LAST_RETRY = timedelta(seconds=5), timedelta(minutes=30)


@dataclass
class _Slot:
    runner: Runner
    recorded: bool  # Whether the job has a record in the database.
    failures: int = 0
    standing_by: bool = False  # Another process had the lease at this one's last try.


class Service:
    """Each run books the next, so a slow run, a retry or a sleeping machine never piles runs up."""

    def __init__(self, database: Database, jobs: list[Job], schedule: Schedule, dask: str | None = None) -> None:
        self._database, self._jobs, self._schedule, self._dask = database, jobs, schedule, dask
        self._timetable = Timetable.of(schedule)
        self._monitor = Monitor(self._timetable, schedule.max_age)
        self._booking = threading.Lock()
        self._fatal: LinkcastError | None = None
        # One job at a time, and however late.
        self._scheduler = BackgroundScheduler(
            executors={"default": ThreadPoolExecutor(1)}, job_defaults={"misfire_grace_time": None}, timezone=UTC
        )

    def run_until(self, stop: threading.Event) -> None:
        stored = records.read_jobs(self._database)
        for job in self._jobs:
            check_parts(job)
            if job.name in stored:
                check_successor(job, stored[job.name])
        with ExitStack() as stack:
            if self._schedule.metrics_port:
                stack.enter_context(self._monitor.served(self._schedule.metrics_host, self._schedule.metrics_port))
            for job in self._jobs:
                last = stored[job.name].last_success if job.name in stored else None
                self._monitor.watch(job.name, last)
                # A job that has never run, or whose time passed while this process was down, is due at once.
                due = self._timetable.after(last) if last else datetime.now(UTC)
                self._book(
                    _Slot(Runner(self._database, job, stop, remember=True, dask=self._dask), job.name in stored), due
                )
            self._scheduler.start()
            try:
                while not stop.wait(1):
                    pass
            finally:
                with self._booking:
                    stop.set()
                self._scheduler.shutdown()
        if self._fatal:
            raise self._fatal

    def _run(self, slot: _Slot) -> None:
        name, started = slot.runner.job.name, datetime.now(UTC)
        if slot.standing_by and (overdue := self._overdue_elsewhere(slot.runner.job)) > started:
            self._book(slot, overdue)
            return
        try:
            report = slot.runner.run()
        except StoppedError:
            return
        except LeaseError as error:
            log.info("%s", error)
            slot.standing_by, due = True, datetime.now(UTC) + slot.runner.job.lease
        except Exception as error:
            if isinstance(error, ConfigError | DataError) and not slot.recorded:
                self._fatal = error  # A mistyped name should stop the start, not fail every night.
                slot.runner.stop.set()
                return
            log.error("The run of %s failed: %s", name, error, exc_info=not isinstance(error, LinkcastError))
            self._monitor.failed(name)
            pause = min(FIRST_RETRY * 2 ** min(slot.failures, 20), LAST_RETRY)
            slot.failures += 1
            due = min(datetime.now(UTC) + pause, self._timetable.after(datetime.now(UTC)))
        else:
            log.info("%s", report.summary())
            self._monitor.succeeded(report)
            slot.recorded, slot.standing_by = True, False
            slot.failures, due = 0, self._timetable.after(started)
            if due < datetime.now(UTC):
                due = self._timetable.after(datetime.now(UTC))
        self._book(slot, due)

    def _overdue_elsewhere(self, job: Job) -> datetime:
        """When whoever last ran the job will be one lease late. Stepping in sooner would void their memory."""
        with suppress(DatabaseError):
            record = records.read_jobs(self._database).get(job.name)
            if record and record.last_success:
                self._monitor.watch(job.name, record.last_success)
                return self._timetable.after(record.last_success) + job.lease
        return datetime.min.replace(tzinfo=UTC)

    def _book(self, slot: _Slot, due: datetime) -> None:
        if slot.runner.stop.is_set():
            return
        name, due = slot.runner.job.name, max(due, datetime.now(UTC))
        log.info(
            "The next run of %s is at %s.", name, due.astimezone(self._timetable.zone).isoformat(timespec="seconds")
        )
        with suppress(DatabaseError):
            records.note_next_run(self._database, name, due)
        with self._booking:  # APScheduler deadlocks if a job is added while it shuts down.
            if not slot.runner.stop.is_set():
                self._scheduler.add_job(self._run, "date", run_date=due, args=[slot])
