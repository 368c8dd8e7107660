"""A job as release 0.1.0 stored it must open whole in every later release. Never write the file anew."""

import base64
import json
import zlib
from pathlib import Path

import pandas as pd
import pytest

from linkcast import Linkcast

STORED = json.loads(Path(__file__).with_name("format_1.json").read_text())


@pytest.mark.parametrize("later", [{}, {"format": 2, "shortlist": 15}], ids=["model 1", "model 2"])
def test_a_stored_job_opens_and_scores_as_it_did(database, job, later):
    job().load(pd.DataFrame(STORED["links"]))
    parts = {name: base64.b64decode(text) for name, text in STORED["model"].items()}
    parts["model"] = zlib.compress(json.dumps(json.loads(zlib.decompress(parts["model"])) | later).encode())
    database.write(
        """CREATE (j:LinkcastJob), (m:LinkcastModel {job: $job.name}), (r:LinkcastRun)
        SET j = $job, j.last_success = datetime($job.last_success), m += $parts,
        r = $run, r.started = datetime($run.started)""",
        job=STORED["job"],
        parts=parts,
        run=STORED["run"],
    )
    linkcast = Linkcast(database.driver, config=False)
    assert linkcast.status().runs[0].created == STORED["run"]["created"]
    assert len(linkcast.suggest(1, live=True)) == 10
    assert not linkcast.run().trained
    assert linkcast.suggest(1)["score"].tolist() == pytest.approx(STORED["scores"], rel=0.02)
