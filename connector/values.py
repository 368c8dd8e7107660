"""Times, weights and keys as users store them, turned into numbers."""

import re
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

from linkcast.errors import DataError

_TIME_WORD = re.compile(r"(date)?time(stamp)?|date|since|creat(ed|ion).*|year|when|at|ts")
_PLAIN_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,18}")
YEARS = (1000, 3000)
_SECONDS_END = 1e11  # As seconds the year 5138; as milliseconds 1973.


def to_numbers(values: list[Any], name: str, dates: bool) -> ndarray:
    """Numbers as they are, NaN for '', and with `dates` ISO text as epoch seconds."""
    if set(map(type, values)) <= {int, float}:
        return np.array(values, float)
    try:
        codes, distinct = pd.factorize(np.fromiter(values, object, len(values)))
    except TypeError:
        raise DataError(f"The property {name!r} holds lists, not numbers.") from None
    found = pd.Series(distinct, dtype=object)
    numbers = pd.to_numeric(found, errors="coerce").astype(float)
    text = found[numbers.isna() & (found != "")].astype(str)
    if dates and len(text):
        without_zone_name = text.str.replace(r"\[.*\]$", "", regex=True)
        parsed = pd.to_datetime(without_zone_name, format="ISO8601", utc=True, errors="coerce")
        numbers[text.index] = (parsed - pd.Timestamp(0, unit="s", tz="UTC")).dt.total_seconds()
    if len(bad := text[numbers[text.index].isna()]):
        wanted = "a number, a Neo4j date or datetime, or ISO 8601 text" if dates else "a number"
        raise DataError(f"The property {name!r} holds {bad.iloc[0]!r}, which is not {wanted}.")
    return np.r_[numbers.to_numpy(), np.nan][codes]


def to_seconds(numbers: ndarray) -> ndarray:
    """Epoch seconds from years and from finer epoch units, told apart by size; -inf where missing.

    Other numbers, such as a counter, keep their order.
    """
    times = np.where(np.isfinite(numbers), numbers, np.nan)
    for _finer_unit in ("milliseconds", "microseconds", "nanoseconds"):
        times = np.where(np.abs(times) > _SECONDS_END, times / 1000, times)
    is_year = (times >= YEARS[0]) & (times <= YEARS[1]) & (times == np.floor(times))
    is_counter = (times > 0) & (times < 1e6) & ~is_year
    if is_year.any() and not is_counter.any():
        times[is_year] = (times[is_year] - 1970).astype("datetime64[Y]").astype("datetime64[s]").astype(float)
    return np.where(np.isnan(times), -np.inf, times)


def looks_like_time(name: str, values: list[Any]) -> bool:
    if all(hasattr(value, "year") for value in values):
        return True
    try:
        to_numbers(values, name, dates=True)
    except DataError:
        return False
    return any(map(_TIME_WORD.fullmatch, words(name))) and not any(isinstance(value, bool) for value in values)


def words(name: str) -> list[str]:
    """Those of deleted_at, deletedAt or DELETED_AT, in lower case."""
    return re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower())


def as_integer(text: str) -> int | None:
    """The number that is written exactly so and fits Neo4j, if there is one: not for 007, +1 or 1e5."""
    return int(text) if _PLAIN_INTEGER.fullmatch(text) and -(2**63) <= int(text) < 2**63 else None
