"""Reasons not to write: signs that the settings or the graph are not what the operator means."""

from contextlib import suppress

from linkcast.config import Hide, Job
from linkcast.connector.records import JobRecord
from linkcast.connector.snapshot import Snapshot
from linkcast.errors import DataError
from linkcast.progress import log

SUDDEN_FALL = 0.3  # Of the links, since the last run that succeeded.
_SCHEMA = ("label", "type", "target_label", "through")
_ADVICE = "If that is right, run once with --force."


def check_successor(job: Job, record: JobRecord) -> None:
    """A job run from the wrong folder, or under another's name, must not replace that one or drop its protections."""
    if not record.last_success:
        return
    stored = record.job
    for name in _SCHEMA:
        if getattr(job, name) != getattr(stored, name):
            change = f"{name} = {getattr(stored, name)!r}, and these settings have {getattr(job, name)!r}"
            raise DataError(f"The stored job {job.name!r} has {change}. {_ADVICE}")
    for name, unset in (("within", None), ("hide", Hide()), ("where", {})):
        if getattr(job, name) == unset != getattr(stored, name):
            raise DataError(
                f"The stored job {job.name!r} has the setting `{name}`, and these settings lack it. {_ADVICE}"
            )


def warn_of_twins(job: Job, records: dict[str, JobRecord]) -> None:
    """A job that is renamed leaves its old suggestions behind."""
    for name, record in records.items():
        with suppress(DataError):  # Another job's damaged record is not this one's trouble.
            if all(getattr(job, part) == getattr(record.job, part) for part in _SCHEMA):
                log.warning("Another job suggests the same links. If it is old: linkcast clean --job %r", name)


def check_fall(snapshot: Snapshot, record: JobRecord) -> None:
    if len(snapshot.links) < (1 - SUDDEN_FALL) * record.links:
        fall = f"from {record.links:,} to {len(snapshot.links):,}"
        raise DataError(f"The links fell {fall} since the last run, so nothing was written. {_ADVICE}")


def check_room(job: Job, snapshot: Snapshot) -> None:
    people = int(snapshot.nodes.is_source.sum())
    most = people * min(job.top, int(snapshot.nodes.is_target.sum()))
    if job.max_suggestions is not None and most > job.max_suggestions:
        need = f"{people:,} people could get {most:,} suggestions, and max_suggestions is {job.max_suggestions:,}."
        raise DataError(f"{need} Lower top, or raise the limit.")
