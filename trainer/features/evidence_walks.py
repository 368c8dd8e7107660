"""The walks over further evidence, alone and mixed with the links."""

import numpy as np
from numpy import ndarray

from linkcast.trainer.graph import Layer
from linkcast.trainer.pairs import Columns
from linkcast.trainer.scale import freshness
from linkcast.trainer.walks import ANY, INWARD, OUTWARD, STRONG, Best, ThreeSteps, TwoSteps, Walker, recent


def evidence_walkers(evidence: Layer, links: Layer, breadth: int) -> tuple[Walker, Walker]:
    """Those who share the evidence and whom they link to; and the walk that starts the other way round."""
    degree = np.maximum(evidence.degree, 1)
    followees = np.ones_like(degree)
    followees[: len(links.followees)] = np.maximum(links.followees, 1)
    root, rare = degree**-0.5, 1 / np.log(degree + 1)

    two = [TwoSteps("shared", ANY, rare, ANY), TwoSteps("shared_rare", ANY, 1 / degree, ANY)]
    three = [ThreeSteps("alike_links", "shared", followees**-0.5 / degree, OUTWARD, squared=True)]
    if evidence.weighted:
        two += [TwoSteps("shared_strong", STRONG, root, STRONG)]
    if evidence.timed:
        two += [TwoSteps("shared_recent", recent(10), root, recent(10))]
        three += [ThreeSteps("alike_links_recent", "shared_recent", followees**-0.5, recent(10) * OUTWARD)]
    if evidence.directed:
        two += [TwoSteps("shared_out_in", OUTWARD, root, INWARD)]
    best = [Best("shared", 10 * breadth, root), Best("alike_links", 5 * breadth)]
    shared = Walker((evidence, evidence, links), two, [Best("shared", 40, root)], three, best)

    if evidence.has_things:  # From my links to their things, and on to others who have those.
        two = [TwoSteps("links_things", OUTWARD, root, ANY)]
        three = [ThreeSteps("like_my_links", "links_things", root, ANY, squared=True)]
        best = [Best("like_my_links", 5 * breadth, root)]
        return shared, Walker((links, evidence, evidence), two, [Best("links_things", 30, root)], three, best)
    two = [
        TwoSteps("contacts_links", ANY, followees**-0.5, OUTWARD),
        TwoSteps("contacts_links_strong", STRONG * recent(3), 1 / followees, STRONG * recent(10) * OUTWARD),
    ]
    return shared, Walker((evidence, links, links), two, [], [], [Best("contacts_links", 10 * breadth)])


def direct_ties(layer: Layer, entry: ndarray, sides: tuple[str, ...]) -> Columns:
    """How strong and how recent each pair's own tie is. `entry` is -1 where there is none."""
    columns = {}
    tied = np.flatnonzero(entry >= 0)
    for side in sides:
        age = getattr(layer.ties, f"age_{side}")[entry[tied]]
        values = {f"tie_{side}": age <= 1}
        if layer.weighted:
            values[f"tie_{side}_weight"] = getattr(layer.ties, f"weight_{side}")[entry[tied]] / layer.scale.usual_weight
        if layer.timed:
            values |= {f"tie_{side}_recent": freshness(age, 10), f"tie_{side}_latest": freshness(age, 100)}
        for name, known in values.items():
            columns[name] = np.zeros(len(entry), np.float32)
            columns[name][tied] = known
    return columns
