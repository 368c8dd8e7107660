import base64
import json
import pickle
import zlib
from pathlib import Path

import numpy as np
import pytest
from graphs import small_world, stored_lists

from linkcast.trainer.stored import _encode


class Trap:
    def __reduce__(self):
        return Path.touch, (Path("sprung"),)


def edited(data, change):
    model = json.loads(zlib.decompress(data))
    change(model)
    return zlib.compress(json.dumps(model).encode())


def test_a_cut_or_foreign_model_leads_to_retraining_and_runs_no_code(database, job):
    linkcast = job(model={"members": ["tree"]})
    linkcast.load(small_world(200, 2000))
    linkcast.run()
    good, lists = database.read("MATCH (m:LinkcastModel) RETURN m.model")[0][0], stored_lists(database)
    np.save("pickled.npy", np.array([Trap()]), allow_pickle=True)
    pickled_array = base64.b64encode(Path("pickled.npy").read_bytes()).decode()
    trapped_member = {"kind": "estimator", "dump": base64.b64encode(pickle.dumps(Trap())).decode()}

    def tree(model):
        return model["ensemble"]["members"]["fitted"]["tree"]

    for bad in (
        good[: len(good) // 2],
        "text",
        pickle.dumps(Trap()),
        edited(good, lambda model: model.update(format=99)),
        edited(good, lambda model: model["settings"].update(label="Other")),
        edited(good, lambda model: model["ensemble"].update(weights=pickled_array)),
        edited(good, lambda model: model["ensemble"]["scaler"]["names"].append("unknown")),
        edited(good, lambda model: tree(model).update(roots=_encode(np.array([10**9], np.uint32)))),
        edited(good, lambda model: tree(model).update(trapped_member)),
    ):
        database.write("MATCH (m:LinkcastModel) SET m.model = $bad", bad=bad)
        assert linkcast.run().trained
        assert stored_lists(database) == lists
    assert not Path("sprung").exists()


@pytest.mark.usefixtures("tiny")
def test_a_record_from_a_newer_release_is_left_alone(database, job, cli):
    job().run()
    database.write("MATCH (j:LinkcastJob) SET j.format = 99")
    assert "newer linkcast" in cli("run", "--label", "User", "--type", "FOLLOWS").err
