"""Who is never suggested, in the snapshot, in the write and in the read."""

import numpy as np
import pandas as pd
import pytest
from graphs import create, read, small_world, stored_lists, stored_pairs

from linkcast import DataError
from linkcast.connector.writing import Writer
from linkcast.cypher import render
from linkcast.trainer.graph import Graph
from linkcast.trainer.rule import allowed, rule_of

HIDE = {"labels": ["Banned"], "where": {"private": True}}


@pytest.mark.parametrize("settings", [{}, {"undirected": True}, {"repeat": True}, {"through": "Paper"}])
def test_python_and_cypher_apply_the_same_rule(database, settings):
    random = np.random.default_rng(0)
    rows = [(a, b, {"ok": bool(ok), "since": 1}) for a, b, ok in random.integers([16, 16, 4], size=(50, 3)).tolist()]
    create(database, "FOLLOWS", rows, "User", settings.get("through"))
    create(database, "ASKED", [(b, (a + 1) % 16, properties) for a, b, properties in rows[:12]])
    for type in ("BLOCKED", "MESSAGED", "VIEWED", "SUGGESTION_DISMISSED", "SUGGESTION_SHOWN"):
        create(database, type, random.integers(16, size=(8, 2)).tolist())
    database.write("MATCH (n:User) SET n.org = n.id % 5 = 0, n.private = n.id = 3 WITH n WHERE n.id = 4 SET n:Banned")
    snapshot, job = read(
        database, where={"ok": True}, time="since", within="org", hide=HIDE, ignore="VIEWED",
        evidence=[{"type": "MESSAGED"}, {"type": "ASKED", "where": {"ok": True}}], **settings,
    )  # fmt: skip
    rule, ids = rule_of(Graph(snapshot, job)), snapshot.nodes.ids
    for person in range(len(ids)):
        in_cypher = database.read(render("allowed_targets", job=job), person=int(ids[person]), ids=ids.tolist())[0][
            "allowed"
        ]
        in_python = allowed(rule, np.full(len(ids), person, np.int32), np.arange(len(ids), dtype=np.int32))
        assert in_cypher == ids[in_python].tolist()


@pytest.mark.usefixtures("tiny")
def test_forgotten_types_failed_filters_and_hidden_people(database, job):
    database.write(
        "MATCH ()-[r:FOLLOWS]->() SET r.status = 'accepted' WITH count(*) AS n CREATE (:Banned {private: false})"
    )
    linkcast = job(where={"status": "accepted"}, hide=HIDE)
    linkcast.run()
    blocked, blocker, pending, banned, private = (row[0] for row in stored_lists(database)[0][:5])
    create(database, "BLOCKED", [(0, blocked), (blocker, 0)])
    create(database, "FOLLOWS", [(pending, 0, {"status": "pending"})])
    database.write("MATCH (a:User {id: $a}), (b:User {id: $b}) SET a:Banned, b.private = true", a=banned, b=private)
    gone = {blocked, blocker, pending, banned, private}
    assert not gone & set(linkcast.suggest(0)["target"])
    assert not gone & set(linkcast.suggest(0, live=True)["target"])
    assert not gone & set(linkcast.export().query("source == 0")["target"])

    assert linkcast.run().findings["BLOCKED relationships that bar their pairs"] == 2
    pairs = stored_pairs(database)
    assert len(stored_lists(database)[0]) == 10
    assert not {
        (a, b)
        for a, b in pairs
        if b in (banned, private) or (a == 0 and b in gone) or (b == 0 and a in (blocked, blocker, pending))
    }
    assert not {banned, private} & {name for a, b in list(pairs)[:100] for name in linkcast.mutual(a, b)}


@pytest.mark.usefixtures("tiny")
@pytest.mark.parametrize("already_stored", [False, True])
def test_a_block_between_scoring_and_writing_leaves_no_suggestion(database, job, monkeypatch, already_stored):
    best = int(job().preview([0])["target"][0])
    if already_stored:
        job().run()
    replace = Writer.replace

    def block_first(*arguments, **keywords):
        create(database, "BLOCKED", [(best, 0)])
        return replace(*arguments, **keywords)

    monkeypatch.setattr(Writer, "replace", block_first)
    job().run()
    assert len(stored_lists(database)[0]) == 9
    assert (0, best) not in stored_pairs(database)


