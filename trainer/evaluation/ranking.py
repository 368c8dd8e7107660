"""The default protocol: how good each person's top k is."""

from datetime import UTC, datetime

import numpy as np
import pandas as pd
from numpy import ndarray

from linkcast.config import Job
from linkcast.connector.database import Database
from linkcast.connector.snapshot import Snapshot
from linkcast.trainer.evaluation.tables import Evaluation
from linkcast.trainer.evaluation.trial import Trial, hide_test, run_trial
from linkcast.trainer.metrics import ranking_metrics
from linkcast.trainer.model import ENSEMBLE, Part

DEGREE_BOUNDS = [0, 1, 3, 10, 30, 100]
_Z_95 = 1.96


def evaluate(snapshot: Snapshot, job: Job, database: Database) -> Evaluation:
    trial = run_trial(hide_test(snapshot, job), job, database)
    model, active = trial.model, trial.wanted > 0
    degree = trial.graph.links.degree[trial.candidates.people]
    band = pd.cut(degree[active], [*DEGREE_BOUNDS, np.inf], right=False, labels=_band_names())
    quality, by_degree = {}, {}
    for name, (pairs, values) in trial.rankings().items():
        found = ranking_metrics(pairs, values, trial.linked(pairs), trial.wanted, job.top)
        metrics = pd.DataFrame(found)[active]
        row: dict[str, float] = {}
        for metric, each in metrics.items():
            row |= {metric: each.mean(), f"{metric}_ci": _Z_95 * each.sem()}
        quality[name] = row | _spread(pairs.target[pairs.rank(values, job.top) < job.top], trial.graph.nodes.is_target)
        by_degree[name] = metrics.groupby(band, observed=True).mean()

    people = pd.Series(band).value_counts(sort=False)
    tables = {
        "parts": _parts(trial),
        "quality": pd.DataFrame(quality).T,
        "misses": _misses(trial),
        **{
            f"{metric}_by_degree": pd.DataFrame(
                {"people": people[people > 0]} | {n: t[metric] for n, t in by_degree.items()}
            )
            for metric in ("ndcg", "recall")
        },
    }
    notes = [f"The top {job.top} of {active.sum():,} people who have a test link. Intervals are 95%."]
    if trial.holdout.window is None:
        notes.append("Without usable times, the test links are a random tenth rather than the newest.")
    if job.undirected:
        notes.append("An undirected link counts once from each end.")
    if undated := [spec.describe() for spec in job.evidence if not spec.time and trial.holdout.window]:
        notes.append(f"This evidence has no time, so any that came after the cut is seen: {', '.join(undated)}.")
    if model.calibrated:
        tables["calibration"] = _calibration(trial)
        rival = max(trial.candidates.columns, key=lambda name: quality[name]["ndcg"])
        notes.append(
            f"nDCG@{job.top} is {quality[ENSEMBLE]['ndcg']:.3f} for the ensemble, and {quality[rival]['ndcg']:.3f} for"
            f" the best single measure, {rival}. A run would rank by {model.ranker}."
        )
    else:
        notes.append("What is left is too small to train on, so only the heuristics are measured.")
    return Evaluation(job.name, notes, tables, trial)


def _parts(trial: Trial) -> pd.DataFrame:
    wanted = trial.holdout.wanted()
    test = Part(people=int(np.count_nonzero(wanted)), links=wanted.sum(), window=trial.holdout.window)
    rows = {}
    for name, part in (trial.model.parts | {"test": test}).items():
        first, last = map(_date, part.window) if part.window else (None, None)
        rows[name] = {"people": part.people, "links": part.links, "from": first, "to": last}
    return pd.DataFrame.from_dict(rows, orient="index")


def _date(seconds: float) -> str:
    """Numbers that cannot be epoch seconds, such as a counter's, are shown as they are."""
    is_date = 1e7 < abs(seconds) < 1e10
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%d %H:%M:%S") if is_date else f"{seconds:g}"


def _misses(trial: Trial) -> pd.DataFrame:
    """Where the test links are lost, step by step."""
    top, rankings = trial.graph.job.top, trial.rankings()
    pairs, values = rankings[trial.model.ranker]
    found = {
        "candidates": (trial.candidates, trial.linked(trial.candidates)),
        "shortlist": (trial.shortlists, trial.linked(trial.shortlists)),
        "suggested": (pairs, trial.linked(pairs) & (pairs.rank(values, top) < top)),
    }
    active = trial.wanted > 0
    recall = {name: (rows.total(hit)[active] / trial.wanted[active]).mean() for name, (rows, hit) in found.items()}
    length = [trial.candidates.sizes.mean(), trial.shortlists.sizes.mean(), np.minimum(pairs.sizes, top).mean()]
    return pd.DataFrame({"recall": recall}).assign(pairs_per_person=length)


def _spread(suggested: ndarray, is_target: ndarray) -> dict[str, float]:
    """The share of targets that these lists reach, and the Gini coefficient of how often each is suggested."""
    times = np.sort(np.bincount(suggested, minlength=len(is_target))[is_target])
    gini = (2 * np.arange(1, len(times) + 1) - len(times) - 1) @ times / max(len(times) * times.sum(), 1)
    return {"coverage": float(np.mean(times > 0)), "concentration": float(gini)}


def _calibration(trial: Trial) -> pd.DataFrame:
    """Of the shortlists of those who were in the graph before the test, in ten bands of score."""
    pairs = trial.shortlists
    score = trial.model.score(pairs).score
    weight = pairs.each(trial.stands_for * (trial.graph.links.degree[pairs.people] > 0))
    rows = pd.DataFrame({"score": score * weight, "linked": trial.linked(pairs) * weight, "pairs": weight})
    rows = rows.iloc[np.argsort(score)].query("pairs > 0")
    # Bands of equal expected links, so that each is measured about as well as the others.
    sums = rows.groupby(
        np.ceil(10 * rows["score"].cumsum() / rows["score"].sum()).clip(1, 10).astype(int).to_numpy()
    ).sum()
    return sums.assign(
        score=sums["score"] / sums["pairs"],
        linked=sums["linked"] / sums["pairs"],
        pairs=sums["pairs"].round().astype(int),
    )


def _band_names() -> list[str]:
    ends = [*DEGREE_BOUNDS[1:], None]
    return [
        f"{low}+" if end is None else f"{low}-{end - 1}" if end - 1 > low else str(low)
        for low, end in zip(DEGREE_BOUNDS, ends, strict=True)
    ]
