"""What reaches the terminal: results on standard output; log lines, bars and errors on standard error."""

import json
import logging
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated

import typer

from linkcast import progress
from linkcast.progress import Advance, log

if TYPE_CHECKING:
    import pandas as pd


def configure(
    log_json: Annotated[
        bool, typer.Option("--log-json", envvar="LINKCAST_LOG_JSON", help="Log one JSON object a line.")
    ] = False,
) -> None:
    handler = _CurrentStderr()
    if log_json:
        handler.setFormatter(_JsonFormatter())
    elif sys.stderr.isatty():
        progress.bar.set(_draw_bar)
    else:
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%dT%H:%M:%S%z"))
    log.handlers = [handler]
    log.setLevel(logging.INFO)
    # The driver logs each retry with a traceback; the error that ends them is reported once.
    logging.getLogger("neo4j").addHandler(logging.NullHandler())


def fail(message: str) -> None:
    log.error("%s", message)


class _CurrentStderr(logging.Handler):
    """Looks the stream up for every line, because a progress bar swaps it to keep lines above itself."""

    def emit(self, record: logging.LogRecord) -> None:
        print(self.format(record), file=sys.stderr, flush=True)


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        return json.dumps({"time": time, "level": record.levelname.lower(), "message": super().format(record)})


@contextmanager
def _draw_bar(name: str, total: int | None) -> Iterator[Advance]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bars:
        task = bars.add_task(name, total=total)
        yield lambda steps: bars.advance(task, steps)


def print_table(table: "pd.DataFrame", title: str | None = None, index: bool = False) -> None:
    """Users' text is shown, never obeyed: control characters cannot reach the terminal."""
    if title:
        print(f"\n{title}")
    shown = table.map(lambda cell: printable(cell) if isinstance(cell, str) else cell)
    print(shown.to_string(index=index, na_rep=""))


def printable(text: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in text)


@contextmanager
def stop_on_signal() -> Iterator[threading.Event]:
    """An event that SIGTERM or Ctrl-C sets. A second signal ends the process at once."""
    stop = threading.Event()

    def request_stop(number: int, _frame: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        threading.Thread(target=stop.set).start()  # Not here: the interrupted code may hold the event's lock.

    before = {number: signal.signal(number, request_stop) for number in (signal.SIGTERM, signal.SIGINT)}
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
