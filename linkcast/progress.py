"""Stages of work: each is timed and logged, and drawn as a bar if the command line has asked for that."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

from linkcast.errors import StoppedError

log = logging.getLogger("linkcast")

Advance = Callable[[int], None]
Bar = Callable[[str, int | None], AbstractContextManager[Advance]]


def _no_bar(_name: str, _total: int | None) -> AbstractContextManager[Advance]:
    return nullcontext(lambda _steps: None)


bar: ContextVar[Bar] = ContextVar("bar", default=_no_bar)
_stop: ContextVar[threading.Event | None] = ContextVar("stop", default=None)


@contextmanager
def stopping(stop: threading.Event) -> Iterator[None]:
    """Once the event is set, the work inside ends at its next checkpoint."""
    token = _stop.set(stop)
    try:
        yield
    finally:
        _stop.reset(token)


def checkpoint() -> None:
    if (stop := _stop.get()) and stop.is_set():
        raise StoppedError("Stopped between two batches. Every person has a whole list, old or new.")


@contextmanager
def stage(name: str, total: int | None = None, seconds: dict[str, float] | None = None) -> Iterator[Advance]:
    """Yield a function to call with the steps done, which is a checkpoint too.

    The time taken is stored in `seconds` under the name.
    """
    start = time.perf_counter()
    checkpoint()
    with bar.get()(name, total) as draw:

        def advance(steps: int) -> None:
            draw(steps)
            checkpoint()

        yield advance
    elapsed = round(time.perf_counter() - start, 2)
    if seconds is not None:
        seconds[name] = elapsed
    log.info("%s: %s%.1f s", name, "" if total is None else f"{total:,} in ", elapsed)
