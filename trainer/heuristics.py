"""Single measures that need no training: the baselines, and what ranks when no model should."""

import numpy as np
from numpy import ndarray

from linkcast.config import Job
from linkcast.trainer.pairs import Pairs


def heuristics_of(job: Job) -> list[str]:
    """The first is the one for a graph too small to choose on."""
    if job.bipartite:
        return ["similar_people", "three_steps", "popular"]
    names = ["adamic_adar", "resource_allocation", "three_steps", "similar_people", "popular"]
    return (
        names
        + ["follow_back"] * (not job.undirected)
        + ["recent_overlap"] * bool(job.time)
        + ["last_contact"] * job.repeat
    )


def rivals_of(job: Job) -> list[str]:
    """What the ensemble is compared with: the heuristics, and any ranker that the job names."""
    return list(dict.fromkeys([*heuristics_of(job), *filter(None, [job.model.ranker])]))


def heuristic(name: str, pairs: Pairs) -> ndarray:
    """A positive number for each pair, from the walks' columns. Any other name is itself a column's."""
    match name:
        case "adamic_adar":  # Neo4j's exact value once it is there; the walk cuts hubs short.
            values = pairs.columns.get("adamic_adar", pairs["walk_log"])
        case "resource_allocation":
            values = pairs.columns.get("resource_allocation", pairs["walk"])
        case "three_steps":  # The first terms of rooted PageRank.
            values = pairs["walk"] + 0.7 * pairs["walk3"]
        case "similar_people":
            values = pairs.columns.get("walk3_out_in_out_alike", pairs["walk3_alike"])
        case "popular":
            values = pairs["trend"]
        case "follow_back":
            values = pairs.columns.get("tie_in_recent", pairs["tie_in"]) * 10 + pairs["walk_log_share"]
        case "recent_overlap":
            values = pairs["walk_recent"]
        case "last_contact":
            values = pairs["tie_out_recent"]
        case _:
            values = pairs[name]
    nearness = pairs["walk3_share"] + 1e-3 * np.log1p(pairs["trend"].astype(float))
    return values + 1e-9 * (nearness + 1e-6)  # So that those who tie, at zero above all, are still in a useful order.
