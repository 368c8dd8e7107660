"""Propose candidates from several sources, with the features that the walks give on the way."""

import numpy as np
from numpy import ndarray

from linkcast.trainer.adjacency import shared_weight
from linkcast.trainer.features.evidence_walks import direct_ties, evidence_walkers
from linkcast.trainer.features.family import both_ends
from linkcast.trainer.features.link_walks import link_walker
from linkcast.trainer.graph import Graph, Layer
from linkcast.trainer.pairs import Columns, Pairs
from linkcast.trainer.rule import first_allowed, rule_of

POPULAR, TIED = 12, 25


class Proposer:
    def __init__(self, graph: Graph) -> None:
        self._graph, self.rule = graph, rule_of(graph)
        self._breadth = -(-graph.job.top // 10)
        self._links = link_walker(graph, self._breadth)
        self._evidence = {
            name: evidence_walkers(layer, graph.links, self._breadth) for name, layer in graph.evidence.items()
        }
        self._things = {name: layer.ties.matrix() for name, layer in graph.evidence.items() if layer.has_things}
        self._popular, self._popular_start = popular_by_tenant(graph)

    def propose(self, people: ndarray, asked: Pairs | None = None) -> Pairs:
        """Each person's candidates, and any pairs `asked` about, whether or not the rule allows those."""
        graph, job = self._graph, self._graph.job
        pairs, entry = self._links.run(self.rule, self._given(people.astype(np.int32), asked), propose=True)
        columns = _shares(pairs)
        # A pair that is asked about may be linked already, which only a job for repeats has ever seen.
        sides = ("in",) * (graph.links.directed and not job.bipartite) + ("out",) * job.repeat
        columns |= direct_ties(graph.links, entry, sides) | {"trend": graph.links.trend[pairs.target]}
        for name, layer in graph.evidence.items():
            columns |= {f"{name}.{column}": values for column, values in self._of_evidence(name, layer, pairs).items()}
        return pairs.plus(columns)

    def _given(self, people: ndarray, asked: Pairs | None) -> Pairs:
        """The candidates that the walk over the links would not find by itself."""
        graph, tenant = self._graph, self._graph.nodes.tenant[people]
        low, high = self._popular_start[tenant], self._popular_start[tenant + 1]
        found = [first_allowed(self.rule, people, self._popular, low, high, POPULAR * self._breadth)]
        for layer in (graph.links, *graph.evidence.values()):
            if not layer.has_things:  # Followers not followed back, earlier contacts, and people written to.
                start = layer.ties.start
                rows = layer.ties.neighbour, start[people], start[people + 1]
                found.append(first_allowed(self.rule, people, *rows, TIED * self._breadth))
        nobody = Pairs.of(people, np.empty(0, int), np.empty(0, int))
        for walkers in self._evidence.values():
            for walker in walkers:
                proposed = walker.run(self.rule, nobody, propose=True)[0]
                found.append((proposed.place, proposed.target))
        usual = sum(len(place) for place, _ in found)
        if asked is not None:
            found.append((asked.place, asked.target))
        place, target = map(np.concatenate, zip(*found, strict=True))
        return Pairs.of(people, place, target, np.arange(len(place)) < usual)

    def _of_evidence(self, name: str, layer: Layer, pairs: Pairs) -> Columns:
        (shared, entry), (mixed, _) = (walker.run(self.rule, pairs, propose=False) for walker in self._evidence[name])
        size = np.maximum(layer.degree, 1)
        if layer.has_things:  # The walk sees only some members of a large group, and a city is one.
            exact = shared_weight(self._things[name], 1 / np.log(size + 1), pairs.source, pairs.target)
            shared = shared.plus({"shared": exact})
        cosine = shared["shared"] / np.sqrt(size[pairs.source] * size[pairs.target])
        columns = shared.columns | mixed.columns | {"shared_cosine": cosine}
        by_node = {"degree": layer.degree} | ({"trend": layer.trend} if layer.timed else {})
        return (
            columns | both_ends(by_node, pairs) | direct_ties(layer, entry, () if layer.has_things else ("out", "in"))
        )


def popular_by_tenant(graph: Graph) -> tuple[ndarray, ndarray]:
    """Everyone who has a follower, by tenant and then most trending first, and where each tenant starts."""
    nodes = graph.nodes
    followed = np.flatnonzero((graph.links.followers > 0) & nodes.is_target & ~nodes.hidden).astype(np.int32)
    followed = followed[np.lexsort((-graph.links.trend[followed], nodes.tenant[followed]))]
    return followed, np.searchsorted(nodes.tenant[followed], np.arange(nodes.tenant.max(initial=0) + 2))


def _shares(pairs: Pairs) -> Columns:
    """Each sum as a share of the largest in the person's own list."""
    shares = {f"{name}_share": sums / pairs.each(pairs.best(sums, 1e-20)) for name, sums in pairs.columns.items()}
    return {name: np.minimum(values, 1, out=values) for name, values in shares.items()}
