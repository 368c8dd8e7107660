"""Figures that others have published: Citeseer's MRR, and AUC on SEAL's four graphs."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from harness import SCHEMA, Bench, Yardstick, bench, parser, tabulate
from sklearn.metrics import roc_auc_score

from linkcast import Linkcast

CITESEER = {"common_neighbours": 28.34, "adamic_adar": 29.37, "resource_allocation": 27.61}  # Li et al. 2023
SEAL = {"usair": (95.1, 96.6), "pb": (92.4, 94.7), "yeast": (89.4, 97.9), "power": (58.8, 87.6)}  # Zhang and Chen 2018


def citeseer(here: Bench, yardstick: Yardstick) -> Iterator[dict[str, Any]]:
    folder = yardstick.path / "published" / "citeseer"
    here.linkcast("load", folder / "train_pos.csv.gz", *SCHEMA)
    for name in ("test_pos", "test_neg"):
        here.linkcast("score", folder / f"{name}.csv.gz", *SCHEMA, "--undirected", "--output", f"{name}.csv")
    links, others = (pd.read_csv(here.folder / f"{name}.csv") for name in ("test_pos", "test_neg"))
    for measure, published in (CITESEER | {"score": None}).items():
        own, rivals = links[measure].to_numpy()[:, None], others[measure].to_numpy()
        rank = 1 + (rivals > own).sum(axis=1) + (rivals == own).sum(axis=1) / 2
        yield {"measure": measure, "mrr": round(100 * np.mean(1 / rank), 2), "published": published}


def seal(here: Bench, yardstick: Yardstick, splits: int) -> Iterator[dict[str, Any]]:
    """`score` uses the model trained to rank; `paper` trains on balanced pairs, as SEAL does, with path features."""
    for graph, (published_adamic_adar, published_seal) in SEAL.items():
        links, found = pd.read_csv(yardstick.path / "published" / "seal" / f"{graph}.csv.gz"), []
        linked, nodes = set(map(frozenset, links.to_numpy().tolist())), np.unique(links)
        schema = {"config": False, "type": "LINK", "undirected": True}
        Linkcast(here.database.driver, label=graph, **schema).load(links)
        for split in range(splits):
            random = np.random.default_rng(split)
            held = random.permutation(len(links)) < len(links) // 10
            drawn = random.choice(nodes, (len(links), 2)).tolist()
            others = [pair for pair in drawn if pair[0] != pair[1] and frozenset(pair) not in linked][: held.sum()]
            ranking = Linkcast(here.database.driver, label=f"{graph}{split}", **schema)
            ranking.load(links[~held])
            scored = ranking.score(pd.concat([links[held], pd.DataFrame(others, columns=links.columns)]))
            truth = np.arange(len(scored)) < held.sum()
            model = {
                "features": ["distance", "proximity", "aggregates"],
                "seed": split,
            }
            paper = Linkcast(here.database.driver, label=graph, model=model, **schema).evaluate("paper")
            aucs = {name: roc_auc_score(truth, scored[name]) for name in ("adamic_adar", "score")}
            found.append(aucs | {"paper": paper.tables["auc"].loc["none", "soft_vote"]})
        means = (100 * pd.DataFrame(found).mean()).round(1).to_dict()
        yield {
            "graph": graph,
            **means,
            "published_adamic_adar": published_adamic_adar,
            "published_seal": published_seal,
        }


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--splits", type=int, default=3)
    options = arguments.parse_args()
    with bench() as server:
        tabulate(citeseer(server, options.yardstick))
        tabulate(seal(server, options.yardstick, options.splits))
