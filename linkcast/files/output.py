"""Write results so that a failure leaves an older file whole, and a spreadsheet runs nothing."""

import re
import secrets
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from linkcast.errors import DataError

# Where the list separator is a semicolon, a spreadsheet starts a cell or a row within a value, quoted or not.
_INNER_FORMULA = re.compile(r'(?<=[;\t\r\n])(?=[ "]*[-=+@])')


def write_csv(table: pd.DataFrame, path: Path | None) -> None:
    """To a file, or without one to standard output."""
    table = table.assign(**{str(name): _defused(column) for name, column in table.items() if column.dtype.kind == "O"})
    if path is None:
        table.to_csv(sys.stdout, index=False)
    else:
        write_whole(path, lambda partial: table.to_csv(partial, index=False))


def write_whole(path: Path, write: Callable[[Path], object]) -> None:
    try:
        if path.exists() and not path.is_file():  # A pipe or a device, which must not be replaced.
            write(path)
            return
        path = path.resolve()
        partial = path.with_name(f".{secrets.token_hex(4)}.{path.name}")
        try:
            write(partial)
            if path.exists():
                partial.chmod(path.stat().st_mode)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise DataError(f"Cannot write {path}: {error.strerror or error}.") from error


def _defused(column: pd.Series) -> np.ndarray:
    """An apostrophe before text that a spreadsheet would take for a formula."""
    codes, distinct = pd.factorize(column)
    safe = [_as_text(value) if isinstance(value, str) else value for value in distinct]
    return np.array([*safe, None], object)[codes]


def _as_text(text: str) -> str:
    return "'" * _is_formula(text) + _INNER_FORMULA.sub("'", text)


def _is_formula(text: str) -> bool:
    return text.lstrip(" ").startswith(("=", "+", "-", "@", "\t", "\r", "\n")) and not (
        text[0] == "-" and text[1:].isdigit()
    )
