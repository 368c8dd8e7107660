import tomllib
from pathlib import Path

import pytest
from graphs import create, small_world, stored_pairs


@pytest.mark.usefixtures("tiny")
def test_init_finds_the_schema_and_its_config_runs(database, cli):
    database.write("""
        CREATE (g:Group {id: 1}) WITH g MATCH (n:User) SET n.tenant_id = n.id % 2, n.is_private = n.id = 3
        CREATE (n)-[:JOINED]->(g)
        WITH count(*) AS people MATCH ()-[r:FOLLOWS]->()
        SET r.status = CASE id(r) % 9 WHEN 0 THEN 'pending' ELSE 'accepted' END
        WITH count(*) AS links MATCH (a:User {id: 1}), (b:User {id: 5}) CREATE (a)-[:BLOCKED]->(b) SET b:Banned""")
    assert cli("init").code == 0
    text = Path("linkcast.toml").read_text()
    assert tomllib.loads(text) == {
        "label": "User",
        "key": "id",
        "type": "FOLLOWS",
        "undirected": False,
        "time": "since",
        "where": {"status": ["accepted"]},
        "within": "tenant_id",
        "hide": {"labels": ["Banned"], "where": {"is_private": [True]}},
        "top": 10,
        "schedule": {"cron": "0 3 * * *"},
    }
    assert "BLOCKED (1)" in text
    assert '# type = "JOINED"' in text
    assert cli("run").code == 0
    assert "exists" in cli("init").err


@pytest.fixture
def authors(database):
    pairs = small_world(40, 120).to_numpy()[:, :2].tolist()
    create(database, "WROTE", [(a, paper) for paper, pair in enumerate(pairs) for a in pair], "Author", "Paper")
    create(database, "CITES", [(paper, paper // 2) for paper in range(1, 120)], "Paper")
    create(database, "TAGGED", [(paper, paper % 7) for paper in range(120)], "Paper", "Keyword")
    create(database, "JOINED", [(a, b // 2) for a, b in pairs[:60]], "Author", "Group")
    database.write("MATCH (p:Paper) SET p.year = 2000 + p.id % 20, p.format = 1, p.times = 2")
    database.write("MATCH (g:Group) SET g.private = g.id = 0")


@pytest.mark.usefixtures("authors")
@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ([], {"type": "WROTE", "through": "Paper", "time": "year"}),
        (
            ["--type", "JOINED"],
            {"type": "JOINED", "target_label": "Group", "target_key": "id", "hide": {"where": {"private": [True]}}},
        ),
    ],
)
def test_init_finds_links_to_and_through_things(cli, flags, expected):
    assert cli("init", *flags).code == 0
    found = tomllib.loads(Path("linkcast.toml").read_text())
    assert found == {"label": "Author", "key": "id", "top": 10, "schedule": found["schedule"]} | expected
    assert "created 380" in cli("run").out


@pytest.mark.usefixtures("authors")
def test_a_wrong_guess_is_told_what_the_database_has(cli):
    assert "Author-WROTE->Paper" in cli("init", "--label", "Author", "--type", "TAGGED").err
    assert "--through Paper" in cli("run", "--label", "Author", "--type", "WROTE").err


@pytest.mark.usefixtures("tiny")
def test_people_with_a_date_of_deletion_are_hidden(database, cli):
    database.write("MATCH (n:User) WHERE n.id < 5 SET n.deletedAt = datetime()")
    assert 'hide = { having = ["deletedAt"] }' in cli("init").out
    assert cli("run").code == 0
    assert min(target for _, target in stored_pairs(database)) == 5
