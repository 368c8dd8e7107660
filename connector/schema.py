"""Check a job's names against the database, and fill in what the database can tell."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from linkcast.config import OWN_TYPES, Evidence, Job
from linkcast.connector.database import Database, Row
from linkcast.connector.values import looks_like_time
from linkcast.cypher import render
from linkcast.errors import DatabaseError, DataError
from linkcast.progress import log

OWN_LABELS = {"LinkcastJob", "LinkcastModel", "LinkcastRun"}
_LISTED = 40


@dataclass(frozen=True)
class Names:
    labels: list[str]
    types: list[str]
    properties: list[str]

    @classmethod
    def read(cls, database: Database) -> Self:
        return cls(**database.read(render("names"))[0].data())


def resolve(database: Database, job: Job, earlier: Job | None = None) -> Job:
    """The job with its keys and the times of its evidence filled in.

    A label or type vanishes with its last use. So a side name that the job's `earlier` settings had is known to be no
    typing mistake, and may be absent.
    """
    names = Names.read(database)
    if not job.allow_empty:
        _check_names(database, job, names, earlier)
    _check_hidden_values(database, job)
    indexes = read_indexes(database)
    tenant = job.within.property if job.within and not job.within.path else None
    keys = {job.label: job.key or default_key(indexes, job.label, tenant)}
    keys.setdefault(job.target_label, job.target_key or default_key(indexes, job.target_label, tenant))
    for label, key in keys.items():
        if not any(row["label"] == label and set(row["properties"]) - {tenant} == {key} for row in indexes):
            statement = render("create_index", label=label, key=key)
            log.warning("No index finds %s by %s, so each lookup scans them all. Add one: %s", label, key, statement)
    evidence = tuple(_with_time(database, spec, job) for spec in job.evidence)
    return job.model_copy(update={"key": keys[job.label], "target_key": keys[job.target_label], "evidence": evidence})


def read_indexes(database: Database) -> list[Row]:
    try:
        return database.read(render("indexes"))
    except DatabaseError as error:  # A role may be allowed to read the graph and not its schema.
        log.warning("Cannot list the indexes. %s", error)
        return []


def unique_properties(indexes: list[Row], label: str, tenant: str | None = None) -> set[str]:
    """Those that a constraint makes unique alone, or together with the tenant."""
    constraints = [set(row["properties"]) - {tenant} for row in indexes if row["label"] == label and row["unique"]]
    return {name for properties in constraints if len(properties) == 1 for name in properties}


def default_key(indexes: list[Row], label: str, tenant: str | None = None) -> str:
    """The label's unique property where it has one, else `id`."""
    unique = unique_properties(indexes, label, tenant)
    if len(unique) > 1 and "id" not in unique:
        raise DataError(f"{label} has several unique properties: {listing(unique)}. Choose one with --key.")
    return unique.pop() if len(unique) == 1 else "id"


def sample_properties(database: Database, label: str | None = None, type: str | None = None) -> dict[str, Row]:
    return {row["name"]: row for row in database.read(render("sample_properties", label=label, type=type))}


def no_such_property(database: Database, name: str, label: str | None = None, type: str | None = None) -> DataError:
    owner = f"{type} relationship" if type else f"{label} node"
    found = listing(sample_properties(database, label, type))
    return DataError(f"No {owner} has the property {name!r}. They have: {found}.")


def count_relationships(database: Database, types: list[str], labels: Iterable[str]) -> dict[str, list[int]]:
    """For each type: how many there are, how many leave a node with one of the labels, and how many reach one."""
    query = render("count_relationships", types=types, labels=sorted(set(labels)))
    return dict(zip(types, database.read(query)[0]["counts"], strict=True))


def listing(names: Iterable[object]) -> str:
    ordered = sorted(map(str, names))
    return ", ".join(ordered[:_LISTED]) + (", …" if len(ordered) > _LISTED else "") or "none"


def _check_names(database: Database, job: Job, names: Names, earlier: Job | None) -> None:
    labels, types, properties = _side_names(job)
    if earlier:
        labels, types, properties = (
            now - then for now, then in zip(_side_names(job), _side_names(earlier), strict=True)
        )
    main_labels = {job.label, job.target_label, job.through or job.label}
    for label in sorted((labels | main_labels) - set(names.labels)):
        raise DataError(f"No node has the label {label!r}. Labels in use: {listing(set(names.labels) - OWN_LABELS)}.")
    for type in sorted((types | {job.type}) - set(names.types)):
        found = listing(set(names.types) - OWN_TYPES)
        raise DataError(f"No relationship has the type {type!r}. Types in use: {found}.")
    for name in sorted(properties - set(names.properties)):
        raise no_such_property(database, name, label=job.target_label)


def _side_names(job: Job) -> tuple[set[str], set[str], set[str]]:
    labels = {*job.hide.labels, *(spec.label for spec in job.evidence), job.within.label if job.within else None}
    types = {type for spec in job.evidence for type in (spec.type, spec.via)} | {
        *(job.within.path if job.within else ())
    }
    properties = {*job.hide.where, *job.hide.having, *(spec.property for spec in job.evidence)}
    return set(filter(None, labels)), set(filter(None, types)), set(filter(None, properties))


def _with_time(database: Database, spec: Evidence, job: Job) -> Evidence:
    """Evidence that has one time is read with its dates, or a holdout would leak what came later."""
    if spec.time or not spec.type or not job.time:
        return spec
    sample = sample_properties(database, type=spec.via or spec.type)
    times = [name for name, row in sample.items() if looks_like_time(name, row["values"])]
    if spec.via == job.type or job.time in sample:
        times = [job.time]
    return spec.model_copy(update={"time": times[0]}) if len(times) == 1 else spec


def _check_hidden_values(database: Database, job: Job) -> None:
    """A value that differs from a stored one only in case or type would hide nobody, and is surely a slip."""
    sample = sample_properties(database, job.target_label) if job.hide.where else {}
    for name in job.hide.where.keys() & sample.keys():
        wanted = job.hide.where[name]
        for stored in sample[name]["values"]:
            if stored not in wanted and str(stored).lower() in [str(value).lower() for value in wanted]:
                raise DataError(f"hide.where has {name} = {list(wanted)}, which misses the stored value {stored!r}.")
