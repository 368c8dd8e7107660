"""Keep ids as they were written, and point out those that look damaged."""

import re

from linkcast.files.rows import Column
from linkcast.progress import log

_WHOLE_FLOAT = re.compile(r"-?(0|[1-9][0-9]{0,18})\.0")
_PLAIN = re.compile(r"-?[0-9]+")
_ROUNDED = re.compile(r"[0-9](\.[0-9]+)?[eE]\+[0-9]+")
_GROUPED = re.compile(r"[0-9]{1,3}([,.' \u00a0\u202f][0-9]{3})+")


def ids(columns: list[Column]) -> dict[str, list[str]]:
    """As written, unless a program that held whole numbers as floats has given a whole column a .0."""
    distinct = {column.name: dict.fromkeys(column.cells) for column in columns}
    floats = {name for name, texts in distinct.items() if all(map(_WHOLE_FLOAT.fullmatch, texts))}
    by_column = [dict.fromkeys(distinct[column.name], column) for column in columns if column.name not in floats]
    kept = {text: column for texts in by_column for text, column in texts.items()}
    # Columns that share no id may be of different labels, as users and their games are.
    for texts in by_column if len(kept) == sum(map(len, by_column)) else [kept]:
        _warn_of_damage(texts)
    table = {column.name: column.cells for column in columns}
    for name in floats:
        if kept.keys().isdisjoint(distinct[name]):  # One spelling must not name two nodes.
            log.info("Every value in the column %s ends in .0, which is dropped.", name)
            table[name] = [cell[:-2] for cell in table[name]]
    return table


def _warn_of_damage(texts: dict[str, Column]) -> None:
    """Any text may be an id, so none is refused. But 1,042 is not the node 1042, and Total is hardly a person."""
    others = [text for text in texts if not _PLAIN.fullmatch(text)]
    formatted = len(others) < len(texts) and all(map(_GROUPED.fullmatch, others))
    if text := next(filter(_ROUNDED.fullmatch, others), None):
        cause = "which a spreadsheet may have rounded"
    elif others and (formatted or len(others) < len(texts) / 2):
        text, cause = others[0], "where other ids are plain numbers"
    else:
        return
    log.warning("In the edge list, %s, %s. It is kept as written.", texts[text].place_of(text), cause)
