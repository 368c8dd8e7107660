"""People you may know, for Neo4j."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from linkcast.errors import ConfigError, DatabaseError, DataError, LeaseError, LinkcastError

if TYPE_CHECKING:
    from linkcast.api import Linkcast
    from linkcast.connector.records import RunReport
    from linkcast.files.edges import FileFormat
    from linkcast.scheduler.status import Status
    from linkcast.trainer.evaluation.tables import Evaluation

__all__ = [
    "ConfigError",
    "DataError",
    "DatabaseError",
    "Evaluation",
    "FileFormat",
    "LeaseError",
    "Linkcast",
    "LinkcastError",
    "RunReport",
    "Status",
]

# Imported on first use, which keeps the layers free of cycles and `linkcast --help` quick.
_HOMES = {
    "Evaluation": "trainer.evaluation.tables",
    "FileFormat": "files.edges",
    "Linkcast": "api",
    "RunReport": "connector.records",
    "Status": "scheduler.status",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'linkcast' has no attribute {name!r}")
    return getattr(import_module(f"linkcast.{_HOMES[name]}"), name)
