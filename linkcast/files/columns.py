"""Give a column of text the type that all its values share: numbers, truth values, dates or text."""

import re
from typing import Any

import numpy as np
import pandas as pd

from linkcast.errors import DataError

_MISSING = {"na", "n/a", "#n/a", "nan", "null", "none", "-", "\\n", "inf", "-inf", "#div/0!", "#value!", "#ref!"}
_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]{0,17})")
_WHOLE_FLOAT = re.compile(r"-?(0|[1-9][0-9]{0,14})\.0")
_FLOAT = re.compile(r"[-+]?((0|[1-9][0-9]{0,14})(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,2})?")
_DECIMAL_COMMA = re.compile(r"[-+]?(\d+|\d{1,3}([. \u00a0\u202f]\d{3})+)(,\d+)?")
_GROUPED = re.compile(r"[-+]?(\d+|[1-9]\d{0,2}([,' \u00a0\u202f]\d{3})+)(\.\d+)?")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([T ].*)?")
_DAY_AND_MONTH = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)\b.*")
_SPELLED_DATE = re.compile(
    r"\d{4}[-/.]\d\d?[-/.]\d\d?\b.*|(?=.*\b\d{2,4}\b.*\d|.*\d.*\b\d{2,4}\b).*\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec).*",
    re.I,
)


def typed(cells: list[str], name: str, day_first: bool | None) -> np.ndarray:
    """The values as Python objects, None where a cell is empty. Dates become ISO 8601 text."""
    codes, distinct = pd.factorize(np.array(cells, object))
    present = [text for text in distinct if text and text.lower() not in _MISSING]
    values = _numbers(present, name) or _truths(present) or _dates(present, name, day_first)
    meaning = dict(zip(present, values, strict=True)) if values else {text: text for text in distinct if text}
    return np.fromiter(map(meaning.get, distinct), object, len(distinct))[codes]


def ids(cells: list[str]) -> list[str]:
    """As written, unless a program that held whole numbers as floats has given every one a .0."""
    return [cell[:-2] for cell in cells] if all(map(_WHOLE_FLOAT.fullmatch, cells)) else cells


def _numbers(texts: list[str], name: str) -> list[Any] | None:
    if all(map(_INTEGER.fullmatch, texts)):
        return [int(text) for text in texts]
    if all(map(_FLOAT.fullmatch, texts)):
        return [float(text) for text in texts]
    if all(re.fullmatch(r"[-+]?[1-9][0-9]{0,18}|0", text) and abs(int(text)) < 2**63 for text in texts):
        return [int(text) for text in texts]
    if not any(re.search(r"[,' \u00a0\u202f]", text) for text in texts):
        return None
    readings = {
        tuple(re.sub(noise, "", text).replace(",", ".") for text in texts)
        for spelling, noise in ((_DECIMAL_COMMA, r"[. \u00a0\u202f]"), (_GROUPED, r"[,' \u00a0\u202f]"))
        if all(map(spelling.fullmatch, texts))
    }
    if len(readings) > 1:
        example = next(text for text in texts if "," in text)
        raise DataError(f"in the column {name}, {example} could have a decimal or a thousands comma. Write it without")
    return _numbers(list(readings.pop()), name) if readings else None


def _truths(texts: list[str]) -> list[bool] | None:
    return [text.lower() == "true" for text in texts] if {t.lower() for t in texts} <= {"true", "false"} else None


def _dates(texts: list[str], name: str, day_first: bool | None) -> list[str] | None:
    if not all(_DAY_AND_MONTH.fullmatch(text) or _SPELLED_DATE.fullmatch(text) for text in texts):
        return None
    parts = [(int(found[1]), int(found[3]), found) for found in map(_DAY_AND_MONTH.fullmatch, texts) if found]
    orders = {first > 12 for first, second, _ in parts if max(first, second) > 12}
    orders |= {True for *_, found in parts if found[2] == "."} if not orders else set()
    if len(orders | ({day_first} if day_first is not None else set())) > 1:
        raise DataError(f"the dates in the column {name} do not all have the day, or all the month, first")
    unclear = [found[0] for first, second, found in parts if first != second]
    if unclear and not orders and day_first is None:
        advice = "Pass --day-first or --month-first"
        raise DataError(f"in the column {name}, {unclear[0]} could start with the day or the month. {advice}")
    form = "ISO8601" if all(map(_ISO_DATE.fullmatch, texts)) else "mixed"
    times = pd.to_datetime(
        texts, format=form, dayfirst=bool(parts) and bool(day_first or True in orders), utc=True, errors="coerce"
    )
    if times.hasnans:
        return None
    unit: Any = "D" if (times == times.normalize()).all() else "s" if (times == times.floor("s")).all() else "us"
    zoned = unit != "D" and any(re.search(r":\d\d(\.\d+)? ?(Z|UTC|[-+]\d\d(:?\d\d)?)$", text) for text in texts)
    return np.datetime_as_string(times.tz_localize(None).to_numpy(), unit, "UTC" if zoned else "naive").tolist()
