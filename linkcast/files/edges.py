"""Read an edge list: the columns source and target as the text that was written, any others typed."""

import csv
import gzip
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd

from linkcast.errors import DataError
from linkcast.files.columns import ids, typed
from linkcast.files.layout import Layout, find_layout, is_comment, role_of, split
from linkcast.progress import log

MOST_LINE_LENGTH, MOST_ID_LENGTH, MOST_COLUMNS = 100_000, 1_000, 100
SAMPLE_LINES = 1_000


@dataclass(frozen=True)
class FileFormat:
    """What to say of a file where it cannot be told from the file."""

    source: str | None = None  # A column's name, or its position from 1.
    target: str | None = None
    columns: tuple[str, ...] = ()  # Names for all columns, in place of any header's.
    separator: str | None = None
    header: bool | None = None
    day_first: bool | None = None


def read_edges(path: Path, form: FileFormat, untyped: bool = False) -> pd.DataFrame:
    """The whole file is checked before anything is returned. With `untyped`, every column stays text."""
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
            lines = _lines(file)
            head = list(islice(lines, SAMPLE_LINES))
            named = [name for name in (form.source, form.target) if name and not name.isdigit()]
            layout = find_layout(head, form.separator, form.header, [] if form.columns else named)
            names = _names(layout, form)
            cells = _cells(islice(chain(head, lines), layout.first_line, None), layout, names)
        for at, line in enumerate(head[: layout.first_line - bool(layout.header)], 1):
            if line.strip(" \t\n,;") and not is_comment(line):
                log.info("Line %d of %s is taken for a title: %.60r", at, path.name, line.strip())
        table = {}
        for name, column in zip(names, cells, strict=True):
            if any(column) or not name.startswith("column"):
                as_text = untyped or name in ("source", "target")
                table[name] = pd.Series(ids(column) if as_text else typed(column, name, form.day_first), dtype=object)
        return pd.DataFrame(table)
    except UnicodeError as error:
        raise DataError(
            f"Cannot read {path}: it is not UTF-8 text. Save it as CSV in UTF-8, or name a gzip file .gz."
        ) from error
    except (DataError, OSError, EOFError, csv.Error, zlib.error) as error:
        raise DataError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error


def from_frame(table: pd.DataFrame) -> pd.DataFrame:
    """A caller's table in the form that `read_edges` gives."""
    if table.shape[1] < 2 or not table.columns.is_unique:
        raise DataError("The table needs columns of different names: source and target, or those first.")
    table = table.set_axis(_names(Layout("", table.shape[1], 0, list(map(str, table.columns))), FileFormat()), axis=1)
    columns = {}
    for name, values in table.items():
        if name in ("source", "target"):
            if values.isna().any():
                raise DataError(f"The row {values.index[values.isna()][0]!r} has no {name}.")
            whole = values.dtype.kind == "f" and (values == values.round()).all()
            values = (values.astype(np.int64) if whole else values).map(str)
        elif values.dtype.kind == "M":
            values = values.map(pd.Timestamp.isoformat, na_action="ignore")
        columns[name] = values.astype(object)
    return pd.DataFrame(columns).reset_index(drop=True)


def _lines(file: IO[str]) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: file.readline(MOST_LINE_LENGTH + 1), ""), 1):
        if len(line) > MOST_LINE_LENGTH:
            raise DataError(f"line {number:,} is longer than the limit of {MOST_LINE_LENGTH:,} characters")
        if "\0" in line:
            raise UnicodeError
        yield line


def _names(layout: Layout, form: FileFormat) -> list[str]:
    if layout.width > MOST_COLUMNS:
        raise DataError(f"it has {layout.width:,} columns, and the limit is {MOST_COLUMNS}")
    if form.columns and len(form.columns) != layout.width:
        raise DataError(f"it has {layout.width} columns, and --columns names {len(form.columns)}")
    written = [*(form.columns or layout.header or ()), *[""] * layout.width][: layout.width]
    # Time and TIME are the column time, while createdAt keeps its spelling.
    names = [
        (name.lower() if name.isupper() or name.istitle() else name) or f"column{at}"
        for at, name in enumerate(written, 1)
    ]

    ends: dict[str, int] = {}
    for role, choice in (("source", form.source), ("target", form.target)):
        if choice:
            matches = [at for at, name in enumerate(names) if choice.lower() in (name.lower(), str(at + 1))]
            if not matches:
                raise DataError(f"it has no column {choice!r}. It has: {', '.join(names)}")
            ends[role] = matches[0]
    found = {
        role: [at for at, name in enumerate(names) if name == role]
        or [at for at, name in enumerate(names) if role_of(name) == role]
        for role in ("source", "target")
    }
    for role, places in found.items():
        # `start` or `end` alone is more likely a time than a node.
        if places and (all(found.values()) or names[places[0]] == role) and places[0] not in ends.values():
            ends.setdefault(role, places[0])
    # A spreadsheet's row numbers, or an empty margin, stand under no name.
    spare = [
        at for at in range(layout.width) if at not in ends.values() and (written[at] or sum(map(bool, written)) < 2)
    ]
    for role in ("source", "target"):
        if role not in ends:
            ends[role] = spare.pop(0)
    if ends["source"] == ends["target"]:
        raise DataError("source and target are the same column")
    for role, at in ends.items():
        names[at] = role
    for name in names:
        if names.count(name) > 1:
            raise DataError(f"two columns would be named {name!r}. Name them all with --columns")
    return names


def _cells(lines: Iterator[str], layout: Layout, names: list[str]) -> list[list[str]]:
    width, source, target = layout.width, names.index("source"), names.index("target")
    flat: list[str] = []
    same: dict[str, str] = {}  # One copy of each text, since ids repeat.
    reader = split(("\n" if line[0] in "#% \t" and is_comment(line) else line for line in lines), layout.separator)
    for row in reader:
        row = [same.setdefault(cell, cell) for cell in map(str.strip, row)]
        if len(row) != width or not row[source] or not row[target] or row[0][:1] in ("#", "%") or row == layout.header:
            if not any(row) or row == layout.header:
                continue
            line = f"line {layout.first_line + reader.line_num:,}"
            if row[0][:1] in ("#", "%"):
                if len(row) != width:
                    continue
                raise DataError(f"{line} could be a comment or a row. Put a space after a comment's {row[0][0]}")
            if any(row[width:]):
                raise DataError(f"{line} has {len(row)} values, and the table has {width} columns")
            row = (row + [""] * width)[:width]
            if not row[source] or not row[target]:
                raise DataError(f"{line} has no {'target' if row[source] else 'source'}")
        if not (ends := row[source] + row[target]).strip("-"):  # A rule under the header, or a row of units.
            continue
        if len(ends) > MOST_ID_LENGTH or "\n" in ends:
            line = f"line {layout.first_line + reader.line_num:,}"
            raise DataError(f"the ids that end on {line} have an open quote, or over {MOST_ID_LENGTH:,} characters")
        flat += row
    if not flat:
        raise DataError("it has no rows")
    return [flat[at::width] for at in range(width)]
