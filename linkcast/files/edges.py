"""Read an edge list: the columns source and target as the text that was written, any others typed."""

import csv
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from linkcast.errors import DataError
from linkcast.files.columns import typed
from linkcast.files.ids import ids
from linkcast.files.layout import Layout, find_layout, is_comment, role_of
from linkcast.files.lines import check_size, lines_of, opened
from linkcast.files.rows import columns_of
from linkcast.progress import log

MOST_COLUMNS = 100
SAMPLE_LINES, MOST_HEAD_LINES = 1_000, 100_000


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
        with opened(path, "rt", "utf-8-sig") as file:
            lines = lines_of(file)
            head = _head(lines)
            named = [name for name in (form.source, form.target) if name and not name.isdigit()]
            layout = find_layout(head, form.separator, form.header, [] if form.columns else named)
            names = _names(layout, form)
            check_size(path)
            columns = columns_of(islice(chain(head, lines), layout.first_line, None), layout, names)
        _log_guesses(head, layout, path)
        table: dict[str, Any] = ids([column for column in columns if column.name in ("source", "target")])
        for column in columns:
            if column.name in table or (column.name.startswith("column") and not any(column.cells)):
                continue
            if not untyped:
                table[column.name] = typed(column, form.day_first, layout.separator)
            else:  # A tenant is matched like a key.
                table |= ids([column]) if column.name == "tenant" else {column.name: column.cells}
        return pd.DataFrame({name: pd.Series(table[name], dtype=object) for name in names if name in table})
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


def _head(lines: Iterator[str]) -> list[str]:
    """Enough lines to tell the layout from, however long the comments above the table."""
    head, wanted = [], SAMPLE_LINES
    for line in islice(lines, MOST_HEAD_LINES):
        head.append(line)
        wanted -= not (line.isspace() or is_comment(line))
        if not wanted:
            break
    else:
        if wanted == SAMPLE_LINES and len(head) == MOST_HEAD_LINES:
            raise DataError(f"it has no rows in its first {MOST_HEAD_LINES:,} lines")
    return head


def _log_guesses(head: list[str], layout: Layout, path: Path) -> None:
    """No line is left out in silence that might have been a row."""
    for at, line in enumerate(head[: layout.first_line], 1):
        is_header = layout.header and at == layout.first_line
        if is_header and {"source", "target"} <= set(map(role_of, layout.header or ())):
            continue
        if line.strip(" \t\n,;") and not is_comment(line):
            taken = "the header" if is_header else "a title"
            log.info("Line %d of %s is taken for %s: %.60r", at, path.name, taken, line.strip())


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
