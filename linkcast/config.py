"""The settings of a job. Unknown keys are refused."""

import re
from datetime import timedelta
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, Field, StringConstraints, field_serializer, model_validator

MAX_TOP = 100
DEFAULT_MEMBERS = ("logistic", "tree", "svm", "network_1", "network_2", "boosting")
OWN_TYPES = {"SUGGESTED", "SUGGESTION_SHOWN", "SUGGESTION_DISMISSED", "LINK_REMOVED"}
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}


def parse_duration(text: Any) -> Any:
    """`90s`, `15m`, `1h30m`, `7d` or `2w` as a timedelta."""
    if isinstance(text, timedelta):
        return text
    compact = str(text).replace(" ", "").lower()
    if not re.fullmatch(r"(\d{1,5}(\.\d+)?[smhdw]){1,5}", compact):
        raise ValueError(f"{text!r} is not a duration such as 90s, 15m, 12h or 7d")
    return timedelta(seconds=sum(float(n) * _SECONDS[unit] for n, unit in re.findall(r"([\d.]+)(\D)", compact)))


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


Name = Annotated[str, StringConstraints(min_length=1, max_length=200)]
Names = Annotated[tuple[Name, ...], BeforeValidator(_listed)]
Duration = Annotated[timedelta, BeforeValidator(parse_duration)]
Filter = dict[Name, Annotated[tuple[bool | int | float | str, ...], BeforeValidator(_listed), Field(min_length=1)]]