@pytest.mark.parametrize("within", ["org", {"path": ["IN"], "label": "Org"}])
def test_nothing_crosses_among_1000_unequal_tenants(database, job, within):
    random, sizes = np.random.default_rng(0), [300, 40, 20, *np.random.default_rng(1).integers(1, 7, 997)]
    people = pd.DataFrame([(org, key) for org, size in enumerate(sizes) for key in range(size)], columns=["org", "id"])
    first = np.cumsum([0, *sizes])
    links = [first[org] + random.integers(size, size=(2 * size, 2)) for org, size in enumerate(sizes)]
    links += [small_world(300, 3000)[["source", "target"]].to_numpy(), random.integers(len(people), size=(1500, 2))]
    database.write("CREATE INDEX FOR (n:User) ON (n.id)")
    database.write(
        """UNWIND range(0, 999) AS i CREATE (o:Org {id: i}) WITH collect(o) AS orgs CREATE (g:Group) WITH orgs, g
        UNWIND $people AS p WITH g, p, orgs[p[0]] AS o
        CREATE (g)<-[:JOINED]-(n:User {org: p[0], id: p[1], name: p[0]})-[:IN]->(o)
        WITH collect(n) AS users CREATE (lost:User {id: 0}) WITH users + lost AS users
        UNWIND $links AS link WITH users[link[0]] AS a, users[link[1]] AS b CREATE (a)-[:FOLLOWS]->(b)""",
        people=people.to_numpy().tolist(),
        links=[*np.vstack(links).tolist(), [-1, 0], [1, -1]],
    )
    linkcast = job(within=within, evidence=[{"type": "JOINED", "label": "Group"}])
    assert linkcast.run().created > 4000
    crossing = "MATCH (a)-[s:SUGGESTED]->(b) WHERE NOT coalesce(a.org = b.org, false) RETURN count(s)"
    assert database.read(crossing)[0][0] == 0
    miscounted = """MATCH (a)-[s:SUGGESTED]->(b) WHERE a.org > 2 AND s.mutual <>
        COUNT { MATCH (a)-[:FOLLOWS]-(z)-[:FOLLOWS]-(b) WHERE z.org = a.org AND z <> a AND z <> b RETURN DISTINCT z }
        RETURN count(s)"""
    assert database.read(miscounted)[0][0] == 0
    for org in (1, 2):
        for live in (False, True):
            found = linkcast.suggest(0, tenant=org, live=live)
            assert set(found["name"]) == {org}
            assert {name for other in found["target"] for name in linkcast.mutual(0, other, tenant=org)} <= {org}

    moved = int(linkcast.suggest(0, tenant=1)["target"][0])
    database.write(
        "MATCH (n:User {org: 1, id: $id})-[r:IN]->(), (o:Org {id: 9}) DELETE r CREATE (n)-[:IN]->(o) SET n.org = 9",
        id=moved,
    )
    assert moved not in set(linkcast.suggest(0, tenant=1)["target"])


@pytest.mark.usefixtures("tiny")
def test_a_reason_never_gives_private_evidence_away(database, job):
    create(database, "FOLLOWS", [(100, 101)])
    create(database, "JOINED", [(100, "g"), (0, "g")], "User", "Group")
    for public, reason in ((False, "popular"), (True, "shared")):
        found = job(top=50, evidence=[{"type": "JOINED", "label": "Group", "public": public}]).preview([100])
        assert found.set_index("target")["reason"][0] == reason


@pytest.mark.usefixtures("tiny")
def test_a_job_does_not_lose_its_protections_by_accident(database, job):
    database.write("MATCH (n:User) SET n.private = n.id < 5, n.org = 1")
    with pytest.raises(DataError, match="misses the stored value True"):
        job(hide={"where": {"private": "true"}}).run()
    job(hide={"where": {"private": True}}, within="org").run()
    for careless in (job(), job(within="org")):
        with pytest.raises(DataError, match="these settings lack it"):
            careless.run()
    assert "private" in job().queries()["suggestions"]
    assert job().run(force=True).created > 0
    assert not set(job(hide={"where": {"private": True}}).export()["target"]) & set(range(5))


@pytest.mark.usefixtures("tiny")
def test_tenants_need_names_of_their_own(database, job):
    database.write(
        "UNWIND [0, 1] AS i CREATE (o:Org {name: 'Acme'}) WITH i, o MATCH (n:User {id: i}) CREATE (n)-[:IN]->(o)"
    )
    for name, message in (("name", "share the name 'Acme'"), ("id", "have no 'id'")):
        with pytest.raises(DataError, match=message):
            job(within={"path": "IN", "label": "Org", "property": name}).run()
