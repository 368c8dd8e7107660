"""Whether the stored model will do, and a new one if not."""

from datetime import UTC, datetime

import numpy as np

from linkcast.config import Job
from linkcast.connector.database import Database
from linkcast.connector.records import read_stored
from linkcast.connector.snapshot import Snapshot
from linkcast.errors import DataError
from linkcast.progress import log, stage
from linkcast.trainer.members import fit_of
from linkcast.trainer.model import ENSEMBLE, Model
from linkcast.trainer.pipeline import Pipeline

OUTGROWN = 2  # A model no longer fits a graph that has grown or shrunk by this factor.


def stored_model(database: Database, job: Job) -> Model | None:
    """The job's model, if it has one that opens and was trained with these settings."""
    if (data := read_stored(database, job.name, "model")) is None:
        return None
    try:
        model = Model.from_bytes(data)
    except DataError as error:
        log.warning("%s", error)
        return None
    if model.settings != job.learning_settings():
        log.info("The stored model was trained with other settings.")
        return None
    return model


def is_fresh(model: Model, job: Job, snapshot: Snapshot) -> bool:
    links = len(snapshot.links)
    # A graph that was too small to train on may be large enough after any change.
    fits = model.links / OUTGROWN <= links <= model.links * OUTGROWN if model.calibrated else links == model.links
    return fits and datetime.now(UTC) - model.trained_at < job.retrain_after


def works(model: Model, pipeline: Pipeline) -> bool:
    """Try a stored model on one person, which finds one that opens and yet does not fit this release's features."""
    try:
        pairs = pipeline.propose(np.argsort(-pipeline.graph.links.followees)[:1])
        model.shortlist_order(pairs)
        return bool(np.isfinite(model.score(pipeline.complete(pairs)).score).all())
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        log.warning("The stored model cannot be used (%s).", type(error).__name__)
        return False


def import_members(job: Job) -> None:
    """scikit-learn takes about as long to import as Neo4j does to plan a run's first queries."""
    for member in job.model.members:
        fit_of(member)


def new_model(database: Database, job: Job, snapshot: Snapshot, seconds: dict[str, float] | None = None) -> Model:
    with stage("train", seconds=seconds):
        from linkcast.trainer.training import train

        model = train(snapshot, job, database)
    if model.calibrated:
        figures = ", ".join(f"{name} {value:.3f}" for name, value in sorted(model.quality.items(), key=lambda q: -q[1]))
        log.info("nDCG@%d on validation: %s", job.top, figures)
        if model.ranker != ENSEMBLE and not job.model.ranker:
            log.warning("The ensemble did worse on validation than %s, which ranks in its place.", model.ranker)
    return model
