"""linkcast from Python. The command line is a thin layer over this class.

Methods import the heavy libraries when they are called, so that those which only read answer quickly.
"""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias

import pandas as pd

from linkcast.config import Job
from linkcast.connection import Connection
from linkcast.connector import lookup
from linkcast.connector.app_queries import app_queries
from linkcast.connector.database import Database, Driver
from linkcast.connector.loading import Loaded, load_links
from linkcast.connector.records import JobRecord, RunReport, read_jobs
from linkcast.connector.schema import listing, resolve
from linkcast.cores import quiet_numerics
from linkcast.errors import ConfigError, DataError
from linkcast.files.edges import FileFormat, from_frame, read_edges
from linkcast.scheduler.status import Status, status_of
from linkcast.settings import Settings, duration

if TYPE_CHECKING:
    from linkcast.connector.snapshot import Snapshot
    from linkcast.scheduler.live import LiveScorer
    from linkcast.trainer.evaluation.tables import Evaluation

Edges: TypeAlias = pd.DataFrame | str | Path


class Linkcast:
    """One database, and the settings of a job on it.

    `driver` is your own Neo4j driver, which stays open; without one, linkcast connects as the commands do. `config`
    is a TOML file, None for linkcast.toml if there is one, or False to read neither a file nor LINKCAST_* variables.
    `job` picks one of several jobs. Any other keyword is a setting, as in the file.
    """

    def __init__(
        self,
        driver: Driver | None = None,
        *,
        database: str | None = None,
        config: str | Path | Literal[False] | None = None,
        job: str | None = None,
        **settings: Any,
    ) -> None:
        base = Settings() if config is False else Settings.load(Path(config) if config else None)
        self._settings, self._name = base.plus(settings), job or base.job
        self._defined = self._settings.jobs(self._name)
        if driver:
            self._database = Database(driver, database)
        else:
            connection = _own_connection()
            self._database = Database.connect(
                connection.model_copy(update={"database": database or connection.database})
            )
        self._live: LiveScorer | None = None

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def jobs(self) -> list[str]:
        """The names of the jobs that the settings define or, where they define none, that the database has."""
        return [job.name for job in self._defined] or ([self._name] if self._name else list(read_jobs(self._database)))

    def load(self, edges: Edges, form: FileFormat | None = None) -> Loaded:
        """Create the nodes and relationships of an edge list that are not there yet."""
        return load_links(self._database, _edges(edges, form), self._job())

    def run(
        self,
        *,
        dry_run: bool = False,
        force: bool = False,
        retrain: bool = False,
        dask: str | None = None,
        stop: threading.Event | None = None,
    ) -> RunReport:
        """Train if need be, score everyone and write the suggestions. A dry run writes nothing at all."""
        from linkcast.scheduler.job import Runner

        return Runner(self._database, self._job(), stop or threading.Event(), dask=dask).run(dry_run, force, retrain)

    def schedule(self, *, stop: threading.Event | None = None, dask: str | None = None, **timing: Any) -> None:
        """Run every job on a schedule until `stop` is set. The keywords are those of the [schedule] table."""
        from linkcast.scheduler.service import Service

        service = Service(self._database, self._defined or [self._job()], self._settings.schedule(**timing), dask)
        service.run_until(stop or threading.Event())

    def suggest(self, key: Any, *, tenant: Any = None, live: bool = False) -> pd.DataFrame:
        """One person's stored suggestions or, with `live`, ones scored now and not stored."""
        record = self._record()
        job = self._served(record)
        person = lookup.find_person(self._database, job, key, tenant)
        if not live:
            return lookup.suggestions_of(self._database, job, person)
        from linkcast.scheduler.live import LiveScorer

        if not self._live or self._live.record != record:
            self._live = LiveScorer(self._database, record, job)
        return self._live.suggest(person)

    def mutual(self, key: Any, other: Any, *, tenant: Any = None, limit: int = 10) -> list[Any]:
        """The names, or else keys, of the mutual connections behind a suggestion."""
        job = self._served(self._record())
        person = lookup.find_person(self._database, job, key, tenant)
        return [] if job.bipartite else lookup.mutual_names(self._database, job, person, other, limit)

    def export(self) -> pd.DataFrame:
        """All stored suggestions."""
        return lookup.all_suggestions(self._database, self._served(self._record()))

    def preview(self, keys: Sequence[Any] | str | int | None = None) -> pd.DataFrame:
        """The suggestions that a run would write, for some people or all, with names and features. Writes nothing."""
        from linkcast.scheduler.inspection import preview

        with self._graph() as (job, snapshot):
            return preview(self._database, job, snapshot, [keys] if isinstance(keys, str | int) else keys)

    def score(self, pairs: Edges, form: FileFormat | None = None) -> pd.DataFrame:
        """The score, each member's vote and every feature of any pairs. Writes nothing."""
        from linkcast.scheduler.inspection import score

        asked = _edges(pairs, form, untyped=True)
        with self._graph() as (job, snapshot):
            return score(self._database, job, snapshot, asked)

    def evaluate(self, protocol: str = "ranking") -> Evaluation:
        """Test on the newest links, after training on the earlier ones. Writes nothing."""
        from linkcast.trainer.evaluation import protocol_named

        evaluate = protocol_named(protocol)
        with self._graph() as (job, snapshot):
            return evaluate(snapshot, job, self._database)

    def tune(self, budget: str | timedelta = "10m") -> tuple[str, pd.DataFrame]:
        """The job's config as TOML, with the best model found within the time, and the trials. Writes nothing."""
        from linkcast.config_writing import config_of
        from linkcast.trainer.tuning import tune

        seconds = duration("budget", budget).total_seconds()
        with self._graph() as (job, snapshot):
            best, trials = tune(snapshot, job, self._database, seconds)
        return config_of(best), trials

    def status(self, max_age: str | timedelta | None = None) -> Status:
        return status_of(self._database, self._record(), self._settings.schedule(max_age=max_age).max_age)

    def queries(self, key: Any = None, *, tenant: Any = None) -> dict[str, str]:
        """Cypher for apps and for Neo4j Browser, by name. With a key, `person_graph` is about that person."""
        defined = len(self._defined) == 1 and self._defined[0].name not in read_jobs(self._database)
        job = resolve(self._database, self._job()) if defined else self._served(self._record())
        return app_queries(job, None if key is None else lookup.find_person(self._database, job, key, tenant))

    def clean(self) -> int:
        """Remove the job's suggestions and records, and return how many suggestions there were."""
        from linkcast.scheduler.cleaning import clean

        return clean(self._database, self._record().name) if read_jobs(self._database) else 0

    def init(self, label: str | None = None, type: str | None = None) -> str:
        """A commented linkcast.toml for this database."""
        from linkcast.config_writing import starter_config
        from linkcast.connector.survey import survey

        return starter_config(survey(self._database, label, type))

    def _job(self) -> Job:
        """From the settings or, where they name no schema, from the job that the database has."""
        if len(self._defined) > 1:
            raise ConfigError(f"The config has several jobs. Choose one with --job: {listing(self.jobs())}.")
        if self._defined:
            return self._defined[0]
        if not self._name and not read_jobs(self._database):
            raise ConfigError("Name the links with --label and --type, or let `linkcast init` write linkcast.toml.")
        return self._settings.over(self._record().job)

    def _record(self) -> JobRecord:
        records, names = read_jobs(self._database), [job.name for job in self._defined]
        names = [self._name] if self._name else [name for name in names if name in records] or names or list(records)
        if len(names) > 1:
            raise ConfigError(f"There are several jobs. Choose one with --job: {listing(names)}.")
        if not names or names[0] not in records:
            missing = f"The job {names[0]!r} has not run" if names else "No job has run"
            raise DataError(
                f"{missing} on this database. "
                + (f"It has: {listing(records)}." if records else "Start with `linkcast run`.")
            )
        return records[names[0]]

    def _served(self, record: JobRecord) -> Job:
        """The job as it last ran, under any rules that the settings have gained since."""
        given = next((job for job in self._defined if job.name == record.name), record.job)
        return record.job.model_copy(
            update={
                "within": given.within or record.job.within,
                "hide": given.hide if given.hide.anyone else record.job.hide,
            }
        )

    @contextmanager
    def _graph(self) -> Iterator[tuple[Job, Snapshot]]:
        from linkcast.scheduler.preparation import read_graph
        from linkcast.trainer.parts import check_parts

        check_parts(job := self._job())
        with quiet_numerics():
            yield read_graph(self._database, job, read_jobs(self._database).get(job.name))


def _own_connection() -> Connection:
    if connection := Connection.from_environment():
        return connection
    from linkcast.connector.server.local import LocalServer

    if not (server := LocalServer.default()).process():
        raise ConfigError("There is no Neo4j to use. Set NEO4J_URI and NEO4J_PASSWORD, or run `linkcast db start`.")
    return server.connection


def _edges(edges: Edges, form: FileFormat | None, untyped: bool = False) -> pd.DataFrame:
    return (
        from_frame(edges) if isinstance(edges, pd.DataFrame) else read_edges(Path(edges), form or FileFormat(), untyped)
    )
