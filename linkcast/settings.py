"""Where settings come from: flags, over LINKCAST_* variables, over linkcast.toml, over the job's stored record."""

import json
import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import timedelta
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Self, TypeVar

from dotenv import dotenv_values
from pydantic import BaseModel, ValidationError

from linkcast.config import Evidence, Hide, Job, Learning, Schedule, Within, parse_duration
from linkcast.errors import ConfigError

Table = dict[str, Any]
Section = TypeVar("Section", bound=BaseModel)

_SECTIONS: dict[str, type[BaseModel]] = {"evidence": Evidence, "hide": Hide, "model": Learning, "within": Within}
_OTHER_VARIABLES = {"dask", "home", "log_json", "maven_url"}
_OF_KUBERNETES = re.compile(r"(^|_)(port|service)(_|$)")  # Set in every pod, for a service named linkcast.


@dataclass(frozen=True)
class Settings:
    shared: Table = field(default_factory=dict)  # The file's top level, which every job inherits.
    named: dict[str, Table] = field(default_factory=dict)  # Its [jobs.NAME] tables.
    overrides: Table = field(default_factory=dict)
    timing: Table = field(default_factory=dict)
    job: str | None = None  # The one that the environment chooses.

    @classmethod
    def load(cls, path: Path | None) -> Self:
        """From a file, by default linkcast.toml where there is one, and from the environment."""
        variables, default = _variables(), Path("linkcast.toml")
        chosen, job = variables.pop("config", None), variables.pop("job", None)
        path = path or (Path(chosen) if chosen else None)
        shared = _read_toml(path or default) if path or default.exists() else {}
        named, timing = shared.pop("jobs", {}), shared.pop("schedule", {})
        if not isinstance(named, dict) or not all(isinstance(table, dict) for table in (timing, *named.values())):
            raise ConfigError("In the config, `schedule` is a table, and each job is a table [jobs.NAME].")
        for table in (shared, *named.values()):
            for key in table.keys() - Job.model_fields.keys():
                raise ConfigError(_unknown(key, Job))
        timed = {key: variables.pop(key) for key in list(variables) if key in Schedule.model_fields}
        settings = cls(shared, named, variables, _with_timing(timing, timed), job)
        settings.schedule()
        return settings

    def plus(self, overrides: Table) -> "Settings":
        given = {key: value for key, value in overrides.items() if value is not None}
        for key in given.keys() - Job.model_fields.keys():
            raise ConfigError(_unknown(key, Job))
        return replace(self, overrides=_merged(self.overrides, given))

    def schedule(self, **overrides: Any) -> Schedule:
        given = {key: value for key, value in overrides.items() if value is not None}
        return _validated(Schedule, _with_timing(self.timing, given))

    def jobs(self, name: str | None) -> list[Job]:
        """The jobs that the settings define, or the named one. None, where they leave the schema to the database."""
        names_its_own = {"label", "type"} <= self.overrides.keys()
        if name in self.named or (self.named and not name and not names_its_own):
            names = [name] if name else list(self.named)
            tables = [_merged(self.shared, self.named[each], self.overrides, {"name": each}) for each in names]
            return [_validated(Job, table) for table in tables]
        if self.named and not names_its_own:
            return []
        table = _merged(self.shared, self.overrides)
        if not {"label", "type"} & table.keys():
            return []
        return [_validated(Job, table | ({"name": name} if name else {}))]

    def over(self, stored: Job) -> Job:
        return _validated(Job, _merged(stored.model_dump(), self.shared, self.overrides, {"name": stored.name}))


def duration(name: str, text: str | timedelta) -> timedelta:
    try:
        return parse_duration(text)
    except ValueError as error:
        raise ConfigError(f"The {name} is wrong: {error}.") from None


def _read_toml(path: Path) -> Table:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise ConfigError(f"Cannot read {path}: {error.strerror}.") from error
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        raise ConfigError(f"{path} is not TOML in UTF-8: {error}") from error


def _variables() -> Table:
    try:
        everything = {**dotenv_values(".env", encoding="utf-8-sig"), **os.environ}
    except (OSError, UnicodeError) as error:
        raise ConfigError("Cannot read .env as UTF-8 text.") from error
    known, found = [*Job.model_fields, *Schedule.model_fields, "config", "job"], {}
    for variable, text in everything.items():
        key = variable.removeprefix("LINKCAST_").lower()
        if not variable.startswith("LINKCAST_") or not text or key in _OTHER_VARIABLES:
            continue
        if key in known and not text.startswith("tcp://"):
            try:
                found[key] = json.loads(text) if text[0] in "[{" else text
            except ValueError as error:
                raise ConfigError(f"{variable} is not valid JSON: {error}") from error
        elif not _OF_KUBERNETES.search(key):
            close = get_close_matches(key, known, 1)
            advice = f" Did you mean LINKCAST_{close[0].upper()}? A table is given as JSON." if close else ""
            raise ConfigError(f"{variable} is not a setting.{advice}")
    return found


def _with_timing(timing: Table, overrides: Table) -> Table:
    """A cron line or an interval that overrides replaces both."""
    replaced = {"cron", "every"} if {"cron", "every"} & overrides.keys() else set()
    return {key: value for key, value in timing.items() if key not in replaced} | overrides


def _merged(*tables: Mapping[str, Any]) -> Table:
    """Later tables win, key by key, inside [model] too."""
    merged: Table = {}
    for table in tables:
        for key, value in table.items():
            both_tables = key == "model" and isinstance(value, dict) and isinstance(merged.get(key), dict)
            merged[key] = merged[key] | value if both_tables else value
    return merged


def _validated(section: type[Section], table: Table) -> Section:
    try:
        return section.model_validate(table)
    except ValidationError as errors:
        found = errors.errors()
        error = next(
            (e for e in found if e["type"] == "extra_forbidden" or e["loc"][:1] in (("label",), ("type",))), found[0]
        )
        path = [str(part) for part in error["loc"] if not isinstance(part, int)]
        if error["type"] == "extra_forbidden":
            raise ConfigError(
                _unknown(".".join(path), _SECTIONS.get(path[0], section) if path[1:] else section)
            ) from None
        if error["type"] == "missing":
            raise ConfigError(f"The setting {path[0]} is missing. Pass --{path[0]}, or run `linkcast init`.") from None
        cause = error["msg"].removeprefix("Value error, ")
        subject = (
            f"The setting {'.'.join(path[:2])} = {error['input']!r} is wrong" if path else "The settings are wrong"
        )
        raise ConfigError(f"{subject}: {cause[0].lower()}{cause[1:]}.") from None


def _unknown(path: str, section: type[BaseModel]) -> str:
    known = list(section.model_fields)
    close = get_close_matches(path.rpartition(".")[2].lower(), known, 1)
    return f"There is no setting {path!r}. " + (
        f"Did you mean {close[0]!r}?" if close else f"There are: {', '.join(known)}."
    )
