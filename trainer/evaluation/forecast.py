"""The protocol of Özcan and Öğüdücü: forecast the newest period, and give the AUC for five kinds of pair."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from linkcast.config import Job
from linkcast.connector.database import Database
from linkcast.connector.snapshot import Snapshot, pair_codes, pair_ends
from linkcast.errors import ConfigError, TooSmallError
from linkcast.progress import stage
from linkcast.trainer import forecasting
from linkcast.trainer.adjacency import shared_weight
from linkcast.trainer.evaluation.tables import Evaluation
from linkcast.trainer.evaluation.trial import hide_test
from linkcast.trainer.features.forecast import TRAINING_PAIRS, VARIABLES, Forecast, Periods, sample_pairs
from linkcast.trainer.graph import Graph

TEST_PAIRS = 60_000


def evaluate(snapshot: Snapshot, job: Job, database: Database) -> Evaluation:
    if needs := Forecast.lacks(job):
        raise ConfigError(f"This protocol needs {needs}.")
    job = job.model_copy(update={"repeat": True})
    holdout = hide_test(snapshot, job)
    if holdout.window is None:
        raise TooSmallError("The links have too few different times to be cut into periods.")
    graph = Graph(holdout.visible, job)
    with stage("series"):
        periods = Periods(graph)
        training = periods.series(*sample_pairs(graph, TRAINING_PAIRS, job.model.seed))
        # The pairs are chosen from the past alone, so how they were chosen says nothing of the answer.
        source, target = pair_ends(np.unique(pair_codes(*sample_pairs(graph, TEST_PAIRS, job.model.seed + 1))))
        series, linked = periods.series(source, target), holdout.contains(source, target)

    own, similarity = slice(len(VARIABLES)), [VARIABLES.index("adamic_adar")]
    with stage("train"):
        network = forecasting.fit_narx(training, job.model.seed)
        scores = {"narx": forecasting.forecast_narx(network, series)}
        if series.shape[2] > len(VARIABLES):
            alone = forecasting.fit_narx(training[..., own], job.model.seed)
            scores["narx, one link type"] = forecasting.forecast_narx(alone, series[..., own])
        variants: dict[str, Any] = {
            "var": slice(None),
            "var, one similarity": [0, *similarity],
            "univariate": similarity,
        }
        for name, columns in variants.items():
            scores[name] = forecasting.forecast_var(forecasting.fit_var(training[..., columns]), series[..., columns])[
                :, 0
            ]
    rarity = 1 / np.log(np.maximum(graph.links.degree, 2))
    scores["static"] = shared_weight(graph.links.ties.matrix(), rarity, source, target)

    lately, last = series[:, -3:, 0].any(axis=1), series[:, -1, 0] > 0
    kinds = {
        "connected_3": lately,
        "unconnected_3": ~lately,
        "connected_1": last,
        "unconnected_1": ~last,
        "changed": last != linked,
    }
    aucs = {
        kind: {name: roc_auc_score(linked[rows], values[rows]) for name, values in scores.items()}
        for kind, rows in kinds.items()
        if 0 < linked[rows].sum() < rows.sum()
    }
    importance = pd.DataFrame({"importance": forecasting.input_importance(network, training)}, periods.names)
    notes = [
        f"AUC on {len(source):,} pairs, by whether they were connected in the last three periods or the last one.",
        "`changed` ranks links that appear against links that lapse. `univariate` forecasts Adamic-Adar from itself,",
        "and `static` is Adamic-Adar on all the past at once.",
    ]
    tables = {
        "auc": pd.DataFrame(aucs),
        "input_importance": importance.sort_values("importance", key=abs, ascending=False).head(12),
    }
    return Evaluation(job.name, notes, tables)
