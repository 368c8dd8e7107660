"""Suggest groups or tags to all people at once: each is a label that friends tend to share (see min_cut.py)."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from numpy import ndarray
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from linkcast.config import Job
from linkcast.cores import in_parallel
from linkcast.trainer.adjacency import OUT
from linkcast.trainer.features.family import Context, Family
from linkcast.trainer.features.landmarks import most_followed, places
from linkcast.trainer.graph import Graph
from linkcast.trainer.holdout import hide
from linkcast.trainer.min_cut import Affinities, clamp
from linkcast.trainer.pairs import Columns, Pairs

LABELS, ATTRIBUTES = 100, 1000  # The most common of each.
MOST_FRIENDS = 15  # Each person's strongest ties. One flow is solved for each label and each step of learning.
LEARNED_LABELS = 12  # The weights are shared by all labels, and learned on a spread of them.


@dataclass(frozen=True)
class Labelling:
    """A graph as a labelling problem. Arrays are [node, label]."""

    labels: ndarray
    member: ndarray
    features: ndarray  # [node, label, feature]
    network: Affinities

    @classmethod
    def of(cls, graph: Graph, labels: ndarray) -> "Labelling":
        size = len(graph.nodes)
        member = graph.links.ties.matrix(OUT)[:, labels].toarray()
        friends = sum(
            (layer.ties.matrix() for layer in graph.evidence.values() if not layer.has_things),
            sp.csr_array((size, size)),
        ).sign()
        things = [layer.ties.matrix()[:size, size:] for layer in graph.evidence.values() if layer.has_things]
        attributes = sp.hstack([sp.csr_array(member), *things], format="csr")
        common = np.argsort(-attributes[:, len(labels) :].sum(axis=0), kind="stable")[:ATTRIBUTES]
        attributes = attributes[:, np.r_[np.arange(len(labels)), len(labels) + common]]

        # How much each of a person's own attributes, other labels among them, raises the chance of each label.
        rate = (member.sum(axis=0) + 1) / (graph.nodes.is_source.sum() + 2)
        lift = np.log((attributes.T @ member + 5 * rate) / (attributes.sum(axis=0)[:, None] + 5) / rate)
        lift[np.arange(len(labels)), np.arange(len(labels))] = 0
        degree = np.maximum(friends.sum(axis=1), 1)
        share = (friends @ (member / np.sqrt(degree)[:, None])) / (friends @ degree**-0.5 + 0.3)[:, None]
        own = attributes @ lift / np.sqrt(np.maximum(attributes.sum(axis=1), 1))[:, None]
        columns = np.broadcast_arrays(
            1, np.log(rate) / 3, own, np.log(share + rate) / 3, (member.sum(axis=1) == 0)[:, None]
        )

        ties = sp.triu(friends, 1).tocoo()
        closeness = 1 / np.sqrt(degree[ties.row] * degree[ties.col])
        kept = np.argsort(-closeness, kind="stable")[: MOST_FRIENDS * size // 2]
        first, second = ties.row[kept], ties.col[kept]
        alike = np.log1p((attributes[first] * attributes[second]).sum(axis=1))
        network = Affinities(first, second, np.c_[closeness[kept], closeness[kept] * alike])
        return cls(labels, member > 0, np.stack(columns, axis=-1).astype(np.float32), network)

    def infer(self, theta: ndarray, eta: ndarray) -> tuple[ndarray, ndarray]:
        """The labels and margins of all, given those who are known members."""
        pairwise = self.network.pair_features @ eta

        def of_label(label: int) -> tuple[ndarray, ndarray]:
            return self.network.margins(clamp(self.features[:, label] @ theta, self.member[:, label] * 1), pairwise)

        found = list(in_parallel(of_label, range(len(self.labels))))
        chosen, margins = (np.array([each[at] for each in found]).reshape(self.member.shape[::-1]).T for at in (0, 1))
        return chosen, margins


class JointLabelling(Family):
    local, ranks = False, True

    @staticmethod
    def lacks(job: Job) -> str | None:
        has_friends = any(spec.type and spec.label in (None, job.label) for spec in job.evidence)
        return None if job.bipartite and has_friends else "a target_label, and evidence between people"

    @staticmethod
    def learn(graph: Graph) -> dict[str, ndarray]:
        holdout = hide(graph.snapshot, graph.job, salt=2**34, share=0.2)
        problem = Labelling.of(Graph(holdout.visible, graph.job), most_followed(graph, LABELS))
        truth = graph.links.ties.matrix(OUT)[:, problem.labels].toarray() > 0
        open_ = ~problem.member & graph.nodes.is_source[:, None]
        learned = {"independent": np.zeros(problem.features.shape[-1]), "eta": np.zeros(2)}
        if 0 < truth[open_].sum() < open_.sum():
            independent = LogisticRegression(fit_intercept=False, class_weight="balanced", solver="newton-cholesky")
            learned["independent"] = independent.fit(problem.features[open_].astype(float), truth[open_]).coef_[0]
        learned["theta"] = learned["independent"]

        def fit(label: int) -> tuple[ndarray, ndarray]:
            labels = np.where(truth[:, label], 1, -1)
            return problem.network.fit(problem.features[:, label], labels, learned["independent"], ~open_[:, label])

        sizes = (truth & open_).sum(axis=0)
        by_size = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
        if fits := list(in_parallel(fit, by_size[:: len(by_size) // LEARNED_LABELS + 1])):
            learned["theta"], learned["eta"] = (np.mean(part, axis=0) for part in zip(*fits, strict=True))
        return learned

    def __init__(self, context: Context) -> None:
        graph = context.graph
        problem = Labelling.of(graph, most_followed(graph, LABELS))
        self._place = places(graph, graph.nodes.fingerprint[problem.labels])
        margins = problem.infer(context.learned["theta"], context.learned["eta"])[1]
        # Learning weighs members and others alike, so a label's own rate is put back to compare between labels.
        chances = expit(margins.clip(-30, 30) + 3 * problem.features[:, :, 1])
        self._chances = np.c_[chances, np.zeros(len(graph.nodes))]

    def columns(self, pairs: Pairs) -> Columns:
        return {"joint_labelling": self._chances[pairs.source, self._place[pairs.target]]}
