import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from graphs import FLAGS, contents

from linkcast import Linkcast


def test_the_demo_shows_suggestions_and_leaves_the_users_database_alone(database, spawn):
    Path("linkcast.toml").write_text("nonsense = 1")
    before, process = contents(database), spawn("demo")
    assert process.wait(300) == 0
    assert all(text in process.log.read_text() for text in ("may know", "mutual (", "adamic_adar", "[s:SUGGESTED"))
    assert contents(database) == before


def test_help_imports_nothing_heavy():
    program = "import sys, linkcast.cli; print({'numpy', 'neo4j', 'pandas', 'pydantic'} & set(sys.modules))"
    assert (
        subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout == "set()\n"
    )


@pytest.mark.usefixtures("tiny")
def test_commands_need_no_flags_with_one_job_and_a_name_with_more(cli):
    assert "No job has run" in cli("suggest", 1).err
    assert "would create 200" in cli("run", *FLAGS, "--top", 5, "--dry-run").out
    assert cli("run", *FLAGS, "--top", 5).code == 0
    assert "200 unchanged" in cli("run").out
    assert "mutual (" in cli("suggest", 1).out
    assert len(json.loads(cli("suggest", 1, "--live", "--json").out)) == 5
    assert "No User has the id 'x'" in cli("suggest", "x").err
    assert cli("export", "out.csv").code == 0
    assert list(pd.read_csv("out.csv")) == ["source", "target", "rank", "score"]
    assert len(cli("score", "out.csv").out.splitlines()) == 201
    assert "not calibrated" in cli("status").out

    assert cli("run", *FLAGS, "--undirected", "--job", "friends").code == 0
    for command in (["suggest", 1], ["export", "out.csv"], ["clean"]):
        assert "--job: User-FOLLOWS, friends" in cli(*command).err
    assert "Removed 400" in cli("clean", "--job", "friends").out
    assert "Removed 200" in cli("clean").out


@pytest.mark.usefixtures("tiny")
def test_flags_beat_the_environment_which_beats_the_file(cli, monkeypatch):
    Path("linkcast.toml").write_text('label = "User"\ntype = "FOLLOWS"\ntop = 1\n[jobs.a]\n[jobs.b]\ntop = 2\n')

    def planned(*flags):
        return [
            json.loads(line)["created"] // 40 for line in cli("run", "--dry-run", "--json", *flags).out.splitlines()
        ]

    assert planned() == [1, 2]
    Path(".env").write_text("LINKCAST_TOP=3\n")
    assert planned("--job", "b") == [3]
    monkeypatch.setenv("LINKCAST_TOP", "4")
    assert planned() == [4, 4]
    assert planned("--top", 5) == [5, 5]


@pytest.mark.usefixtures("database")
@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("lable = 'User'", "no setting 'lable'. Did you mean 'label'?"),
        ("label = 'User'", "type is missing"),
        ("label = 'U'\ntype = 'F'\ntop = 5000", "top = 5000"),
        ("label = 'U'\ntype = 'F'\n[model]\nmembrs = []", "'model.membrs'. Did you mean 'members'?"),
        ("label = 'U'\ntype = 'F'\n[model]\nmembers = ['magic']", "no member 'magic'"),
        ("label = 'U'\ntype = 'SUGGESTED'", "linkcast's own"),
        ("[schedule]\nevery = 'often'", "not a duration"),
        ("label = ", "not TOML"),
    ],
)
def test_a_bad_config_gets_one_message(cli, config, message):
    Path("linkcast.toml").write_text(config)
    outcome = cli("run")
    assert (outcome.code, len(outcome.err.splitlines())) == (2, 1)
    assert message in outcome.err


@pytest.mark.usefixtures("tiny")
def test_a_notebook_gets_names_and_features_with_its_own_driver_and_no_write(database):
    database.write("MATCH (n:User) SET n.name = 'Person ' + n.id")
    before = contents(database)
    with Linkcast(database.driver, label="User", type="FOLLOWS") as linkcast:
        found = linkcast.preview([1, 2])
    assert found["target_name"].tolist() == [f"Person {key}" for key in found["target"]]
    assert {"rank", "score", "reason", "adamic_adar", "jaccard_followers"} <= set(found)
    assert contents(database) == before
