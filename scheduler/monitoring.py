"""Prometheus metrics and a health check for the scheduler."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Counter, Gauge, generate_latest

from linkcast.connector.records import RunReport
from linkcast.errors import ConfigError
from linkcast.scheduler.timetable import Timetable

GRACE = timedelta(hours=1)  # For a run to finish in.


class Monitor:
    def __init__(self, timetable: Timetable, max_age: timedelta | None) -> None:
        self._timetable, self._max_age, self._started = timetable, max_age, datetime.now(UTC)
        self._last_success: dict[str, datetime | None] = {}
        self._registry = registry = CollectorRegistry()
        self._runs = Counter("linkcast_runs", "Runs by outcome.", ["job", "outcome"], registry=registry)
        self._changes = Counter("linkcast_changes", "Suggestions written.", ["job", "change"], registry=registry)
        self._became = Counter("linkcast_became_links", "Suggestions that became links.", ["job"], registry=registry)
        self._success = Gauge("linkcast_last_success_seconds", "When a run last succeeded.", ["job"], registry=registry)
        self._seconds = Gauge("linkcast_stage_seconds", "The last run's stages.", ["job", "stage"], registry=registry)
        self._links = Gauge("linkcast_links", "Links at the last run.", ["job"], registry=registry)
        self._quality = Gauge("linkcast_validation_ndcg", "The quality of what ranks.", ["job"], registry=registry)

    def watch(self, job: str, last_success: datetime | None) -> None:
        self._last_success[job] = last_success
        self._success.labels(job).set(last_success.timestamp() if last_success else 0)

    def failed(self, job: str) -> None:
        self._runs.labels(job, "failed").inc()

    def succeeded(self, report: RunReport) -> None:
        job = report.job
        self.watch(job, report.finished)
        self._runs.labels(job, "succeeded").inc()
        for change in ("created", "updated", "deleted"):
            self._changes.labels(job, change).inc(getattr(report, change))
        for stage, seconds in report.seconds.items():
            self._seconds.labels(job, stage).set(seconds)
        self._became.labels(job).inc(sum(report.became_links.values()))
        self._links.labels(job).set(report.links)
        self._quality.labels(job).set(report.quality.get(str(report.ranker), float("nan")))

    def overdue(self, now: datetime) -> list[str]:
        """The jobs whose suggestions are older than `max_age` or, without that, an hour past their due time."""
        late = []
        for job, last in list(self._last_success.items()):
            if self._max_age:
                deadline = (last or self._started) + self._max_age
            else:
                deadline = max(self._timetable.after(last) if last else self._started, self._started) + GRACE
            if now > deadline:
                late.append(job)
        return late

    @contextmanager
    def served(self, host: str, port: int) -> Iterator[None]:
        monitor = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                status, kind, body = 404, "text/plain; charset=utf-8", b"Try /metrics or /health.\n"
                if self.path == "/metrics":
                    status, kind, body = 200, CONTENT_TYPE_LATEST, generate_latest(monitor._registry)
                elif self.path == "/health":
                    late = monitor.overdue(datetime.now(UTC))
                    status, body = (503, f"overdue: {', '.join(late)}\n".encode()) if late else (200, b"ok\n")
                self.send_response(status)
                self.send_header("Content-Type", kind)
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_: object) -> None:
                """Probes would drown the job's own lines."""

        try:
            server = ThreadingHTTPServer((host, port), Handler)
        except OSError as error:
            raise ConfigError(f"Cannot serve metrics on {host}:{port}: {error.strerror}.") from error
        with server:
            threading.Thread(target=server.serve_forever, name="linkcast-metrics", daemon=True).start()
            try:
                yield
            finally:
                server.shutdown()
