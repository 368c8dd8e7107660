"""The feature steps that training, evaluation, serving and live scoring all share."""

from numpy import ndarray

from linkcast.connector.database import Database
from linkcast.trainer.candidates import Proposer
from linkcast.trainer.features import families_of
from linkcast.trainer.features.family import Context, Family
from linkcast.trainer.graph import Graph
from linkcast.trainer.pairs import Pairs

ByFamily = dict[str, dict[str, ndarray]]


class Pipeline:
    """Part of a graph takes the `summaries` of the whole."""

    def __init__(self, graph: Graph, database: Database, learned: ByFamily, summaries: ByFamily | None = None) -> None:
        self.graph, self.proposer = graph, Proposer(graph)
        families = families_of(graph.job)
        self.summaries = summaries or {name: family.summarise(graph) for name, family in families.items()}
        self._early: list[Family] = []
        self._late: list[Family] = []
        for name, family in families.items():
            context = Context(graph, database, learned.get(name, {}), self.summaries.get(name, {}))
            early = family.early or name == graph.job.model.ranker  # A ranker chooses among all candidates.
            (self._early if early else self._late).append(family(context))

    def propose(self, people: ndarray, asked: Pairs | None = None) -> Pairs:
        """Candidates with their cheap features."""
        return _extend(self.proposer.propose(people, asked), self._early)

    def complete(self, shortlist: Pairs) -> Pairs:
        """Add the costly features, Neo4j's among them."""
        return _extend(shortlist, self._late)


def _extend(pairs: Pairs, families: list[Family]) -> Pairs:
    return pairs.plus({name: values for family in families for name, values in family.columns(pairs).items()})
