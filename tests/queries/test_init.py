import tomllib
from pathlib import Path

import pytest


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
