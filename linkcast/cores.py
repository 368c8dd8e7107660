"""Work on as many threads as the machine, or the container, has cores."""

import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from functools import cache
from typing import TypeVar

from threadpoolctl import threadpool_limits

from linkcast.progress import checkpoint

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_THREADS = 4  # Each may hold a query open, and a production server has other clients.


@cache
def threads() -> int:
    from joblib import cpu_count  # Unlike os.cpu_count, it heeds a container's CPU limit.

    return min(cpu_count(), MOST_THREADS)


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Results in the order of the items, with only a few computed ahead, which bounds memory."""
    items = list(items)
    if len(items) <= 1:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(threads()) as pool:
        pending: deque[Future[Result]] = deque()
        try:
            for item in items:
                checkpoint()
                pending.append(pool.submit(work, item))
                if len(pending) > threads() + 1:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)


@contextmanager
def meanwhile(work: Callable[[], object]) -> Iterator[None]:
    """Do `work` on another thread during the block, and wait for it at the end."""
    with ThreadPoolExecutor(1) as pool:
        done = pool.submit(copy_context().run, work)
        yield
        done.result()


@contextmanager
def quiet_numerics() -> Iterator[None]:
    """One thread for each linear algebra call: results then repeat exactly, and shards do not compete for cores.

    Solvers that stop early on a tiny graph are no news to the user, since validation judges what they gave.
    """
    import scipy.linalg  # noqa: F401 - Only libraries that are loaded can be limited.

    with threadpool_limits(1), warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="sklearn")
        yield
