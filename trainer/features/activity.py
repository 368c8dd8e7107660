"""How active each end has been lately, and for how long it has been around."""

import numpy as np

from linkcast.config import Job
from linkcast.trainer.adjacency import NEVER
from linkcast.trainer.features.family import ByNode, Context
from linkcast.trainer.scale import freshness

RATES = {"long": 4, "medium": 20, "short": 150}


class Activity(ByNode):
    @staticmethod
    def lacks(job: Job) -> str | None:
        return None if job.time else "a time property"

    def __init__(self, context: Context) -> None:
        links = context.graph.links
        ties, owner = links.ties, links.ties.owner()
        self.values = {"first_age": np.zeros(ties.size, np.float32)}
        np.maximum.at(self.values["first_age"], owner, np.minimum(ties.age_out, ties.age_in))
        sides = {"out": ties.age_out, "in": ties.age_in} if links.directed else {"any": ties.age_out}
        for side, age in sides.items():
            for span, rate in RATES.items():
                self.values[f"activity_{side}_{span}"] = ties.total(freshness(age, rate))
            last = self.values[f"last_age_{side}"] = np.full(ties.size, NEVER)
            np.minimum.at(last, owner, age)
