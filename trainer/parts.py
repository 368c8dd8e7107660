"""Check the parts that a job names, before any work is done."""

from linkcast.config import Job
from linkcast.errors import ConfigError
from linkcast.trainer.features import families_of
from linkcast.trainer.heuristics import heuristics_of
from linkcast.trainer.members import name_of


def check_parts(job: Job) -> None:
    for member in job.model.members:
        name_of(member)
    rankers = [*heuristics_of(job), *(name for name, family in families_of(job).items() if family.ranks)]
    if job.model.ranker and job.model.ranker not in rankers:
        raise ConfigError(f"There is no ranker {job.model.ranker!r} for this job. Choose from: {', '.join(rankers)}.")
