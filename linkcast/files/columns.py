"""Give a column of text the type that all its values share: numbers, truth values, dates or text."""

import re
from typing import Any

import numpy as np
import pandas as pd

from linkcast.errors import DataError
from linkcast.files.rows import Column
from linkcast.progress import log

_MISSING = {"na", "n/a", "#n/a", "nan", "null", "none", "-", "\\n", "inf", "-inf", "#div/0!", "#value!", "#ref!"}
_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]{0,17})")
_FLOAT = re.compile(r"[-+]?((0|[1-9][0-9]{0,14})(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,2}|[eE]-[0-9]{3})?")
_DECIMAL_COMMA = re.compile(r"([-+]?\d+|-?[1-9]\d{0,2}([. \u00a0\u202f]\d{3})+)(,\d+)?")
_GROUPED = re.compile(r"([-+]?\d+|-?[1-9]\d{0,2}([,' \u00a0\u202f]\d{3})+)(\.\d+)?")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([T ].*)?")
# 1.2.10 is a version, while 01.02.10 is a date.
_DAY_AND_MONTH = re.compile(r"(?!(?:\d\.\d\d?|\d\d\.\d)\.\d\d\b)(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)\b.*")
_SPELLED_DATE = re.compile(
    r"\d{4}[-/.]\d\d?[-/.]\d\d?\b.*|(?=.*\b\d{2,4}\b.*\d|.*\d.*\b\d{2,4}\b).*\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec).*",
    re.I,
)
_NUMBER_LIKE = re.compile(r"[-+]?[\d.,' \u00a0\u202f]+([eE][-+]?\d+)?")
_ADDRESS = re.compile(r"([12]\d\d\.){3}[12]\d\d")  # 192.168.100.200 has no thousands.
_POINT_OR_GROUP = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
_ACCOUNTING = re.compile(r"\((\d[^()]*)\)|(\d.*)-")
_ASCII = str.maketrans("０１２３４５６７８９．，＋－\u2212", "0123456789.,+--")  # noqa: RUF001
_TIME_NAME = re.compile(r"(date_?)?time(stamp)?|date|since|when|ts|created(_?at)?", re.I)
_SERIALS = (20_000, 60_000)  # A spreadsheet's count of days, from 1954 to 2064.
_LONGEST = 64  # No number or date is longer, and the patterns are slow on long text.


def typed(column: Column, day_first: bool | None, separator: str) -> np.ndarray:
    """The values as Python objects, None where a cell is empty. Dates become ISO 8601 text."""
    codes, distinct = pd.factorize(np.array(column.cells, object))
    present = [text for text in distinct if text and text.lower() not in _MISSING]
    values: list[Any] | None = None
    if max(map(len, present), default=0) <= _LONGEST:
        values = _numbers(present, column) or _numbers(list(map(_respelled, present)), column, present)
        if values:
            _warn_of_doubts(present, values, column, separator)
        values = values or _truths(present) or _dates(present, column, day_first)
    if not values and (column.name == "weight" or _TIME_NAME.fullmatch(column.name)):
        _refuse_strays(present, column)
    meaning = dict(zip(present, values, strict=True)) if values else {text: text for text in distinct if text}
    return np.fromiter(map(meaning.get, distinct), object, len(distinct))[codes]


def _respelled(text: str) -> str:
    """With ASCII digits, and a negative number's sign in front."""
    text = text.translate(_ASCII)
    return f"-{found[1] or found[2]}" if (found := _ACCOUNTING.fullmatch(text)) else text


def _warn_of_doubts(texts: list[str], numbers: list[Any], column: Column, separator: str) -> None:
    """Where the plain reading is often right, a refusal would leave no way to load the file."""
    if _TIME_NAME.fullmatch(column.name) and _SERIALS[0] <= min(numbers) and max(numbers) <= _SERIALS[1]:
        advice = "It is kept as a number. If it is a spreadsheet's date, format the column as dates"
        log.warning("In the edge list, %s. %s.", column.place_of(texts[0]), advice)
    pointed = [text for text, number in zip(texts, numbers, strict=True) if "." in text and isinstance(number, float)]
    if separator == ";" and pointed and all(map(_POINT_OR_GROUP.fullmatch, pointed)) and "," not in "".join(texts):
        log.warning("In the edge list, %s. Its point is read as a decimal point.", column.place_of(pointed[0]))


