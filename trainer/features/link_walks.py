"""The walks over the links themselves, which propose most candidates and give the strongest features."""

import numpy as np

from linkcast.trainer.graph import Graph
from linkcast.trainer.walks import ANY, INWARD, OUTWARD, STRONG, Best, ThreeSteps, TwoSteps, Walker, recent


def link_walker(graph: Graph, breadth: int) -> Walker:
    """`breadth` multiplies the number of proposals."""
    links = graph.links
    degree, followees, followers = (np.maximum(d, 1) for d in (links.degree, links.followees, links.followers))
    root = degree**-0.5

    two = [TwoSteps("walk_log", ANY, 1 / np.log(np.maximum(degree, 2)), ANY), TwoSteps("walk", ANY, 1 / degree, ANY)]
    three = [
        ThreeSteps("walk3", "walk", 1 / degree, ANY),
        ThreeSteps("walk3_alike", "walk_log", degree**-1.5, OUTWARD, squared=True),
    ]
    turns = [Best("walk", 30, root)]
    proposals = {"walk": 12, "walk_log": 10, "walk3": 10, "walk3_alike": 10}

    if links.directed:
        two += [
            TwoSteps("walk_out_in", OUTWARD, followers**-0.5, INWARD),
            TwoSteps("walk_out_out", OUTWARD, followees**-0.5, OUTWARD),
            TwoSteps("walk_in_out", INWARD, followees**-0.5, OUTWARD),
        ]
        three += [
            ThreeSteps("walk3_out_in_out", "walk_out_in", 1 / followees, OUTWARD),
            ThreeSteps("walk3_out_in_out_alike", "walk_out_in", followees**-1.5, OUTWARD, squared=True),
        ]
        turns += [Best("walk_out_in", 120 if graph.job.bipartite else 40, followees**-0.5)]
        proposals |= {"walk3_out_in_out_alike": 15}
    else:
        three += [
            ThreeSteps("walk3_friends", "walk_log", 1 / degree, ANY, own=(0, 1)),
            ThreeSteps("walk3_close_friends", "walk_log", degree**-1.5, ANY, squared=True, own=(0, 1)),
            ThreeSteps("walk3_strangers", "walk_log", 1 / degree, ANY, own=(1, 0)),
        ]
        turns += [Best("walk_log", 40, root)]

    if links.timed:
        two += [
            TwoSteps("walk_recent", recent(5), root, recent(5)),
            TwoSteps("walk_recent_first", recent(25), root, ANY),
            TwoSteps("walk_recent_second", ANY, root, recent(25) * OUTWARD),
        ]
        three += [
            ThreeSteps("walk3_recent", "walk_recent", root, recent(5) * OUTWARD),
            ThreeSteps("walk3_recent_third", "walk_log", root, recent(25) * OUTWARD),
        ]
        turns += [Best("walk_recent", 20)]
        proposals |= {"walk_recent": 10, "walk3_recent_third": 10}
    elif links.directed:
        two += [
            TwoSteps("walk_in_in", INWARD, followers**-0.5, INWARD),
            TwoSteps("walk_mutual", INWARD * OUTWARD, 1 / degree, INWARD * OUTWARD),
        ]
        three += [
            ThreeSteps("walk3_friends", "walk_log", 1 / degree, OUTWARD, own=(0, 1)),
            ThreeSteps("walk3_in_out_out", "walk_in_out", 1 / followers, OUTWARD),
            ThreeSteps("walk3_out_out_out", "walk_out_out", (followees * followers) ** -0.5, OUTWARD),
        ]
    else:
        two += [TwoSteps("walk_flat", ANY, 1, ANY), TwoSteps("walk_narrow", ANY, degree**-2, ANY)]
        three += [
            ThreeSteps("walk3_narrow", "walk", 1 / degree, ANY, squared=True),
            ThreeSteps("walk3_flat", "walk_log", root, ANY),
        ]

    if links.weighted:
        if not (links.timed and links.directed):  # Whose two-step columns are all taken.
            two += [TwoSteps("walk_strong", STRONG * recent(2), 1 / degree, STRONG * recent(2))]
        three += [ThreeSteps("walk3_strong", "walk_log", degree**-1.5, STRONG * OUTWARD, squared=True)]

    best = [Best(walk, quota * breadth) for walk, quota in proposals.items()]
    return Walker((links, links, links), two, turns, three, best)
