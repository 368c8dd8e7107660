"""The protocol of McAuley and Leskovec 2012: for each group or tag, rank and label all who are not known members."""

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score, balanced_accuracy_score

from linkcast.config import Job
from linkcast.connector.database import Database
from linkcast.connector.snapshot import Snapshot
from linkcast.errors import ConfigError, TooSmallError
from linkcast.progress import stage
from linkcast.trainer.evaluation.tables import Evaluation
from linkcast.trainer.evaluation.trial import hide_test
from linkcast.trainer.features.joint_labelling import LABELS, JointLabelling, Labelling
from linkcast.trainer.features.landmarks import most_followed
from linkcast.trainer.graph import Graph


def evaluate(snapshot: Snapshot, job: Job, database: Database) -> Evaluation:
    if needs := JointLabelling.lacks(job):
        raise ConfigError(f"This protocol needs {needs}.")
    holdout = hide_test(snapshot, job)
    graph = Graph(holdout.visible, job)
    with stage("train"):
        learned = JointLabelling.learn(graph)
    problem = Labelling.of(graph, most_followed(graph, LABELS))
    independent = problem.features @ learned["independent"]
    methods = {"joint": problem.infer(learned["theta"], learned["eta"]), "independent": (independent, independent)}
    rows = []
    for at, label in enumerate(problem.labels):
        people = np.flatnonzero(graph.nodes.is_source & ~problem.member[:, at])
        truth = holdout.contains(people, np.full(len(people), label))
        for name, (labels, margins) in methods.items() if 0 < truth.sum() < len(truth) else ():
            precision = average_precision_score(truth, margins[people, at])
            rows.append((name, precision, 1 - balanced_accuracy_score(truth, labels[people, at] > 0)))
    if not rows:
        raise TooSmallError("The graph is too small for this protocol: no label has both hidden members and others.")
    table = pd.DataFrame(rows, columns=["method", "mean_average_precision", "balanced_error"]).groupby("method").mean()
    note = f"Means over {len(rows) // 2} labels. `independent` judges each person alone, from the same features."
    return Evaluation(job.name, [note], {"labelling": table.rename_axis(None)})
