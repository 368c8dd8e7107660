"""Numba, set up once for every graph loop."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])


def compiled(function: Function, **options: Any) -> Function:
    """Compile on first use and keep the result on disk. The loop releases the GIL, so shards run side by side."""
    jit = numba.njit(cache=True, nogil=True, error_model="numpy", **options)
    try:
        return cast(Function, jit(function))
    except RuntimeError:  # Neither the package nor the home folder is writable, as in a locked-down container.
        numba.config.CACHE_DIR = _private_folder()  # type: ignore[attr-defined]
        return cast(Function, jit(function))


def compiled_in_any_order(function: Function) -> Function:
    """Lets the compiler regroup a sum, and so add many terms at once."""
    return compiled(function, fastmath={"reassoc"})


def _private_folder() -> str:
    """A cache holds code, so a folder that another user made or can write to will not do."""
    folder = Path(tempfile.gettempdir(), f"linkcast-numba-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    status = folder.lstat()
    return str(folder) if status.st_uid == os.getuid() and not status.st_mode & 0o077 else tempfile.mkdtemp()
