"""How connected each end is, to whom, and how often its links are returned."""

import numpy as np

from linkcast.trainer.adjacency import IN, OUT
from linkcast.trainer.features.family import ByNode, Context


class Profile(ByNode):
    def __init__(self, context: Context) -> None:
        links = context.graph.links
        ties = links.ties
        company = ties.total(np.log1p(links.degree)[ties.neighbour]) / np.maximum(links.degree, 1)
        self.values = {"degree": links.degree, "company": company}
        if links.directed and not context.graph.job.bipartite:
            returned = ties.total(ties.direction == OUT | IN) + 0.5
            self.values |= {
                "returns": returned / (links.followers + 2),
                "is_returned": returned / (links.followees + 2),
                "unanswered": links.followers - returned + 0.5,
                "unrequited": links.followees - returned + 0.5,
            }
        if links.weighted:
            strength = ties.total(ties.weight_out + ties.weight_in) / links.scale.usual_weight
            self.values["strength"] = strength / np.maximum(links.degree, 1)
