"""Quality, time by stage and peak memory of a first `linkcast run`, beside Graph Data Science."""

import json
import sys
from typing import Any

from harness import LARGE, SCHEMA, SMALL, Yardstick, bench, parser, tabulate


def measure(yardstick: Yardstick, graph: str, peer: bool, again: bool) -> dict[str, Any]:
    with bench() as here:
        here.linkcast("load", yardstick.past(graph), *SCHEMA)
        run = here.linkcast("run", *yardstick.flags(graph), "--json")
        row = {"graph": graph, "seconds": run.seconds, "MB": run.megabytes, **run.json()["seconds"]}
        row["ranker"] = run.json()["ranker"]
        if again:
            second = here.linkcast("run", "--json")
            row |= {
                "again": second.seconds,
                "rewritten": sum(second.json()[n] for n in ("created", "updated", "deleted")),
            }
        if (about := yardstick.folder(graph) / "about.json").exists():
            scored, baselines = here.quality(yardstick, graph), json.loads(about.read_text())["baselines"]
            rivals = {"adamic_adar": baselines["adamic_adar"], "best": max(baselines.values()), "gds": baselines["gds"]}
            row |= {"invalid": scored["invalid"], "ndcg": scored["ndcg"]}
            row |= {f"vs_{name}": round(scored["ndcg"] / figure, 3) for name, figure in rivals.items()}
    if peer:
        print(json.dumps(row), file=sys.stderr)  # The peer can take a quarter of an hour.
        row["gds_seconds"] = yardstick.peer(graph)["seconds"]
        row["speed_small" if graph in SMALL else "speed_large" if graph in LARGE else "speed"] = round(
            row["gds_seconds"] / run.seconds, 2
        )
    return row


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("graphs", nargs="*", default=SMALL + LARGE, help="also lookalike-SCALE")
    arguments.add_argument("--no-peer", action="store_true", help="leave Graph Data Science out")
    arguments.add_argument("--again", action="store_true", help="also time a second run on the unchanged graph")
    options = arguments.parse_args()
    rows = (measure(options.yardstick, graph, not options.no_peer, options.again) for graph in options.graphs)
    tabulate(rows, ["vs_adamic_adar", "vs_best", "vs_gds", "speed_small", "speed_large"])
