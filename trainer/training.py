"""Train a model: hide links, learn to find them again, calibrate, and check that it beats the heuristics."""

from datetime import UTC, datetime
from importlib import import_module
from typing import Any

import numpy as np

from linkcast.config import Job
from linkcast.connector.database import Database
from linkcast.connector.snapshot import Snapshot
from linkcast.cores import in_parallel
from linkcast.progress import log
from linkcast.trainer.calibration import Appetite, Calibration
from linkcast.trainer.ensemble import Members, vote_weights
from linkcast.trainer.examples import Examples
from linkcast.trainer.features import families_of
from linkcast.trainer.graph import Graph
from linkcast.trainer.heuristics import heuristic, heuristics_of, rivals_of
from linkcast.trainer.lessons import Lesson, Lists, prepare_lessons
from linkcast.trainer.members.listwise import network
from linkcast.trainer.metrics import ndcg
from linkcast.trainer.model import ENSEMBLE, Ensemble, Model, Part, Shortlister, heuristic_margin
from linkcast.trainer.ranking import shortlist, shortlist_size
from linkcast.trainer.scaling import Scaler

# Members read longer lists than they will be served, as far as Neo4j's work stays within this many pairs.
TRAINING_PAIRS = 60_000
SMALLEST_GRAPH = 500  # Links. Below that, more holdouts only hide the same few again.
FEWEST_LINKS = {"training": 60, "validation": 20}  # Hidden links, and as many other pairs, among the shortlists.
# Name: module with `examples_for(examples, pairs, graph)`. The plain holdout needs none.
STRATEGIES = {"positive_unlabelled": "linkcast.trainer.positive_unlabelled"}


def train(snapshot: Snapshot, job: Job, database: Database) -> Model:
    basics: dict[str, Any] = {
        "settings": job.learning_settings(),
        "trained_at": datetime.now(UTC),
        "links": len(snapshot.links),
        "shortlist": shortlist_size(job),
    }
    large_enough = len(snapshot.links) >= SMALLEST_GRAPH
    lessons, learned = prepare_lessons(snapshot, job, database) if large_enough else ([], {})
    candidates = [lesson.lists for lesson in lessons]
    if lessons and _enough(candidates):
        shortlister = _fit_shortlister(candidates, job)
        length = TRAINING_PAIRS // sum(int(lists.teaches.sum()) for lists in candidates)
        lists = Lists.stack(list(in_parallel(lambda lesson: _shortlists(lesson, shortlister, job, length), lessons)))
        if _enough([lists]):
            ensemble, quality = _fit_ensemble(lessons, lists, shortlister, job)
            judged = Lists.stack([part.of(part.validates & (part.wanted > 0)) for part in candidates])
            for name in rivals_of(job):
                values = heuristic(name, judged.pairs)
                quality[name] = float(ndcg(judged.pairs, values, judged.linked, judged.wanted, job.top).mean())
            ranker = job.model.ranker or max(quality, key=lambda name: quality[name])  # The ensemble wins a tie.
            if ranker != ENSEMBLE:
                ensemble = _with_heuristic(ensemble, ranker, lessons, job)
            parts = _parts(lessons, lists)
            return Model(**basics, ranker=ranker, ensemble=ensemble, learned=learned, quality=quality, parts=parts)

    ranker = heuristics_of(job)[0]
    log.warning("The graph is too small to train on: %s ranks, and scores are not calibrated.", ranker)
    if not learned:
        graph = Graph(snapshot, job)
        learned = {name: family.learn(graph) for name, family in families_of(job).items()}
    return Model(**basics, ranker=ranker, learned=learned)


def _enough(parts: list[Lists]) -> bool:
    linked = np.concatenate([lists.linked for lists in parts])
    validates = np.concatenate([lists.pairs.each(lists.validates) for lists in parts])
    for rows, fewest in ((~validates, FEWEST_LINKS["training"]), (validates, FEWEST_LINKS["validation"])):
        if min(np.count_nonzero(linked & rows), np.count_nonzero(~linked & rows)) < fewest:
            return False
    return True


def _examples(lists: Lists, scaler: Scaler, job: Job) -> Examples:
    weight = np.where(lists.linked, lists.gain(job.top), 1)
    return Examples(scaler.transform(lists.pairs.columns), lists.linked, weight, lists.pairs.start)


