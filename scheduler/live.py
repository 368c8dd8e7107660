"""Score one person now, from their surroundings and what runs have stored."""

from dataclasses import replace

import numpy as np
import pandas as pd

from linkcast.config import Job
from linkcast.connector.database import Database
from linkcast.connector.lookup import LIST_COLUMNS, Person, find_nodes, names_of
from linkcast.connector.neighbourhood import Neighbourhood
from linkcast.connector.records import JobRecord, read_stored
from linkcast.errors import ConfigError, DataError
from linkcast.scheduler.models import stored_model
from linkcast.trainer.candidates import Proposer
from linkcast.trainer.features import families_of
from linkcast.trainer.overview import Overview
from linkcast.trainer.pipeline import Pipeline
from linkcast.trainer.ranking import suggestible, top_of

RINGS = (100, 60)  # Nodes whose links are read: first among the person's neighbours, then among the nearest others.


class LiveScorer:
    """Holds one run's model and overview, so that a warm process reads them once."""

    def __init__(self, database: Database, record: JobRecord, job: Job) -> None:
        self._database, self.record, self._job = database, record, job
        if far := [name for name, family in families_of(self._job).items() if not family.local]:
            raise ConfigError(
                f"Live scoring reads one neighbourhood, and the features {', '.join(far)} need the whole graph."
            )
        if not (model := stored_model(database, record.job)):
            raise DataError(f"The job {record.name!r} has no model that can be used. Run it first.")
        self._model, self._overview = model, Overview.from_bytes(read_stored(database, record.name, "overview"))

    def suggest(self, person: Person) -> pd.DataFrame:
        database, job = self._database, self._job
        if job.within and person.tenant is None:
            return pd.DataFrame(columns=LIST_COLUMNS)
        around = Neighbourhood(database, job, person.id)
        trending = self._overview.popular.get(str(person.tenant) if job.within else "", [])
        popular = [
            node.id for node in find_nodes(database, job, trending, targets=True) if node.tenant == person.tenant
        ]
        around.expand(around.nearest(RINGS[0]))
        around.expand(np.r_[around.nearest(RINGS[1]), popular].astype(np.int64))

        rough = self._overview.graph(around.snapshot(), job)
        me = rough.nodes.locate(np.array([person.id]))
        if me[0] < 0:
            raise DataError(f"The {job.label} {person.key!r} has just been deleted.")
        around.expand(rough.nodes.ids[Proposer(rough).propose(me).target])

        # Only those whose own links have been read can be judged fairly.
        snapshot = around.snapshot()
        nodes = replace(
            snapshot.nodes, is_target=snapshot.nodes.is_target & np.isin(snapshot.nodes.ids, around.expanded)
        )
        graph = self._overview.graph(replace(snapshot, nodes=nodes), job)
        pipeline = Pipeline(graph, database, self._model.learned, self._overview.full_summaries)
        table = suggestible(pipeline, self._model, nodes.locate(np.array([person.id])))[1]
        table = top_of(table[around.allowed(nodes.ids[table["target"]])], job.top)
        target = table["target"].to_numpy()
        table = table.assign(target=nodes.keys[target], name=names_of(database, nodes.ids[target]))
        return table.astype({"reason": str})[LIST_COLUMNS].reset_index(drop=True)
