"""Look at a database that linkcast has not seen, and propose a job for it."""

import re
from dataclasses import dataclass, field
from typing import Any

from linkcast.config import OWN_TYPES
from linkcast.connector.database import Database, Row
from linkcast.connector.schema import (
    OWN_LABELS,
    Names,
    count_relationships,
    listing,
    read_indexes,
    sample_properties,
    unique_properties,
)
from linkcast.connector.values import looks_like_time, words
from linkcast.cypher import render
from linkcast.errors import DataError

_LINK = re.compile(r"friend|follow|know|connect|contact", re.I)
_PEOPLE = re.compile(r"user|person|people|member|author|account|profile|customer|employee|actor|player", re.I)
_TOGETHER = re.compile(r"wrote|writes|(co)?author(s|ed)?|acted|invented|contributed|worked|directed|produced")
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
    barring: dict[str, int] = field(default_factory=dict)  # Other types between the two ends, with counts.
    evidence: list[dict[str, str]] = field(default_factory=list)  # What might help, for the user to decide.

    def propose(self, name: str, value: Any, why: str) -> None:
        self.settings[name], self.why[name] = value, why


def survey(database: Database, label: str | None = None, type: str | None = None) -> Survey:
    names, indexes = Names.read(database), read_indexes(database)
    types = [name for name in names.types if name not in OWN_TYPES]
    totals = {name: counts[0] for name, counts in count_relationships(database, types, ()).items()}
    ends = {name: database.read(render("schema_survey", type=name)) for name in types}
    type, link = _choose_link(ends, totals, label, type)
    towards_people = _PEOPLE.search(link["target"]) and not _PEOPLE.search(link["source"])
    label, found = label or link["target" if towards_people else "source"], Survey()
    other = link["target"] if link["source"] == label else link["source"]
    found.propose("label", label, f"Labels in use: {listing(set(names.labels) - OWN_LABELS)}.")
    found.propose("type", type, f"{totals[type]:,} relationships; {link['repeated']:.0%} of a sample repeat a pair.")
    properties = sample_properties(database, type=type)
    _read_link_properties(found, properties)
    if other == label:
        _read_direction(found, type, link["returned"])
    elif link["target"] == label or any(map(_TOGETHER.fullmatch, words(type))):
        found.propose(
            "through", other, f"People are linked by sharing one. To suggest {other} nodes, use target_label."
        )
        if "time" not in found.settings:
            _read_time(found, sample_properties(database, other))
    else:
        found.propose("target_label", other, "What is suggested. To suggest people who share one, use through.")
    target_label = found.settings.get("target_label", label)
    people, targets = (sample_properties(database, end) for end in (label, target_label))
    _read_tenant(found, people, targets)
    _read_hidden(found, targets, names)
    found.propose("key", *_key(people, indexes, label, found.settings.get("within")))
    if target_label != label:
        found.propose("target_key", *_key(targets, indexes, target_label, found.settings.get("within")))

    for name in sorted(set(types) - {type}):
        others, beyond = _other_ends(ends[name], label), _other_ends(ends[name], found.settings.get("through"))
        if target_label in others:
            found.barring[name] = totals[name]
        if _BAR.search(name) and {label, target_label} & set(others):
            continue
        joins_both = others and others[0] in _other_ends(ends[name], target_label)
        if label in others:
            found.evidence.append({"type": name})
        elif joins_both and _TENANT.search(others[0]) and "within" not in found.settings:
            key = _key(sample_properties(database, others[0]), indexes, others[0])[0]
            tenants = {"path": [name], "label": others[0], "property": key}
            found.propose("within", tenants, "These look like tenants, so nothing will cross them.")
        elif others:
            found.evidence.append({"type": name, "label": others[0]})
        elif beyond:
            found.evidence.append({"via": type, "type": name, "label": beyond[0]})
    return found


