"""A file's lines, within the limits on their length and number."""

import gzip
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from linkcast.errors import DataError

MOST_LINE_LENGTH, MOST_LINES, MOST_BYTES = 100_000, 100_000_000, 4_000_000_000


def opened(path: Path, mode: str, encoding: str | None = None) -> Any:
    return (gzip.open if path.suffix.lower() == ".gz" else open)(path, mode, encoding=encoding)


def lines_of(file: IO[str]) -> Iterator[str]:
    size = 0
    for number, line in enumerate(iter(lambda: file.readline(MOST_LINE_LENGTH + 2), ""), 1):
        if len(line) > MOST_LINE_LENGTH and len(line.removesuffix("\n")) > MOST_LINE_LENGTH:
            raise DataError(f"line {number:,} is longer than the limit of {MOST_LINE_LENGTH:,} characters")
        if "\0" in line:
            raise DataError(f"line {number:,} has a NUL character, so it is not UTF-8 text. Save it as CSV in UTF-8")
        size += len(line)
        if number > MOST_LINES or size > MOST_BYTES:
            raise _too_large()
        yield line


def check_size(path: Path) -> None:
    """Counting is a hundred times faster than parsing, and holds nothing. A pipe is counted only as it is parsed."""
    if not path.is_file():
        return
    if path.stat().st_size > MOST_BYTES:
        raise _too_large()
    size = lines = 0
    with opened(path, "rb") as file:
        while block := file.read(1 << 20):
            size, lines = size + len(block), lines + (block.count(b"\n") or block.count(b"\r"))
            if lines > MOST_LINES or size > MOST_BYTES:
                raise _too_large()


def _too_large() -> DataError:
    return DataError(f"it is over the limit of {MOST_LINES:,} lines or {MOST_BYTES / 1e9:g} GB of text. Split it")
