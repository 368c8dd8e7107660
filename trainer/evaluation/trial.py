"""Hide the newest links, train on the rest, and rank for the people who made them."""

from dataclasses import dataclass

from numpy import ndarray

from linkcast.config import Job
from linkcast.connector.database import Database
from linkcast.connector.snapshot import Snapshot, scramble
from linkcast.cores import in_parallel
from linkcast.errors import TooSmallError
from linkcast.progress import stage
from linkcast.trainer.graph import Graph
from linkcast.trainer.heuristics import heuristic, rivals_of
from linkcast.trainer.holdout import Holdout, hide
from linkcast.trainer.lessons import draw
from linkcast.trainer.model import ENSEMBLE, Model, Scores
from linkcast.trainer.pairs import Pairs
from linkcast.trainer.pipeline import Pipeline
from linkcast.trainer.ranking import shortlist
from linkcast.trainer.shards import shards
from linkcast.trainer.training import train

MOST_PEOPLE, IDLE_PEOPLE, FEWEST_LINKS = 5_000, 2_000, 10


@dataclass(frozen=True)
class Trial:
    holdout: Holdout
    graph: Graph
    model: Model
    wanted: ndarray  # By person, as is the next.
    stands_for: ndarray
    candidates: Pairs  # With one column for each heuristic.
    shortlists: Pairs  # With every feature.
    scores: Scores

    def rankings(self) -> dict[str, tuple[Pairs, ndarray]]:
        """The pairs that each ranker chooses among, and what it sorts them by."""
        found = {ENSEMBLE: (self.shortlists, self.scores.order)} if self.scores.chances else {}
        if self.scores.chances:
            found["hard_vote"] = self.shortlists, self.scores.hard_order
        found |= {name: (self.shortlists, chance) for name, chance in self.scores.chances.items()}
        return found | {name: (self.candidates, values) for name, values in self.candidates.columns.items()}

    def linked(self, pairs: Pairs) -> ndarray:
        return self.holdout.contains(pairs.source, pairs.target)


def hide_test(snapshot: Snapshot, job: Job, salt: int = 0) -> Holdout:
    holdout = hide(snapshot, job, salt=2**33 + job.model.seed + salt)
    if len(holdout.hidden) < FEWEST_LINKS or not len(holdout.visible.links):
        hidden = f"Of {len(snapshot.links):,} links a tenth is hidden, and a test needs {FEWEST_LINKS}"
        raise TooSmallError(f"The graph is too small to evaluate. {hidden}.")
    return holdout


def run_trial(holdout: Holdout, job: Job, database: Database) -> Trial:
    with stage("train"):
        model = train(holdout.visible, job, database)
    graph = Graph(holdout.visible, job)
    pipeline, wanted = Pipeline(graph, database, model.learned), holdout.wanted()
    idle = (wanted == 0) & graph.nodes.is_source & (graph.links.degree > 0)
    people, stands_for = draw([(wanted > 0, MOST_PEOPLE), (idle, IDLE_PEOPLE)], scramble(graph.nodes.fingerprint, 7))
    baselines = rivals_of(job)
    baselines += ["restart_walk"] * (job.model.ranker == "supervised_walk")  # The same walk with even strengths.

    def of_shard(part: ndarray) -> tuple[Pairs, Pairs]:
        candidates = pipeline.propose(part)
        values = {name: heuristic(name, candidates) for name in baselines}
        order = model.ensemble.shortlister.margin(candidates) if model.ensemble else values[baselines[0]]
        bare = Pairs(candidates.people, candidates.start, candidates.target, candidates.usual, values)
        return bare, pipeline.complete(shortlist(candidates, order, model.shortlist))

    with stage("test", len(people)):
        candidates, shortlists = map(Pairs.stack, zip(*in_parallel(of_shard, shards(graph, people)), strict=True))
    if not len(candidates):
        raise TooSmallError("The graph is too small to evaluate: nobody has a candidate.")
    scores = model.ensemble.score(shortlists) if model.ensemble else model.score(shortlists)
    people = candidates.people
    return Trial(holdout, graph, model, wanted[people], stands_for[people], candidates, shortlists, scores)
