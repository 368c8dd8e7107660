"""The manual's examples, run as they stand."""

import re
import tomllib
from pathlib import Path

import pytest
from graphs import create, small_world

from linkcast.config import Evidence, Hide, Job, Learning, Schedule
from linkcast.trainer.features import OPTIONAL
from linkcast.trainer.members import MEMBERS
from linkcast.trainer.ranking import REASONS

ROOT = Path(__file__).parents[2]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.S)


@pytest.mark.parametrize("config", blocks("docs/configuration.md", "toml"), ids=["friends", "co-authors", "groups"])
def test_each_config_runs(database, cli, config):
    pairs = small_world(40, 150).to_numpy()[:, :2].tolist()
    create(database, "FRIEND", [(f"u{a}", f"u{b}", {"since": a + b, "status": "accepted"}) for a, b in pairs])
    create(database, "FOLLOWS", [(f"u{b}", f"u{a}") for a, b in pairs[:50]])
    create(database, "MEMBER_OF", [(f"u{a}", b // 2) for a, b in pairs], "User", "Group")
    create(database, "WROTE", [(a, paper) for paper, pair in enumerate(pairs) for a in pair], "Author", "Paper")
    create(database, "TAGGED", [(paper, paper % 7) for paper in range(150)], "Paper", "Keyword")
    database.write("MATCH (p:Paper) SET p.year = 2000 + p.id % 20")
    database.write("MATCH (u:User {id: 'u3'}) SET u:Banned, u.private = true")
    Path("linkcast.toml").write_text(config)
    outcome = cli("run")
    assert outcome.code == 0
    assert len(re.findall("created [1-9]", outcome.out)) == len(tomllib.loads(config).get("jobs", [1]))


@pytest.mark.usefixtures("tiny")
def test_the_python_examples_and_the_readmes_query(database, job, capsys):
    for example in blocks("docs/python.md", "python") + blocks("docs/methods.md", "python"):
        exec(example, {"driver": database.driver})
    assert "created 400" in capsys.readouterr().out
    (query,) = blocks("README.md", "cypher")
    assert [row["key"] for row in database.read(query, key=1)] == job().suggest(1)["target"].tolist()


def test_every_setting_and_part_is_documented():
    manual = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    settings = [name for section in (Job, Evidence, Hide, Learning, Schedule) for name in section.model_fields]
    assert not [name for name in (*settings, *OPTIONAL, *MEMBERS, *REASONS) if not re.search(rf"[`\[]{name}\b", manual)]
