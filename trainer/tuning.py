"""Try one change to the model at a time, within a budget, and keep those that clearly help."""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

from linkcast.config import Job
from linkcast.connector.database import Database
from linkcast.connector.snapshot import Snapshot
from linkcast.progress import log
from linkcast.trainer.evaluation.trial import hide_test, run_trial
from linkcast.trainer.features import OPTIONAL, family_named
from linkcast.trainer.holdout import Holdout
from linkcast.trainer.metrics import ndcg

# A trial cannot be cut short, so it starts only if this many times the first one's seconds are left.
COST = {"supervised_walk": 10, "joint_labelling": 10, "forecast": 6, "proximity_embedding": 15, "distance": 3}
LEFT_OUT = {"proximity", "proximity_sketch"}  # Too slow to serve on all but small graphs.


def tune(snapshot: Snapshot, job: Job, database: Database, seconds: float) -> tuple[Job, pd.DataFrame]:
    """The trials run on the links before the newest tenth, which stays unseen for `evaluate`."""
    deadline = time.monotonic() + seconds
    holdout = hide_test(hide_test(snapshot, job).visible, job, salt=1)
    best, base_seconds = _try(holdout, job, database)
    trials: dict[str, dict[str, Any]] = {
        "as configured": {"ndcg": best.mean(), "seconds": base_seconds, "outcome": "base"}
    }
    for setting, value in _changes(job):
        name = f"{setting} {value}"
        if time.monotonic() + base_seconds * COST.get(value, 1.5) > deadline:
            trials[name] = {"outcome": "no time"}
            continue
        change = {setting: (*job.model.features, value) if setting == "features" else value}
        tried = job.model_copy(update={"model": job.model.model_copy(update=change)})
        quality, took = _try(holdout, tried, database)
        gain = quality - best
        helps = gain.mean() > gain.std() / np.sqrt(len(gain))
        trials[name] = {"ndcg": quality.mean(), "seconds": took, "outcome": "kept" if helps else "dropped"}
        log.info("%s: nDCG %.4f, %s", name, quality.mean(), trials[name]["outcome"])
        if helps:
            job, best, base_seconds = tried, quality, max(base_seconds, took)
    return job, pd.DataFrame.from_dict(trials, orient="index")


def _changes(job: Job) -> Iterator[tuple[str, str]]:
    """The cheapest first."""
    families = [
        name for name in OPTIONAL if name not in (*job.model.features, *LEFT_OUT) and not family_named(name).lacks(job)
    ]
    changes = [("features", name) for name in families]
    changes += [("selector", name) for name in ("rank_sum", "correlation", "pca") if name != job.model.selector]
    changes += [("strategy", "positive_unlabelled")] * (job.model.strategy == "holdout")
    return iter(sorted(changes, key=lambda change: COST.get(change[1], 1)))


def _try(holdout: Holdout, job: Job, database: Database) -> tuple[ndarray, float]:
    """Each tested person's nDCG, and the seconds taken."""
    start = time.monotonic()
    trial = run_trial(holdout, job, database)
    pairs, values = trial.rankings()[trial.model.ranker]
    return ndcg(pairs, values, trial.linked(pairs), trial.wanted, job.top)[trial.wanted > 0], time.monotonic() - start
