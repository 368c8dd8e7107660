"""The protocol of Channabasava and Raghavendra 2022: tell hidden links from as many random pairs."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy import ndarray
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

from linkcast.config import DEFAULT_MEMBERS, Job
from linkcast.connector.database import Database
from linkcast.connector.snapshot import Snapshot, pair_codes, pair_ends
from linkcast.cores import in_parallel
from linkcast.errors import TooSmallError
from linkcast.progress import stage
from linkcast.trainer.ensemble import Members, majority
from linkcast.trainer.evaluation.tables import Evaluation
from linkcast.trainer.evaluation.trial import hide_test
from linkcast.trainer.examples import Examples
from linkcast.trainer.features import families_of
from linkcast.trainer.graph import Graph
from linkcast.trainer.holdout import Holdout, hide
from linkcast.trainer.pair_scoring import features_of
from linkcast.trainer.pairs import Columns
from linkcast.trainer.pipeline import Pipeline
from linkcast.trainer.scaling import Scaler

MOST_LINKS, FEWEST_LINKS, MOST_HOLDOUTS = 5_000, 10, 8
PAPER_MEMBERS = ("logistic", "tree", "svm", "descent_1", "descent_2")
SELECTORS = ("none", "rank_sum", "correlation", "pca")
# The majority vote's figures in the paper, by selector, on 1,862,220 nodes and 9,437,519 links.
PUBLISHED = {
    "accuracy": (0.971, 0.984, 0.951, 0.961),
    "precision": (0.93, 0.93, 0.93, 0.85),
    "recall": (0.99, 0.99, 0.99, 0.98),
    "f_measure": (0.97, 0.97, 0.97, 0.89),
}
_MEASURES = {
    "accuracy": metrics.accuracy_score,
    "precision": metrics.precision_score,
    "recall": metrics.recall_score,
    "f_measure": metrics.f1_score,
}


@dataclass(frozen=True)
class Balanced:
    """Hidden links and as many random pairs that are no link, taking turns."""

    source: ndarray
    target: ndarray
    columns: Columns

    @property
    def linked(self) -> ndarray:
        return np.arange(len(self.source)) % 2 == 0


def evaluate(snapshot: Snapshot, job: Job, database: Database) -> Evaluation:
    with stage("features"):
        training, test = balanced_sets(hide_test(snapshot, job), job, database)
    own_members = job.model.members != DEFAULT_MEMBERS
    if not job.model.features and not job.bipartite:
        training, test = (Balanced(part.source, part.target, _paper_columns(part.columns)) for part in (training, test))
    found: dict[str, dict[str, dict[str, float]]] = {name: {} for name in (*_MEASURES, "auc")}
    with stage("train", len(SELECTORS)) as advance:
        for selector in SELECTORS:
            members = job.model.members if own_members else PAPER_MEMBERS
            chances = member_chances(training, test, job, members=members, selector=selector)
            votes = {name: chance > 0.5 for name, chance in chances.items()}
            votes["majority"] = majority(np.sum(list(votes.values()), axis=0), len(votes))
            for name, measure in _MEASURES.items():
                found[name][selector] = {member: measure(test.linked, vote) for member, vote in votes.items()}
            chances["soft_vote"] = np.mean(list(chances.values()), axis=0)
            found["auc"][selector] = {name: metrics.roc_auc_score(test.linked, c) for name, c in chances.items()}
            advance(1)
    tables = {name: pd.DataFrame(rows).T for name, rows in found.items()}
    for name, figures in PUBLISHED.items():
        tables[name]["published"] = figures
    notes = [
        f"{len(test.source) // 2:,} hidden links against as many random pairs, on {len(test.columns)} features.",
        "This is far easier than ranking: random pairs are mostly far apart, while a list must choose among near ones.",
    ]
    return Evaluation(job.name, notes, tables)


def balanced_sets(test: Holdout, job: Job, database: Database) -> tuple[Balanced, Balanced]:
    """Pairs to train on, from holdouts of what the test leaves visible, and pairs to test on."""
    holdouts: list[Holdout] = []
    links, visible = 0, test.visible
    while len(holdouts) < MOST_HOLDOUTS and links < MOST_LINKS:
        holdouts.append(holdout := hide(visible, job, salt=len(holdouts) + 1))
        links += len(holdout.hidden) // (1 + job.undirected)
        visible = holdout.visible if holdout.window else visible
    learned = {name: family.learn(Graph(holdouts[-1].visible, job)) for name, family in families_of(job).items()}

    def pairs_of(numbered: tuple[int, Holdout]) -> Balanced:
        graph = Graph(numbered[1].visible, job)
        source, target = balanced_pairs(numbered[1], graph, [job.model.seed, numbered[0]])
        return Balanced(source, target, features_of(Pipeline(graph, database, learned), source, target))

    tested, *parts = in_parallel(pairs_of, enumerate([test, *holdouts]))
    parts = [part for part in parts if len(part.source)]
    if min(sum(len(part.source) for part in parts), len(tested.source)) < 2 * FEWEST_LINKS:
        raise TooSmallError(
            f"The graph is too small for this protocol, which needs {FEWEST_LINKS} links and non-links."
        )
    source, target = (np.concatenate([getattr(part, end) for part in parts]) for end in ("source", "target"))
    return Balanced(
        source, target, {name: np.concatenate([p.columns[name] for p in parts]) for name in tested.columns}
    ), tested


def balanced_pairs(holdout: Holdout, graph: Graph, seed: list[int]) -> tuple[ndarray, ndarray]:
    random, nodes, ties = np.random.default_rng(seed), graph.nodes, graph.links.ties
    # With times, someone without a visible link has yet to join, and being in the graph at all gives them away.
    present = (graph.links.degree > 0) | (holdout.window is None)
    links = random.permutation(holdout.hidden[np.logical_and(*(present[end] for end in pair_ends(holdout.hidden)))])
    links = links[~pd.Index(pair_codes(*pair_ends(links), ordered=not graph.job.undirected)).duplicated()][:MOST_LINKS]
    source, target = (
        random.choice(np.flatnonzero(among & present), 4 * len(links)) for among in (nodes.is_source, nodes.is_target)
    )
    others = pair_codes(source, target)[source != target]
    others = others[~pd.Index(others).isin(np.r_[holdout.hidden, ties.outward_codes()])]
    count = min(len(links), len(others))
    return pair_ends(np.c_[links[:count], others[:count]].ravel())


def member_chances(training: Balanced, test: Balanced, job: Job, **learning: object) -> dict[str, ndarray]:
    """Each member's calibrated chance for the test pairs. A link and its random pair make a list of two."""
    scaler, linked = Scaler.fit(training.columns), training.linked
    features = scaler.transform(training.columns)
    examples = Examples(features, linked, np.ones(len(linked)), np.arange(0, len(linked) + 1, 2))
    members = Members.fit(examples, job.model.model_copy(update=learning))
    trained, tested = members.margins(features), members.margins(scaler.transform(test.columns))
    return {
        name: LogisticRegression().fit(margin[:, None], linked).predict_proba(tested[name][:, None])[:, 1]
        for name, margin in trained.items()
    }


def _paper_columns(columns: Columns) -> Columns:
    """The paper's eleven, or for undirected links the six that those come down to."""
    sides = ("followers", "followees") if "common_followers" in columns else ("neighbours",)
    names = [f"{kind}_{side}" for side in sides for kind in ("common", "jaccard", "cosine", "source", "target")]
    return {
        name: columns[name if name in columns else name.removesuffix("_neighbours")] for name in [*names, "adamic_adar"]
    }