def _refuse_strays(texts: list[str], column: Column) -> None:
    """One bad cell would leave all times or weights as text, which only a later run would find out."""
    numbers = {text for text in texts if len(text) <= _LONGEST and _NUMBER_LIKE.fullmatch(_respelled(text))}
    dates = {text for text in texts if column.name != "weight" and _is_date(text)}
    strays = [text for text in texts if text not in numbers and text not in dates]
    if strays and len(strays) <= len(texts) / 2:
        raise DataError(f"{column.place_of(strays[0])}, which is not a {'date' if dates else 'number'}")
    for text in texts if dates else ():
        if text in numbers and _FLOAT.fullmatch(text) and _SERIALS[0] <= float(text) <= _SERIALS[1]:
            raise DataError(f"{column.place_of(text)}, among dates. Format the spreadsheet's whole column as dates")


def _is_date(text: str) -> bool:
    return len(text) <= _LONGEST and bool(_DAY_AND_MONTH.fullmatch(text) or _SPELLED_DATE.fullmatch(text))


def _numbers(texts: list[str], column: Column, written: list[str] | None = None) -> list[Any] | None:
    if all(map(_INTEGER.fullmatch, texts)):
        return [int(text) for text in texts]
    if all(map(_FLOAT.fullmatch, texts)):
        return [float(text) for text in texts]
    if all(re.fullmatch(r"[-+]?[1-9][0-9]{0,18}|0", text) and abs(int(text)) < 2**63 for text in texts):
        return [int(text) for text in texts]
    if not any(re.search(r"[,' \u00a0\u202f]|\.\d{3}\.", text) for text in texts):
        return None
    if all(_ADDRESS.fullmatch(text) for text in texts):
        return None
    readings = {
        tuple(re.sub(noise, "", text).replace(",", ".") for text in texts)
        for spelling, noise in ((_DECIMAL_COMMA, r"[. \u00a0\u202f]"), (_GROUPED, r"[,' \u00a0\u202f]"))
        if all(map(spelling.fullmatch, texts))
    }
    if len(readings) > 1:
        example = next(text for text in written or texts if re.search("[,.]", _respelled(text)))
        raise DataError(f"{column.place_of(example)}, whose mark could be for decimals or thousands. Write it without")
    return _numbers(list(readings.pop()), column) if readings else None


def _truths(texts: list[str]) -> list[bool] | None:
    return [text.lower() == "true" for text in texts] if {t.lower() for t in texts} <= {"true", "false"} else None


def _dates(texts: list[str], column: Column, day_first: bool | None) -> list[str] | None:
    if not all(map(_is_date, texts)):
        return None
    parts = [(int(found[1]), int(found[3]), found) for found in map(_DAY_AND_MONTH.fullmatch, texts) if found]
    orders = {first > 12 for first, second, _ in parts if max(first, second) > 12}
    orders |= {True for *_, found in parts if found[2] == "."} if not orders and day_first is None else set()
    if len(orders | ({day_first} if day_first is not None else set())) > 1:
        raise DataError(f"the dates in the column {column.name} do not all have the day, or all the month, first")
    unclear = [found[0] for first, second, found in parts if first != second]
    if unclear and not orders and day_first is None:
        advice = "Pass --day-first or --month-first"
        raise DataError(f"{column.place_of(unclear[0])}, which could start with the day or the month. {advice}")
    form = "ISO8601" if all(map(_ISO_DATE.fullmatch, texts)) else "mixed"
    # With the month put first, one order serves all: pandas would apply `dayfirst` to 2024-03-05 too.
    swapped = {
        found[0]: f"{found[3]}{found[2]}{found[1]}{found[0][found.end(3) :]}"
        for *_, found in parts
        if day_first or True in orders
    }
    times = pd.to_datetime([swapped.get(text, text) for text in texts], format=form, utc=True, errors="coerce")
    if times.hasnans:
        # Only plain days are surely wrong: a time may have a zone's name that pandas does not know.
        wrong = [text for text, failed in zip(texts, times.isna(), strict=True) if failed and ":" not in text]
        if wrong and _TIME_NAME.fullmatch(column.name):
            raise DataError(f"{column.place_of(wrong[0])}, which is not a date")
        return None
    unit: Any = "D" if (times == times.normalize()).all() else "s" if (times == times.floor("s")).all() else "us"
    zoned = unit != "D" and any(re.search(r":\d\d(\.\d+)? ?(Z|UTC|[-+]\d\d(:?\d\d)?)$", text) for text in texts)
    return np.datetime_as_string(times.tz_localize(None).to_numpy(), unit, "UTC" if zoned else "naive").tolist()
