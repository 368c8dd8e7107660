"""Split an edge list's lines into columns of text, and refuse a bad row by its line."""

import csv
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from linkcast.errors import DataError
from linkcast.files.layout import Layout, is_comment, split

MOST_ID_LENGTH = 1_000


@dataclass(frozen=True)
class Column:
    name: str
    cells: list[str]
    lines: Sequence[int]

    def place_of(self, text: str) -> str:
        """Where a value first stands, to begin a message with."""
        return f"line {self.lines[self.cells.index(text)]:,} has {text[:60]!r} in the column {self.name}"


def columns_of(lines: Iterator[str], layout: Layout, names: list[str]) -> list[Column]:
    width, source, target = layout.width, names.index("source"), names.index("target")
    flat: list[str] = []
    numbers = array("I")
    same: dict[str, str] = {}  # One copy of each text, since ids repeat.
    for number, row in _rows(lines, layout):
        row = [same.setdefault(cell, cell) for cell in map(str.strip, row)]
        if len(row) != width or not row[source] or not row[target] or row == layout.header:
            if not any(row) or row == layout.header:
                continue
            if any(row[width:]):
                raise DataError(f"line {number:,} has {len(row)} values, and the table has {width} columns")
            row = (row + [""] * width)[:width]
            if not row[source] or not row[target]:
                raise DataError(f"line {number:,} has no {'target' if row[source] else 'source'}")
        if not (ends := row[source] + row[target]).strip("-"):  # A rule under the header, or a row of units.
            continue
        if len(ends) > MOST_ID_LENGTH:
            raise DataError(f"the ids on line {number:,} are longer than the limit of {MOST_ID_LENGTH:,} characters")
        if "\n" in ends:
            raise DataError(f"line {number:,} has an open quote, or a line break in an id")
        flat += row
        numbers.append(number)
    if not flat:
        raise DataError("it has no rows")
    return [Column(name, flat[at::width], numbers) for at, name in enumerate(names)]


def _rows(lines: Iterator[str], layout: Layout) -> Iterator[tuple[int, list[str]]]:
    """Each row with the line that it starts on."""
    start = 0  # Between rows. Within one, a line belongs to a quoted value, whatever it looks like.

    def uncommented() -> Iterator[str]:
        nonlocal start
        for number, line in enumerate(lines, layout.first_line + 1):
            if not start:
                if line[0] in "#%/` \t\ufeff":
                    line = line.removeprefix("\ufeff")  # Files joined end to end each bring their mark.
                    if _is_skipped(line, number, layout):
                        continue
                start = number
            yield line

    try:
        for row in split(uncommented(), layout.separator, strict=True):
            yield start, row
            start = 0
    except csv.Error as error:
        advice = "Put the whole value in quotes, and double those within it"
        raise DataError(f"line {start:,} has an open quote, or text after a closing one. {advice}") from error


def _is_skipped(line: str, number: int, layout: Layout) -> bool:
    if is_comment(line):
        return True
    if (mark := line.lstrip(" ")[:1]) not in ("#", "%"):
        return False
    if len(next(split([line], layout.separator))) == layout.width:
        advice = f"Put a space after a comment's {mark}, or quotes around a value"
        raise DataError(f"line {number:,} could be a comment or a row. {advice}")
    return True
