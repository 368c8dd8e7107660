"""Tell from a file's first lines how it is laid out: its separator, where its rows start, and its header."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from linkcast.errors import DataError

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "pipe": "|", "space": " "}
SOURCE_NAMES = {"source", "src", "from", "start", "follower", "node1", "user1", "id1", "fromnode", "head", "sender"}
TARGET_NAMES = {"target", "dst", "dest", "destination", "to", "end", "followee", "followed", "following", "node2",
                "user2", "id2", "tonode", "tail", "friend", "receiver", "recipient"}  # fmt: skip
_COMMENT = re.compile(r"\s*(([#%]+|//)(\s|$)|```\w*\s*$)")
_NUMBER = re.compile(r"[-+]?\d[\d.,eE+-]*")


@dataclass(frozen=True)
class Layout:
    separator: str
    width: int
    first_line: int  # Of the rows, counting from 0.
    header: list[str] | None


def split(lines: Iterable[str], separator: str, strict: bool = False) -> Any:
    """Unless `strict`, an open quote takes in all that follows, and a misplaced one is dropped."""
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    elif strict:  # Spaces that align the columns are no text after a closing quote.
        padding = re.compile(rf'(?<!")" +(?={re.escape(separator)}|$)')
        lines = (padding.sub('"', line) if '" ' in line else line for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def is_comment(line: str) -> bool:
    """Also the fence around a table that was copied from Markdown."""
    return bool(_COMMENT.match(line))


def role_of(name: str) -> str | None:
    """`source` for Source, from_id, FromNodeId and the like; `target` likewise."""
    plain = re.sub(r"[^a-z0-9]", "", name.lower())
    for role, names in (("source", SOURCE_NAMES), ("target", TARGET_NAMES)):
        if {plain, plain.removesuffix("id"), plain.removesuffix("userid"), plain.removesuffix("user")} & names:
            return role
    return None


def find_layout(lines: list[str], separator: str | None, header: bool | None, named: list[str]) -> Layout:
    """`named` holds any column names that the user asked for, which mark the header."""
    content = {at: line for at, line in enumerate(lines) if line.strip(' \t\r\n,;|"') and not is_comment(line)}
    if not content:
        raise DataError("it has no rows")
    separator = SEPARATORS.get(separator, separator) if separator else _separator(list(content.values()))
    if len(separator) != 1:
        raise DataError(f"the separator is one character, or one of {', '.join(SEPARATORS)}")
    rows = {at: [cell.strip() for cell in next(split([line], separator))] for at, line in content.items()}
    rows = {at: cells for at, cells in rows.items() if any(cells)}
    filled = {at: max(place for place, cell in enumerate(cells, 1) if cell) for at, cells in rows.items()}
    usual = Counter(reversed(filled.values())).most_common(1)[0][0]
    if usual < 2:
        raise DataError("its rows have one column, and two are needed. Check --separator")

    for at, cells in list(rows.items())[:20] if header is not False else ():
        names = [cell.lstrip("#%") for cell in cells[: filled[at]]]
        wanted = named and {name.lower() for name in named} <= {name.lower() for name in names}
        named_roles = {"source", "target"} <= set(map(role_of, names)) and not _like_ids(cells, rows.values())
        if (wanted or named_roles) and (separator != " " or len(names) == usual):
            return Layout(separator, len(names), at + 1, names)

    # What stands above the table is a title, unless it looks like a row that has lost a cell.
    full = (at for at in rows if (filled[at] == usual if separator == " " else sum(map(bool, rows[at])) >= 2))
    top = min([next(full, len(lines)), *(at for at in rows if _NUMBER.fullmatch(rows[at][0]))])
    if top not in rows:
        raise DataError("no row has two values. Check --separator")
    if header is not False:
        top = _below_title(top, rows, content, usual, bool(header))
    first, *body = (cells for at, cells in rows.items() if at >= top)
    width = max(filled[at] for at in rows if at >= top) if separator != " " else usual
    if _is_header(first, body, top) if header is None else header:
        return Layout(separator, max(filled[top], usual), top + 1, first[: max(filled[top], usual)])
    if header is None and (commented := _commented_header(lines[:top], separator, usual)):
        return Layout(separator, usual, commented[0] + 1, commented[1])
    return Layout(separator, width if width == usual or len(first) >= width else usual, top, None)


def _below_title(top: int, rows: dict[int, list[str]], content: dict[int, str], usual: int, header: bool) -> int:
    """Step over a title that has the separator in it, such as `Friends, 2024`."""
    below = [at for at in rows if at > top]
    if len(below) < 2 or _NUMBER.fullmatch(rows[top][0]) or any(rows[top][0] in rows[at][:2] for at in below):
        return top
    second, *body = (rows[at] for at in below)
    values, prose = [cell for cell in rows[top] if cell], _is_prose(top, content)
    if not any(map(_NUMBER.fullmatch, second)) and all(_NUMBER.fullmatch(row[0]) for row in body):  # A header is next.
        return below[0] if prose or len(values) < usual else top
    could_be_header = header or (len(values) == usual and not any(map(_NUMBER.fullmatch, values)))
    return below[0] if prose and not could_be_header else top


def _is_prose(top: int, content: dict[int, str]) -> bool:
    """A space follows its comma, as in none of the comma-separated lines below."""
    below = [line for at, line in content.items() if at > top]
    return ", " in content[top] and '"' not in content[top] and all("," in line and ", " not in line for line in below)


def _commented_header(above: list[str], separator: str, width: int) -> tuple[int, list[str]] | None:
    """NumPy and SNAP write the header as the last comment."""
    at = max((at for at, line in enumerate(above) if line.strip()), default=None)
    if at is None or not is_comment(above[at]):
        return None
    names = [cell.strip() for cell in next(split([above[at].lstrip("#%/ \t")], separator), [])]
    return (at, names) if len(names) == width and {"source", "target"} <= set(map(role_of, names)) else None


def _separator(lines: list[str]) -> str:
    agreeing = {}
    for name, separator in SEPARATORS.items():
        widths = Counter(len(next(split([line], separator))) for line in lines)
        agreeing[name] = sum(count for width, count in widths.items() if width > 1)
    # Names and titles have spaces in them, so a space separates only where nothing else does.
    found = [name for name, count in agreeing.items() if name != "space" and count >= len(lines) / 2]
    if not found or (
        all(re.fullmatch(r"[^\s,]+\s+[^\s,]+(\s+\S+)+\s*", line) for line in lines) and found == ["comma"]
    ):
        return " "
    found = [name for name in found if agreeing[name] == max(agreeing[other] for other in found)]
    decimal_commas = all(not re.search(r"(?<!\d),|,(?!\d)", line) for line in lines)
    if len(found) > 1 and found[0] != "tab" and not (found == ["semicolon", "comma"] and decimal_commas):
        raise DataError(f"both {found[0]}s and {found[1]}s could separate its columns. Say which with --separator")
    return SEPARATORS[found[0]]


def _is_header(first: list[str], body: list[list[str]], line: int) -> bool:
    """A header differs in kind from what stands below it, and a row does not."""
    if not body or any(_NUMBER.fullmatch(cell) for cell in first):
        return False
    if set(first[:2]) & {cell for row in body for cell in row[:2]}:
        return False
    unclear = f"line {line + 1} ({', '.join(first)}) could be a header or a row. Say which with --header or --no-header"
    if _like_ids(first, body):
        raise DataError(unclear)
    shapes = [{_shape(row[at]) for row in body if at < len(row) and row[at]} for at in range(len(first))]
    patterned = [at for at, seen in enumerate(shapes) if seen and all("0" in shape or "@" in shape for shape in seen)]
    if any(not re.search("[0@]", _shape(first[at])) for at in patterned) or any(map(role_of, first)):
        return True
    if patterned and all(_shape(first[at]) in shapes[at] for at in patterned):
        return False
    if any(seen == {"0"} for seen in shapes):
        return True
    raise DataError(unclear)


def _like_ids(cells: list[str], rows: Iterable[list[str]]) -> bool:
    """Whether cells that could name the ends, such as user1,user2, stand in other rows too, digits aside."""
    names = {re.sub(r"\d+", "0", cell) for cell in cells if role_of(cell)}
    ids = {re.sub(r"\d+", "0", cell) for row in rows if row != cells for cell in row}
    return sum(bool(role_of(cell)) for cell in cells) > 1 and names <= ids


def _shape(cell: str) -> str:
    return re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", cell))
