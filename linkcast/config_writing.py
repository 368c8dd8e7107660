"""Config files that linkcast writes for the user."""

import json
import re
from typing import Any

from linkcast.config import Job
from linkcast.connector.survey import Survey

_ABSENT = {
    "time": ("created_at", "No time was found on the links. With one, suggestions are much better."),
    "where": ({"status": "accepted"}, "No status was found on the links, so all count."),
    "within": ("tenant_id", "No tenant was found, so anyone may be suggested to anyone."),
    "hide": ({"labels": ["Banned"], "where": {"private": True}}, "Nobody was found who should stay hidden."),
}


def starter_config(survey: Survey) -> str:
    lines = [
        "# Written by `linkcast init`. Check each setting, then try `linkcast evaluate` and `linkcast run --dry-run`."
    ]
    for name in ("label", "key", "type", "undirected", "through", "target_label", "target_key", *_ABSENT):
        found = name in survey.settings
        if not found and name not in _ABSENT:
            continue
        value, why = (survey.settings[name], survey.why[name]) if found else _ABSENT[name]
        lines += ["", _comment(why), f"{'' if found else '# '}{name} = {toml(value)}"]
    lines += ["", "top = 10"]
    if survey.barring:
        counts = ", ".join(f"{type} ({count:,})" for type, count in survey.barring.items())
        lines += ["", _comment(f"Pairs joined by these are never suggested to each other: {counts}.")]
        lines += ["# To lift that for a type, name it as evidence or here.", "# ignore = []"]
    if survey.evidence:
        lines += [
            "",
            "# Further evidence to try. To predict one of these instead: `linkcast init --type TYPE`.",
        ]
    for evidence in survey.evidence:
        lines += ["", "# [[evidence]]", *(f"# {name} = {toml(value)}" for name, value in evidence.items())]
    return "\n".join([*lines, "", "[schedule]", 'cron = "0 3 * * *"', ""])


def config_of(job: Job) -> str:
    """The settings that differ from the defaults."""
    settings = job.model_dump(mode="json", exclude_defaults=True)
    model = settings.pop("model", {})
    lines = [f"{name} = {toml(value)}" for name, value in settings.items()]
    return "\n".join([*lines, "", "[model]", *(f"{name} = {toml(value)}" for name, value in model.items()), ""])


def toml(value: Any) -> str:
    """A value in TOML, whose text, numbers and truth values are spelled as JSON's are."""
    if isinstance(value, dict):
        pairs = (
            f"{key if re.fullmatch(r'[A-Za-z0-9_-]+', key) else toml(key)} = {toml(item)}"
            for key, item in value.items()
        )
        return f"{{ {', '.join(pairs)} }}" if value else "{}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(toml, value))}]"
    return json.dumps(value, ensure_ascii=False)


def _comment(text: str) -> str:
    return "# " + "".join(character if character.isprintable() else " " for character in text)