def _choose_link(
    ends: dict[str, list[Row]], totals: dict[str, int], label: str | None, type: str | None
) -> tuple[str, Row]:
    """Links between people come first; then those from people to things."""
    links = [
        (name, row)
        for name, rows in ends.items()
        for row in rows
        if label in (None, row["source"], row["target"]) and type in (None, name)
    ]
    if not links:
        known = listing(f"{row['source']}-{name}->{row['target']}" for name, rows in ends.items() for row in rows)
        raise DataError(f"No relationship has that label and type. The database has: {known}.")

    def promise(link: tuple[str, Row]) -> tuple[int, ...]:
        name, row = link
        of_people = any(_PEOPLE.search(row[end]) for end in ("source", "target"))
        kinds = not _BAR.search(name), of_people, row["source"] == row["target"], bool(_LINK.search(name))
        return *kinds, totals[name], row["sampled"]

    return max(links, key=promise)


def _other_ends(rows: list[Row], label: str | None) -> list[str]:
    touching = [row for row in rows if label in (row["source"], row["target"])]
    return [row["target"] if row["source"] == label else row["source"] for row in touching]


def _read_direction(found: Survey, type: str, returned: float) -> None:
    stored_once = returned < 0.02 and not re.search("follow", type, re.I) and bool(_LINK.search(type))
    guess = "so it looks like a mutual link that is stored once" if stored_once else "and a mutual link would have all"
    found.propose("undirected", stored_once or returned > 0.98, f"{returned:.0%} of a sample are returned, {guess}.")


def _read_time(found: Survey, properties: dict[str, Row]) -> None:
    if times := [name for name, row in properties.items() if looks_like_time(name, row["values"])]:
        best = max(times, key=lambda name: properties[name]["share"])
        share = properties[best]["share"]
        found.propose("time", best, f"{share:.0%} of a sample have it. Times found: {', '.join(times)}.")


def _read_link_properties(found: Survey, properties: dict[str, Row]) -> None:
    _read_time(found, properties)
    for name, row in properties.items():
        accepted = "pending" not in name.lower()  # Where the property is a truth value.
        good = [
            value for value in row["values"] if (_GOOD.search(value) if isinstance(value, str) else value is accepted)
        ]
        if _STATUS.search(name) and row["variety"] <= 10 and good and row["share"] > 0.5:
            found.propose(
                "where",
                {name: good},
                f"Values found: {row['values']}. Other links are no evidence, and bar their pairs.",
            )


def _read_tenant(found: Survey, people: dict[str, Row], targets: dict[str, Row]) -> None:
    for name in filter(_TENANT.search, sorted(people.keys() & targets.keys())):
        why = f"{people[name]['variety']:,} values in a sample look like tenants, so nothing will cross them."
        found.propose("within", name, why)


def _read_hidden(found: Survey, properties: dict[str, Row], names: Names) -> None:
    where: dict[str, list[Any]] = {}
    for name, row in properties.items():
        if all(isinstance(value, bool) for value in row["values"]) and (_HIDING.search(name) or _SHOWING.search(name)):
            where[name] = [bool(_HIDING.search(name))]
        elif _STATUS.search(name) and (bad := [v for v in row["values"] if isinstance(v, str) and _HIDING.search(v)]):
            where[name] = bad
    labels = [name for name in names.labels if _HIDING.search(name)]
    dated = [name for name, row in properties.items() if row["share"] < 1 and looks_like_time(name, row["values"])]
    having = [name for name in dated if _HIDING.search(name)]
    if hide := {name: some for name, some in (("labels", labels), ("where", where), ("having", having)) if some}:
        found.propose("hide", hide, "These are never suggested or named.")


def _key(properties: dict[str, Row], indexes: list[Row], label: str, tenant: str | None = None) -> tuple[str, str]:
    if unique := unique_properties(indexes, label, tenant):
        return "id" if "id" in unique else min(unique), f"Unique by constraint: {listing(unique)}."
    best = max(properties, key=lambda n: (n == "id", properties[n]["variety"], n.lower().endswith("id")), default="id")
    return best, "No constraint makes a property unique; this one looks the most like a key."