def _fit_shortlister(candidates: list[Lists], job: Job) -> Shortlister:
    training = Lists.stack([lists.of(lists.teaches) for lists in candidates])
    scaler = Scaler.fit(training.pairs.columns)
    fitted = network(_examples(training, scaler, job), job.model.seed, hidden=(32,), epochs=5)
    return Shortlister(scaler=scaler, network=fitted)


def _shortlists(lesson: Lesson, shortlister: Shortlister, job: Job, length: int) -> Lists:
    """For validation, the shortlists as they are served. For training, the best `length` of the lists that teach."""
    lists, candidates = lesson.lists, lesson.lists.pairs
    order = shortlister.margin(candidates)
    longer = (candidates.rank(order, length) < length) & ~candidates.each(lists.validates)
    lists = lesson.relabelled(shortlist(candidates, order, shortlist_size(job), keep=longer))
    useful = lists.validates | lists.teaches
    return lesson.relabelled(lesson.pipeline.complete(lists.pairs.rows(lists.pairs.each(useful))))


def _fit_ensemble(
    lessons: list[Lesson], lists: Lists, shortlister: Shortlister, job: Job
) -> tuple[Ensemble, dict[str, float]]:
    training, validation = lists.of(~lists.validates), lists.of(lists.validates)
    scaler = Scaler.fit(training.pairs.columns)
    examples = _examples(training, scaler, job)
    if job.model.strategy in STRATEGIES:
        oldest = lessons[-1].pipeline.graph  # With times, it has none of the links that any lesson hides.
        examples = import_module(STRATEGIES[job.model.strategy]).examples_for(examples, training.pairs, oldest)
    members = Members.fit(examples, job.model)

    pairs, linked = validation.pairs, validation.linked
    features = scaler.transform(pairs.columns)
    appetite = Appetite.fit(pairs, features, linked, validation.stands_for)
    margins, appetites = members.margins(features), appetite.of(pairs, features)
    fitted = in_parallel(
        lambda m: Calibration.fit(pairs, m, appetites, linked, validation.stands_for), margins.values()
    )
    calibrations = dict(zip(margins, fitted, strict=True))
    chances = np.array([calibrations[name].chance(pairs, margin, appetites) for name, margin in margins.items()])

    # Each half of the people is judged under weights learned from the other half.
    gain, half = validation.gain(job.top), pairs.source % 2 == 0
    crossed = np.where(half, *(vote_weights(pairs, chances, gain * other) @ chances for other in (~half, half)))
    quality = ndcg(pairs, crossed, linked, validation.wanted, job.top)[validation.wanted > 0].mean()
    ensemble = Ensemble(
        shortlister=shortlister,
        scaler=scaler,
        members=members,
        appetite=appetite,
        calibrations=calibrations,
        weights=vote_weights(pairs, chances, gain),
        threshold=np.average(linked, weights=pairs.each(validation.stands_for)),
    )
    return ensemble, {ENSEMBLE: float(quality)}


def _with_heuristic(ensemble: Ensemble, ranker: str, lessons: list[Lesson], job: Job) -> Ensemble:
    """Calibrate a heuristic on the shortlists that it chooses itself."""

    def own_shortlists(lesson: Lesson) -> Lists:
        pairs = lesson.lists.pairs.rows(lesson.lists.pairs.each(lesson.lists.validates))
        chosen = shortlist(pairs, heuristic(ranker, pairs), shortlist_size(job))
        return lesson.relabelled(lesson.pipeline.complete(chosen))

    lists = Lists.stack(list(in_parallel(own_shortlists, lessons)))
    lists = lists.of(lists.validates)
    pairs = lists.pairs
    appetites = ensemble.appetite.of(pairs, ensemble.scaler.transform(pairs.columns))
    margin = heuristic_margin(pairs, heuristic(ranker, pairs))
    calibration = Calibration.fit(pairs, margin, appetites, lists.linked, lists.stands_for)
    return ensemble.model_copy(update={"calibrations": ensemble.calibrations | {ranker: calibration}})


def _parts(lessons: list[Lesson], lists: Lists) -> dict[str, Part]:
    times = [time for lesson in lessons for time in lesson.holdout.window or ()]
    window = (min(times), max(times)) if times else None
    parts = {}
    for name, people in (("training", ~lists.validates), ("validation", lists.validates)):
        wanted = lists.wanted[people]
        parts[name] = Part(people=len(set(lists.pairs.people[people][wanted > 0])), links=wanted.sum(), window=window)
    return parts