class Section(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    pass


class Evidence(Section, frozen=True):
    """A relationship type or a node property that hints at links without being one."""

    type: Name | None = None
    label: Name | None = None  # Of the things that people point to; None between people.
    via: Name | None = None  # A type to follow first, as WROTE leads to the papers that are TAGGED.
    property: Name | None = None
    time: Name | None = None
    weight: Name | None = None
    where: Filter = {}
    public: bool = False  # Whether a suggestion's reason may point to it.

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if (self.type is None) == (self.property is None):
            raise ValueError("evidence needs either a type or a property")
        if self.property and (self.label or self.via or self.time or self.weight or self.where):
            raise ValueError("evidence by property takes no label, via, time, weight or where")
        if self.via and not self.label:
            raise ValueError("evidence with via needs the label of the things that it leads to")
        return self

    def describe(self) -> str:
        return "_".join(part for part in (self.via, self.type, self.label, self.property) if part)


class Hide(Section, frozen=True):
    """People who are never suggested or named: those with any of the labels, values or properties."""

    labels: Names = ()
    where: Filter = {}
    having: Names = ()

    @property
    def anyone(self) -> bool:
        return bool(self.labels or self.where or self.having)


class Within(Section, frozen=True):
    """A person's tenant: a property of theirs, or the one node at the end of a path of relationship types."""

    property: Name = "id"  # With a path, the tenant node's property that names it.
    path: Names = ()
    label: Name | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: Any) -> Any:
        return {"property": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _path_has_an_end(self) -> Self:
        if bool(self.path) != bool(self.label):
            raise ValueError("a tenant's path and label go together")
        return self


class Learning(Section, frozen=True):
    """The [model] table: which parts the model is made of."""

    members: Annotated[tuple[Any, ...], BeforeValidator(_listed), Field(min_length=1)] = DEFAULT_MEMBERS
    features: Names = ()
    selector: Literal["none", "rank_sum", "correlation", "pca"] = "none"
    strategy: Literal["holdout", "positive_unlabelled"] = "holdout"
    ranker: Name | None = None
    memory_mb: int = Field(default=1024, ge=16)
    seed: int = Field(default=0, ge=0, lt=2**31)

    @field_serializer("members", when_used="json")
    def _members_by_name(self, members: tuple[Any, ...]) -> list[str]:
        return [member if isinstance(member, str) else repr(member) for member in members]


class Schedule(Section, frozen=True):
    """The [schedule] table: when jobs run, and how they are watched."""

    cron: Name | None = None
    every: Annotated[Duration, Field(ge=timedelta(seconds=1), le=timedelta(days=366))] | None = None
    timezone: Name | None = None
    metrics_port: int | None = Field(None, ge=1, le=65_535)
    metrics_host: Name = "127.0.0.1"
    max_age: Duration | None = None


class Job(Section, frozen=True):
    """Which links to predict, from what, and for whom."""

    name: Name
    label: Name
    type: Name
    key: Name | None = None
    target_label: Name
    target_key: Name | None = None
    through: Name | None = None
    undirected: bool = False
    time: Name | None = None
    weight: Name | None = None
    where: Filter = {}
    repeat: bool = False
    evidence: tuple[Evidence, ...] = Field((), max_length=20)

    hide: Hide = Hide()
    ignore: Names = ()
    within: Within | None = None

    top: int = Field(10, ge=1, le=MAX_TOP)
    vote: Literal["soft", "hard"] = "soft"
    min_score: float = Field(0, ge=0, le=1)
    min_votes: int = Field(0, ge=0)
    max_exposure: int | None = Field(None, ge=1)
    max_suggestions: int | None = Field(None, ge=0)
    allow_empty: bool = False

    model: Learning = Learning()
    retrain_after: Duration = timedelta(days=7)
    lease: Annotated[Duration, Field(ge=timedelta(seconds=2), le=timedelta(hours=1))] = timedelta(seconds=60)

    @model_validator(mode="before")
    @classmethod
    def _fill_in(cls, given: Any) -> Any:
        if not isinstance(given, dict) or not given.get("label") or not given.get("type"):
            return given
        target = given.get("target_label") or given["label"]
        parts = [given["label"], given["type"], given.get("through"), target if target != given["label"] else None]
        name = given.get("name") or "-".join(str(part) for part in parts if part)
        return {**given, "name": name, "target_label": target} | ({"undirected": True} if given.get("through") else {})

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.bipartite and (self.undirected or self.through):
            raise ValueError("links to another label are directed: drop undirected and through")
        if self.repeat and not self.time:
            raise ValueError("repeat needs time, to tell a later contact from the first")
        if self.repeat and self.through and self.where:
            raise ValueError("repeat, through and where cannot all be set")
        if self.min_votes > len(self.model.members):
            raise ValueError(f"min_votes is above the number of members, {len(self.model.members)}")
        if {self.type, *self.ignore, *(e.type for e in self.evidence), *(e.via for e in self.evidence)} & OWN_TYPES:
            raise ValueError(f"{', '.join(sorted(OWN_TYPES))} are linkcast's own types, and cannot be named here")
        if any(evidence.via and evidence.type == self.type for evidence in self.evidence):
            raise ValueError("evidence cannot reach the links themselves by via; name the via type as evidence")
        names = [evidence.describe() for evidence in self.evidence]
        if len(set(names)) < len(names):
            raise ValueError("the same evidence is named twice")
        return self

    @field_serializer("retrain_after", "lease", when_used="json")
    def _in_seconds(self, duration: timedelta) -> str:
        return f"{duration.days}d{duration.seconds}s"

    @property
    def bipartite(self) -> bool:
        return self.target_label != self.label

    @property
    def harmless_types(self) -> list[str]:
        """The relationship types that do not keep two people from being suggested to each other."""
        named = {*self.ignore, *(e.type for e in self.evidence if e.type and e not in self.barring_evidence)}
        return ["SUGGESTED", "SUGGESTION_SHOWN", *sorted(named - {self.type})]

    @property
    def barring_evidence(self) -> list[Evidence]:
        """Filtered evidence between the job's own nodes. What fails the filter, such as a pending request, bars."""
        own = (None, self.label, self.target_label)
        return [e for e in self.evidence if e.where and e.label in own and not e.via and e.type != self.type]

    def learning_settings(self) -> dict[str, Any]:
        """The settings that a stored model must share with this job to be used for it."""
        serving = {"min_score", "min_votes", "max_exposure", "max_suggestions", "allow_empty", "retrain_after", "vote"}
        return self.model_dump(mode="json", exclude=serving | {"name", "lease"}, exclude_defaults=True)
