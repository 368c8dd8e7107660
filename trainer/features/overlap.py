"""Common neighbours, Jaccard, cosine, Adamic-Adar, resource allocation and the directed patterns, from Neo4j."""

from linkcast.config import Job
from linkcast.connector.overlap import Overlap
from linkcast.trainer.contacts import in_crowd
from linkcast.trainer.features.family import Context, Family
from linkcast.trainer.pairs import Columns, Pairs


class CypherOverlap(Family):
    @staticmethod
    def lacks(job: Job) -> str | None:
        return "links within one label" if job.bipartite else None

    def __init__(self, context: Context) -> None:
        graph = context.graph
        skipped, steps, links = graph.snapshot.skipped, graph.snapshot.links, graph.links
        if steps.to_things:
            skipped = skipped.plus(steps[in_crowd(steps)])
        self._overlap = Overlap(
            context.database, graph.job, graph.nodes, skipped, links.degree, links.ties.neighbours_of
        )

    def columns(self, pairs: Pairs) -> Columns:
        return self._overlap.columns(pairs.source, pairs.target)
