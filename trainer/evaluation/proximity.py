"""The protocol of Song et al. 2009: learn from the first snapshot to the second, and predict the third."""

import time

import numpy as np
import pandas as pd
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score, roc_curve

from linkcast.config import Job
from linkcast.connector.database import Database
from linkcast.connector.snapshot import Snapshot
from linkcast.progress import stage
from linkcast.trainer.evaluation import paper
from linkcast.trainer.evaluation.tables import Evaluation
from linkcast.trainer.evaluation.trial import hide_test
from linkcast.trainer.features.family import Context
from linkcast.trainer.features.proximity import Proximity, ProximityEmbedding, ProximitySketch
from linkcast.trainer.graph import Graph
from linkcast.trainer.pairs import Pairs

FALSE_POSITIVE_RATES = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3)
APPROXIMATED = ("katz", "rooted_pagerank", "escape")
COMPARED_PAIRS = 1_000


def evaluate(snapshot: Snapshot, job: Job, database: Database) -> Evaluation:
    job = job.model_copy(update={"model": job.model.model_copy(update={"features": ("proximity",)})})
    holdout = hide_test(snapshot, job)
    with stage("features"):
        training, test = paper.balanced_sets(holdout, job, database)
    names = [*APPROXIMATED, "pagerank_product", "preferential_attachment", "common_neighbours", "adamic_adar"]
    training, test = (
        paper.Balanced(part.source, part.target, {name: part.columns[name] for name in names if name in part.columns})
        for part in (training, test)
    )
    measures = test.columns | {"combined": np.mean(list(paper.member_chances(training, test, job).values()), axis=0)}
    curves = {}
    for name, values in measures.items():
        false, true, _ = roc_curve(test.linked, values)
        missed = {f"at {rate:.1%}": 1 - np.interp(rate, false, true) for rate in FALSE_POSITIVE_RATES}
        curves[name] = missed | {"auc": roc_auc_score(test.linked, values)}

    links = np.flatnonzero(test.linked)[:COMPARED_PAIRS]
    pairs = Pairs.of(test.source[links], np.arange(len(links)), test.target[links])
    context, errors = Context(Graph(holdout.visible, job), database, {}, {}), {}
    for method, family in (("exact", Proximity), ("sketch", ProximitySketch), ("embedding", ProximityEmbedding)):
        with stage(method):
            start = time.perf_counter()
            estimates = family(context).columns(pairs)
            seconds = time.perf_counter() - start
        for name in APPROXIMATED:
            true, estimate = test.columns[name][links], estimates[name]
            errors[f"{name} by {method}"] = {
                "mean_error_over_mean": np.abs(estimate - true).sum() / max(true.sum(), 1e-30),
                "spearman": spearmanr(estimate, true).statistic,
                "seconds": seconds,
            }
    notes = [
        "False negatives: the share of new links that each measure misses, at a share of random non-links let through.",
        f"Errors are on {len(links):,} new links, within {job.model.memory_mb:,} MB. Seconds are for all three.",
    ]
    return Evaluation(job.name, notes, {"false_negatives": pd.DataFrame(curves).T, "errors": pd.DataFrame(errors).T})
