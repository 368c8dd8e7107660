"""What a feature family is."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from numpy import ndarray

from linkcast.config import Job
from linkcast.connector.database import Database
from linkcast.trainer.graph import Graph
from linkcast.trainer.pairs import Columns, Pairs


@dataclass(frozen=True)
class Context:
    graph: Graph
    database: Database
    learned: dict[str, ndarray]  # What the family's `learn` returned. It is stored with the model.
    summary: dict[str, ndarray]  # What its `summarise` returned for the whole graph. It is stored with the run.


class Family(ABC):
    """Made once for a graph, then asked for the columns of one shard after another, from several threads."""

    early: ClassVar[bool] = False  # Cheap enough for every candidate, and so of use to the shortlist.
    local: ClassVar[bool] = True  # Whether one person's neighbourhood and the summary are enough to compute it.
    ranks: ClassVar[bool] = False  # Whether it has a column of its own name, never negative, that can rank alone.
    most_holdouts: ClassVar[int] = 8  # Training keeps the family of each holdout in memory at once.

    @abstractmethod
    def __init__(self, context: Context) -> None: ...

    @staticmethod
    def lacks(job: Job) -> str | None:
        """What the job would need for the family to apply, if anything."""
        return None

    @staticmethod
    def learn(graph: Graph) -> dict[str, ndarray]:
        return {}

    @staticmethod
    def summarise(graph: Graph) -> dict[str, ndarray]:
        return {}

    @abstractmethod
    def columns(self, pairs: Pairs) -> Columns: ...


class ByNode(Family):
    """Values of single nodes, given for both ends of a pair."""

    early = True
    values: Columns

    def columns(self, pairs: Pairs) -> Columns:
        return both_ends(self.values, pairs)


def both_ends(by_node: Columns, pairs: Pairs) -> Columns:
    sources = {f"source_{name}": pairs.each(values[pairs.people]) for name, values in by_node.items()}
    return sources | {f"target_{name}": values.take(pairs.target) for name, values in by_node.items()}
