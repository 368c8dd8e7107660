"""Look at a database that linkcast has not seen, and propose a job for it."""

import re
from dataclasses import dataclass, field
from typing import Any

from linkcast.config import OWN_TYPES
from linkcast.connector.database import Database, Row
from linkcast.connector.schema import OWN_LABELS, Names, count_relationships, read_indexes, sample_properties
from linkcast.connector.values import looks_like_time
from linkcast.cypher import render
from linkcast.errors import DataError

_LINK = re.compile(r"friend|follow|know|connect|contact", re.I)
_BAR = re.compile(r"block|mute|ban|report|request|pending|dismiss|ignore|unfollow|unfriend|former|hid|reject", re.I)
_STATUS = re.compile(r"status|state|accepted|confirmed|approved|pending|active", re.I)
_GOOD = re.compile(r"accept|confirm|approv|^active|^friend|^ok$|^verified", re.I)
_TENANT = re.compile(r"tenant|^org|workspace|company|realm", re.I)
_HIDING = re.compile(
    r"private|hidden|banned|blocked|deleted|disabled|suspended|inactive|deactivated|opt(ed)?_?out", re.I
)
_SHOWING = re.compile(r"^(is_?)?(active|enabled|visible|public|discoverable)$", re.I)


@dataclass
class Survey:
    settings: dict[str, Any] = field(default_factory=dict)  # What to use, as far as the database tells.
    why: dict[str, str] = field(default_factory=dict)  # By setting.
    barring: dict[str, int] = field(default_factory=dict)  # Other types between people, with counts.
    evidence: list[dict[str, str]] = field(default_factory=list)  # What might help, for the user to decide.

    def propose(self, name: str, value: Any, why: str) -> None:
        self.settings[name], self.why[name] = value, why


def survey(database: Database, label: str | None = None, type: str | None = None) -> Survey:
    names = Names.read(database)
    types = [name for name in names.types if name not in OWN_TYPES]
    totals = {name: counts[0] for name, counts in count_relationships(database, types, ()).items()}
    ends = {name: database.read(render("schema_survey", type=name)) for name in types}
    links = [
        (name, row)
        for name in types
        for row in ends[name]
        if row["source"] == row["target"] and label in (None, row["source"]) and type in (None, name)
    ]
    if not links:
        raise DataError(
            "No relationship type joins two nodes of one label. Write linkcast.toml by hand: see docs/configuration.md."
        )
    type, link = max(
        links, key=lambda f: (not _BAR.search(f[0]), bool(_LINK.search(f[0])), totals[f[0]], f[1]["sampled"])
    )
    label, found = link["source"], Survey()
    found.propose("label", label, f"Labels in use: {', '.join(sorted(set(names.labels) - OWN_LABELS))}.")
    found.propose("type", type, f"{totals[type]:,} relationships; {link['repeated']:.0%} of a sample repeat a pair.")
    mutual = link["returned"] > 0.98 or (
        link["returned"] < 0.02 and not re.search("follow", type, re.I) and bool(_LINK.search(type))
    )
    found.propose(
        "undirected", mutual, f"{link['returned']:.0%} of a sample are returned. Set true if a link is mutual."
    )
    _read_link_properties(found, sample_properties(database, type=type))
    _read_people(found, sample_properties(database, label), read_indexes(database), names)

    for name in sorted(set(types) - {type}):
        others = [
            row["target"] if row["source"] == label else row["source"]
            for row in ends[name]
            if label in (row["source"], row["target"])
        ]
        if any(row["source"] == row["target"] == label for row in ends[name]):
            found.barring[name] = totals[name]
            if not _BAR.search(name):
                found.evidence.append({"type": name})
        elif others and _TENANT.search(others[0]) and "within" not in found.settings:
            key = _key(sample_properties(database, others[0]), read_indexes(database), others[0])[0]
            found.propose(
                "within",
                {"path": [name], "label": others[0], "property": key},
                "These look like tenants, so nothing will cross them.",
            )
        elif others:
            found.evidence.append({"type": name, "label": others[0]})
    return found


def _read_link_properties(found: Survey, properties: dict[str, Row]) -> None:
    times = [name for name, row in properties.items() if looks_like_time(name, row["values"])]
    if times:
        best = max(times, key=lambda name: properties[name]["share"])
        found.propose(
            "time", best, f"{properties[best]['share']:.0%} of a sample have it. Times found: {', '.join(times)}."
        )
    for name, row in properties.items():
        good = [
            v
            for v in row["values"]
            if (_GOOD.search(v) if isinstance(v, str) else v is ("pending" not in name.lower()))
        ]
        if _STATUS.search(name) and row["variety"] <= 10 and good and row["share"] > 0.5:
            found.propose(
                "where",
                {name: good},
                f"Values found: {row['values']}. Other links are no evidence, and bar their pairs.",
            )


def _read_people(found: Survey, properties: dict[str, Row], indexes: list[Row], names: Names) -> None:
    for name in properties:
        if _TENANT.search(name):
            found.propose(
                "within",
                name,
                f"{properties[name]['variety']:,} values in a sample look like tenants, so nothing will cross them.",
            )
    found.propose("key", *_key(properties, indexes, found.settings["label"], found.settings.get("within")))
    where: dict[str, list[Any]] = {}
    for name, row in properties.items():
        if all(isinstance(value, bool) for value in row["values"]) and (_HIDING.search(name) or _SHOWING.search(name)):
            where[name] = [bool(_HIDING.search(name))]
        elif _STATUS.search(name) and (bad := [v for v in row["values"] if isinstance(v, str) and _HIDING.search(v)]):
            where[name] = bad
    labels = [name for name in names.labels if _HIDING.search(name)]
    if where or labels:
        found.propose("hide", {"labels": labels, "where": where}, "These people are never suggested or named.")


def _key(properties: dict[str, Row], indexes: list[Row], label: str, tenant: str | None = None) -> tuple[str, str]:
    unique = [
        name
        for row in indexes
        if row["label"] == label and row["unique"]
        for name in row["properties"]
        if name != tenant
    ]
    if unique:
        return "id" if "id" in unique else min(unique), f"Unique by constraint: {', '.join(unique)}."
    best = max(properties, key=lambda n: (n == "id", properties[n]["variety"], n.lower().endswith("id")), default="id")
    return best, "No constraint makes a property unique; this one looks the most like a key."
