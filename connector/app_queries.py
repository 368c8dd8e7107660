"""The Cypher that apps and Neo4j Browser run, in a job's own names."""

from linkcast.config import Job
from linkcast.connector.lookup import Person
from linkcast.cypher import render

_VIEWS = ("person_graph", "most_suggested", "last_runs", "style")
APP_QUERIES = ("suggestions", "mutual", "dismiss", "shown", "unlink", *_VIEWS)


def app_queries(job: Job, chosen: Person | None = None) -> dict[str, str]:
    """Ready Cypher for this job's schema, by name. The graph of a `chosen` person needs no parameters."""
    skipped = {"mutual"} if job.bipartite else {"unlink"} if job.through else set()
    return {name: render(f"apps/{name}", job=job, chosen=chosen) for name in APP_QUERIES if name not in skipped}
