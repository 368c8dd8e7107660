"""Each published method through the command line on a real graph: beside the default, and under its own protocol."""

from collections.abc import Iterator
from typing import Any

from evidence import load_further
from harness import SCHEMA, Bench, Yardstick, bench, parser, tabulate

from linkcast import Linkcast

# By graph: the flags of each method's run, and the protocols to print.
TRIALS: dict[str, tuple[list[str], list[str]]] = {
    "lastfm": (
        [
            "--members logistic,tree,svm,descent_1,descent_2 --selector rank_sum",
            "--members marquardt_1,marquardt_2,marquardt_3 --selector pca",
            "--features aggregates,distance",
            "--features aggregates,distance --members knn,naive_bayes,rbf_svm,bagging",
            "--strategy positive_unlabelled",
        ],
        [
            "--protocol paper",
            "--protocol paper --features aggregates,distance --members tree,knn,naive_bayes,rbf_svm,bagging",
        ],
    ),
    "facebook-new-orleans": (
        ["--features proximity_embedding", "--features supervised_walk"],
        ["--protocol proximity", "--ranker supervised_walk"],
    ),
    "blogcatalog": (["--features joint_labelling", "--ranker joint_labelling"], ["--protocol labelling"]),
    "mathoverflow": (["--features forecast"], ["--protocol forecast"]),
}
GROUPS = ["--label", "User", "--type", "JOINED", "--target-label", "Group"]


def prepare(here: Bench, yardstick: Yardstick, graph: str) -> list[str]:
    if graph == "blogcatalog":
        folder = yardstick.path / "published" / graph
        Linkcast(here.database.driver, config=False, label="User", type="KNOWS").load(folder / "friends.csv.gz")
        here.linkcast("load", folder / "groups.csv.gz", *GROUPS)
        here.configure(evidence=[{"type": "KNOWS"}])
        return GROUPS
    here.linkcast("load", yardstick.past(graph), *SCHEMA)
    if graph != "facebook-new-orleans":
        here.configure(evidence=load_further(here, yardstick, graph))
    return yardstick.flags(graph)


def measure(yardstick: Yardstick, graph: str) -> Iterator[dict[str, Any]]:
    runs, protocols = TRIALS[graph]
    with bench() as here:
        flags = prepare(here, yardstick, graph)
        for method in ["", *runs]:
            run = here.linkcast("run", *flags, *method.split(), "--json")
            if graph == "blogcatalog":  # It has no future of its own.
                quality = here.linkcast("evaluate", *flags, *method.split(), "--json").json()["quality"]
                ndcg = round(quality[run.json()["ranker"]]["ndcg"], 4)
            else:
                ndcg = here.quality(yardstick, graph)["ndcg"]
            yield {
                "graph": graph,
                "method": method or "default",
                "ndcg": ndcg,
                "seconds": run.seconds,
                "MB": run.megabytes,
            }
        for protocol in protocols:
            result = here.linkcast("evaluate", *flags, *protocol.split())
            print(f"\n== {graph} {protocol}: {result.seconds} s, {result.megabytes} MB\n{result.output}", flush=True)


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("graphs", nargs="*", default=list(TRIALS))
    options = arguments.parse_args()
    tabulate(row for graph in options.graphs for row in measure(options.yardstick, graph))
