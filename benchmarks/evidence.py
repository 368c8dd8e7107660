"""What further relationships add, and suggesting artists beside popularity and `implicit`'s ALS (which it needs)."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp
from harness import SCHEMA, Yardstick, bench, parser, tabulate

from linkcast import Linkcast
from linkcast.trainer.metrics import ideal_gain

# By graph: each further file, and the evidence that it becomes.
FURTHER: dict[str, dict[str, dict[str, str]]] = {
    "lastfm": {
        "user-artist": {"type": "PLAYS", "label": "Artist", "weight": "weight"},
        "user-tag": {"type": "TAGS", "label": "Tag", "weight": "weight"},
    },
    "mathoverflow": {"answer-comments": {"type": "ON_ANSWER"}, "question-comments": {"type": "ON_QUESTION"}},
    "aminer-coauthors": {
        "author-paper": {"type": "WROTE", "label": "Paper"},
        "author-venue": {"type": "PUBLISHED_AT", "label": "Venue"},
        "author-cites-author": {"type": "CITES"},
    },
}


def load_further(here: Any, yardstick: Yardstick, graph: str) -> list[dict[str, str]]:
    for file, evidence in FURTHER[graph].items():
        schema = {"label": "User", "type": evidence["type"], "target_label": evidence.get("label")}
        Linkcast(here.database.driver, config=False, **schema).load(yardstick.folder(graph) / f"{file}.csv.gz")
    return list(FURTHER[graph].values())


def with_and_without(yardstick: Yardstick) -> Iterator[dict[str, Any]]:
    for graph in FURTHER:
        with bench() as here:
            here.linkcast("load", yardstick.past(graph), *SCHEMA)
            here.linkcast("run", *yardstick.flags(graph))
            alone = here.quality(yardstick, graph)["ndcg"]
            here.configure(evidence=load_further(here, yardstick, graph))
            here.linkcast("run", *yardstick.flags(graph))
            further = here.quality(yardstick, graph)["ndcg"]
        yield {
            "graph": graph,
            "alone": alone,
            "further": further,
            "ratio": round(further / alone, 3),
        }


def artists(yardstick: Yardstick) -> Iterator[dict[str, Any]]:
    """A random tenth of the plays is held out, and ALS gets the best of several settings with hindsight."""
    from implicit.als import AlternatingLeastSquares

    plays = pd.read_csv(yardstick.folder("lastfm") / "user-artist.csv.gz", dtype={"source": str})
    held = np.random.default_rng(0).random(len(plays)) < 0.1
    past, future = plays[~held], plays[held]
    wanted = future.groupby("source").size()

    def ndcg(suggestions: pd.DataFrame) -> float:
        hits = suggestions.astype({"source": str}).merge(future, on=["source", "target"])
        gain = (1 / np.log2(hits["rank"] + 1)).groupby(hits["source"]).sum().reindex(wanted.index, fill_value=0)
        return round(float((gain / ideal_gain(wanted.to_numpy(), 10)).mean()), 4)

    (rows, users), (columns, items) = pd.factorize(past["source"]), pd.factorize(past["target"])
    matrix = sp.csr_matrix((np.ones(len(past), np.float32), (rows, columns)))

    def ranked(scores: np.ndarray) -> float:
        best = np.argsort(-np.where(matrix.toarray() > 0, -np.inf, scores), axis=1)[:, :10]
        lists = {"source": users.repeat(10), "target": items[best.ravel()], "rank": np.tile(range(1, 11), len(users))}
        return ndcg(pd.DataFrame(lists))

    yield {"method": "popularity", "ndcg": ranked(np.asarray(matrix.sum(axis=0)))}
    figures = []
    for factors, alpha, regularization in ((32, 5, 10), (64, 3, 10), (64, 10, 40), (128, 10, 10), (256, 40, 10)):
        als = AlternatingLeastSquares(
            factors, regularization=regularization, alpha=alpha, iterations=10, random_state=0
        )
        als.fit(matrix, show_progress=False)
        figures.append(ranked(als.user_factors @ als.item_factors.T))
    yield {"method": "ALS", "ndcg": max(figures)}
    with bench() as here:
        linkcast = Linkcast(here.database.driver, config=False, label="User", type="PLAYS", target_label="Artist")
        linkcast.load(past)
        linkcast.run()
        yield {"method": "linkcast", "ndcg": ndcg(linkcast.export())}


if __name__ == "__main__":
    given = parser(__doc__).parse_args().yardstick
    tabulate(with_and_without(given))
    tabulate(artists(given))
