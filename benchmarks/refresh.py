"""A scheduler's refresh after 0.1% new links, beside the predict and write stages of Graph Data Science."""

from statistics import mean
from typing import Any

import numpy as np
import pandas as pd
from harness import LARGE, Yardstick, bench, parser, tabulate

from linkcast import Linkcast
from linkcast.config import Job
from linkcast.scheduler.job import Runner

SHARE, STEPS = 0.001, 3
DRIFT_GRAPH, DRIFT_STEPS = "facebook-new-orleans", 20


def measure(yardstick: Yardstick, graph: str, peer: bool) -> dict[str, Any]:
    settings, steps = yardstick.settings(graph), DRIFT_STEPS if graph == DRIFT_GRAPH else STEPS
    past = pd.read_csv(yardstick.past(graph))
    past = past.sort_values("time", kind="stable") if settings["time"] else past.sample(frac=1, random_state=0)
    bounds = len(past) - round(SHARE * len(past)) * np.arange(steps, -1, -1)
    with bench() as here:
        linkcast = Linkcast(here.database.driver, config=False, **settings)
        linkcast.load(past[: bounds[0]])
        runner, reports = Runner(here.database, Job(**settings), remember=True), []  # What `schedule` calls.
        runner.run()
        for step in range(steps):
            linkcast.load(past[bounds[step] : bounds[step + 1]])
            reports.append(runner.run())
        row: dict[str, Any] = {"graph": graph, "steps": steps, "rescored": round(mean(r.rescored for r in reports))}
        row |= {name: round(mean(r.seconds[name] for r in reports), 2) for name in reports[0].seconds}
        row["seconds"] = round(mean((r.finished - r.started).total_seconds() for r in reports), 2)
        if graph == DRIFT_GRAPH:
            refreshed = here.quality(yardstick, graph)
            linkcast.run()
            row |= {"invalid": refreshed["invalid"], "ndcg": refreshed["ndcg"]}
            row["ndcg_of_full_pass"] = here.quality(yardstick, graph)["ndcg"]
    if peer:
        stages = yardstick.peer(graph)
        row["gds_seconds"] = round(stages["predict"] + stages["write"], 1)
        row["speed"] = round(row["gds_seconds"] / row["seconds"], 1)
    return row


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("graphs", nargs="*", default=LARGE)
    arguments.add_argument("--no-peer", action="store_true", help="leave Graph Data Science out")
    options = arguments.parse_args()
    tabulate((measure(options.yardstick, graph, not options.no_peer) for graph in options.graphs), ["speed"])
