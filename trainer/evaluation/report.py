"""An evaluation as one HTML page that needs nothing beside it."""

import base64
import io
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from jinja2 import Environment
from matplotlib import rc_context
from matplotlib.figure import Figure
from numpy import ndarray
from sklearn.metrics import auc, average_precision_score, precision_recall_curve, roc_curve

from linkcast.trainer.evaluation.tables import Evaluation, readable
from linkcast.trainer.evaluation.trial import Trial
from linkcast.trainer.metrics import ndcg
from linkcast.trainer.model import ENSEMBLE, Ensemble

LINKED, OTHER = "#e8590c", "#4c6580"
_STYLE = {"font.size": 9, "axes.spines.top": False, "axes.spines.right": False, "text.parse_math": False}
IMPORTANCE_PEOPLE = 2_000


def render_report(evaluation: Evaluation) -> str:
    trial, plots, features = evaluation.trial, {}, {}
    with rc_context(_STYLE):  # type: ignore[arg-type]
        if trial and 0 < (linked := trial.linked(trial.shortlists)).sum() < len(linked):
            weight = trial.shortlists.each(trial.stands_for)
            plots["ROC and precision-recall, on the shortlists"] = _curves(trial, linked, weight)
            names = list(trial.shortlists.columns)
            if ensemble := trial.model.ensemble:
                importance = _importance(trial, ensemble)
                plots["Calibration"] = _calibration(evaluation.tables["calibration"])
                plots["Feature importance: nDCG lost when a feature is shuffled"] = _bars(importance.head(25))
                names = list(importance.index)
            features = {name: _feature(trial.shortlists[name], linked, weight) for name in names}
    template = Environment(autoescape=True).from_string(Path(__file__).with_name("report.html").read_text("utf-8"))
    tables = {name.replace("_", " "): readable(table) for name, table in evaluation.tables.items()}
    return template.render(evaluation=evaluation, tables=tables, plots=plots, features=features)


def _curves(trial: Trial, linked: ndarray, weight: ndarray) -> str:
    figure = Figure((10, 4), layout="constrained")
    roc, precision_recall = figure.subplots(1, 2)
    for name, values in (
        {ENSEMBLE if trial.scores.chances else trial.model.ranker: trial.scores.score} | trial.scores.chances
    ).items():
        style = {"color": LINKED, "linewidth": 2, "zorder": 3} if values is trial.scores.score else {"linewidth": 0.8}
        false, true, _ = roc_curve(linked, values, sample_weight=weight)
        roc.plot(false, true, label=f"{name} {auc(false, true):.3f}", **style)
        precision, recall, _ = precision_recall_curve(linked, values, sample_weight=weight)
        area = average_precision_score(linked, values, sample_weight=weight)
        precision_recall.plot(recall[:-1], precision[:-1], label=f"{name} {area:.3f}", **style)
    roc.set(xlabel="false positive rate", ylabel="true positive rate")
    precision_recall.set(xlabel="recall", ylabel="precision")
    roc.legend(title="AUC", frameon=False)
    precision_recall.legend(title="average precision", frameon=False)
    return _image(figure)


def _calibration(table: pd.DataFrame) -> str:
    figure = Figure((5, 4), layout="constrained")
    axes, end = figure.subplots(), table[["score", "linked"]].max(axis=None)
    axes.plot([0, end], [0, end], color=OTHER, linewidth=0.8, linestyle="--")
    axes.plot(table["score"], table["linked"], "o-", color=LINKED)
    axes.set(xlabel="mean score", ylabel="share that became links")
    return _image(figure)


def _importance(trial: Trial, ensemble: Ensemble) -> pd.Series:
    chosen = (trial.wanted > 0) & (np.cumsum(trial.wanted > 0) <= IMPORTANCE_PEOPLE)
    pairs, random = trial.shortlists.lists(chosen), np.random.default_rng(0)
    linked = trial.linked(pairs)

    def quality(shuffled: dict[str, ndarray]) -> float:
        order = ensemble.score(replace(pairs, columns=pairs.columns | shuffled)).order
        return float(ndcg(pairs, order, linked, trial.wanted[chosen], trial.graph.job.top).mean())

    whole = quality({})
    lost = {name: whole - quality({name: random.permutation(values)}) for name, values in pairs.columns.items()}
    return pd.Series(lost).sort_values(ascending=False)


def _bars(values: pd.Series) -> str:
    figure = Figure((8, 0.22 * len(values) + 0.6), layout="constrained")
    figure.subplots().barh(values.index[::-1], values.to_numpy()[::-1], color=OTHER)
    return _image(figure)


def _feature(values: ndarray, linked: ndarray, weight: ndarray) -> str:
    figure = Figure((4.6, 1.7))
    density, roc = figure.subplots(1, 2, width_ratios=[2, 1], gridspec_kw={"bottom": 0.17, "left": 0.03, "right": 0.97})
    unit = np.median(np.abs(values[values != 0])) if values.any() else 1
    spread = np.arcsinh(values.astype(float) / unit)
    bins = np.histogram_bin_edges(spread, 30)
    for rows, colour in ((~linked, OTHER), (linked, LINKED)):
        heights = np.histogram(spread[rows], bins, weights=weight[rows], density=True)[0]
        density.stairs(heights, bins, fill=True, alpha=0.5, color=colour)
    ticks = bins[[0, 15, 30]]
    density.set(yticks=[], xticks=ticks, xticklabels=[f"{value:.2g}" for value in np.sinh(ticks) * unit])
    false, true, _ = roc_curve(linked, values, sample_weight=weight)
    roc.plot([0, 1], [0, 1], color=OTHER, linewidth=0.5)
    roc.plot(false, true, color=LINKED)
    roc.set(xticks=[], yticks=[], xlabel=f"AUC {auc(false, true):.2f}")
    return _image(figure)


def _image(figure: Figure) -> str:
    figure.savefig(buffer := io.BytesIO(), format="png", dpi=110)
    return "data:image/png;base64," + base64.b64encode(buffer.getvalue()).decode()
