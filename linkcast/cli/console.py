"""What reaches the terminal: results on standard output; log lines, bars and errors on standard error."""

import json
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Annotated

import typer

from linkcast import progress
from linkcast.progress import Advance, log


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
