"""How good the suggestions are on a graph, measured without writing to it."""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING

from linkcast.config import Job
from linkcast.connector.database import Database
from linkcast.connector.snapshot import Snapshot
from linkcast.errors import ConfigError

if TYPE_CHECKING:
    from linkcast.trainer.evaluation.tables import Evaluation

# Each is a module here with a function `evaluate`.
PROTOCOLS = ("ranking", "paper", "proximity", "labelling", "forecast")


def protocol_named(name: str) -> Callable[[Snapshot, Job, Database], "Evaluation"]:
    if name not in PROTOCOLS:
        raise ConfigError(f"There is no protocol {name!r}. Choose from: {', '.join(PROTOCOLS)}.")
    return import_module(f"{__name__}.{name}").evaluate
