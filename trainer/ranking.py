"""From people to their lists: propose, shortlist, complete, vote and keep the best."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy import ndarray

from linkcast.config import Job
from linkcast.connector.snapshot import pair_codes
from linkcast.trainer.graph import Graph
from linkcast.trainer.model import Model, Scores
from linkcast.trainer.pairs import Pairs
from linkcast.trainer.pipeline import Pipeline

FREE_SHOWINGS, SINKING = 2, 0.85  # Each showing beyond the free ones multiplies the score by this.


@dataclass(frozen=True)
class Scored:
    pairs: Pairs
    scores: Scores


def shortlist_size(job: Job) -> int:
    return job.top + max(job.top // 5, 2)


def shortlist(candidates: Pairs, order: ndarray, size: int, keep: ndarray | bool = False) -> Pairs:
    """The best candidates by `order`, which become the usual pairs, and the rows to `keep` regardless."""
    chosen = (candidates.rank(np.where(candidates.usual, order, -np.inf), size) < size) & candidates.usual
    return replace(candidates, usual=chosen).rows(chosen | keep)


def score_candidates(pipeline: Pipeline, model: Model, candidates: Pairs, keep: ndarray | bool = False) -> Scored:
    order = model.shortlist_order(candidates) + np.log(_buoyancy(pipeline.graph, candidates))
    if pipeline.graph.job.max_exposure:  # Spare ones, for those who find their best targets taken.
        keep = keep | (candidates.rank(order, 2 * model.shortlist) < 2 * model.shortlist)
    pairs = pipeline.complete(shortlist(candidates, order, model.shortlist, keep))
    return Scored(pairs, model.score(pairs))


def suggestible(pipeline: Pipeline, model: Model, people: ndarray) -> tuple[Scored, pd.DataFrame]:
    """The scored shortlists, and a table of their pairs that pass the job's limits, each person's best first."""
    graph, job = pipeline.graph, pipeline.graph.job
    scored = score_candidates(pipeline, model, pipeline.propose(people))
    pairs, scores = scored.pairs, scored.scores
    buoyancy = _buoyancy(graph, pairs)
    score, order = scores.score * buoyancy, scores.order * buoyancy
    if job.vote == "hard" and scores.chances:
        score, order = scores.votes / len(scores.chances) * buoyancy, scores.hard_order * buoyancy
    rows = np.empty(len(pairs), np.int64)
    rows[pairs.each(pairs.start[:-1]) + pairs.rank(order, pairs.sizes.max(initial=0))] = np.arange(len(pairs))
    # Scores are rounded, since a float32 would reach Neo4j with noise that differs from run to run.
    score = np.round(score.astype(float), 6)
    passes = (score >= job.min_score) & (scores.votes >= (job.min_votes if scores.chances else 0))
    rows = rows[passes[rows]]
    mutual = pairs.columns.get("common_neighbours", np.zeros(len(pairs)))
    table = {
        "source": pairs.source[rows],
        "target": pairs.target[rows],
        "score": score[rows],
        "votes": scores.votes[rows],
        "reason": pd.Categorical.from_codes(_reasons(job, pairs, mutual)[rows], REASONS),
        "mutual": mutual[rows].astype(int),
    }
    return scored, pd.DataFrame(table, index=rows)


def top_of(table: pd.DataFrame, top: int) -> pd.DataFrame:
    rank = table.groupby("source", sort=False).cumcount() + 1
    return table.assign(rank=rank)[rank <= top]


REASONS = ["follows_you", "past_contact", "mutual", "shared", "nearby", "popular"]


def _reasons(job: Job, pairs: Pairs, mutual: ndarray) -> ndarray:
    """Private evidence has no say here, so a reason cannot give it away."""
    nothing = np.zeros(len(pairs))
    public = [
        f"{spec.describe()}.{walk}" for spec in job.evidence if spec.public for walk in ("shared", "contacts_links")
    ]
    signs = [
        pairs.columns.get("tie_in", nothing),
        pairs.columns.get("tie_out", nothing),
        mutual,
        sum((pairs.columns.get(name, nothing) for name in public), nothing),
        pairs["walk3"] + pairs["walk"],
        nothing + 1,
    ]
    return np.argmax(np.array(signs) > 0, axis=0)


def _buoyancy(graph: Graph, pairs: Pairs) -> ndarray:
    """One, or less for a suggestion that has been shown again and again and not taken."""
    if not len(graph.snapshot.shown):
        return np.ones(len(pairs), np.float32)
    times = graph.showings.reindex(pair_codes(pairs.source, pairs.target), fill_value=0).to_numpy(float)
    return SINKING ** np.clip(times - FREE_SHOWINGS, 0, 200)
