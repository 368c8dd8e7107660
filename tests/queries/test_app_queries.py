"""The Cypher that `linkcast queries` prints, through the official driver and through py2neo."""

import py2neo
import pytest
from graphs import stored_lists, stored_pairs

pytestmark = pytest.mark.usefixtures("tiny")


@pytest.fixture(params=["neo4j", "py2neo"])
def app(request, server, database, job):
    """Runs a printed query by name, as an app would."""
    job().run()
    queries = job().queries()
    if request.param == "neo4j":
        yield lambda name, **given: [row.data() for row in database.driver.execute_query(queries[name], given).records]
        return
    graph = py2neo.Graph(server.connection.uri, auth=("neo4j", server.connection.password.get_secret_value()))
    yield lambda name, **given: graph.run(queries[name], given).data()
    graph.service.connector.close()


def test_paging_and_mutual_connections(app, database):
    pages = [app("suggestions", key=0, skip=skip, limit=4) for skip in (0, 4, 8)]
    rows = [row for page in pages for row in page]
    assert [(row["key"], row["rank"], row["score"]) for row in rows] == stored_lists(database)[0]
    assert [len(app("mutual", key=0, other=row["key"], limit=99)) for row in rows] == [row["mutual"] for row in rows]


def test_dismissals_and_removed_links_hold_across_runs_and_clean(app, database, job):
    dismissed = stored_lists(database)[0][0][0]
    friend = database.read("MATCH (:User {id: 0})-[:FOLLOWS]->(b) RETURN b.id")[0][0]
    app("dismiss", key=0, other=dismissed)
    app("unlink", key=0, other=friend)
    assert dismissed not in [row["key"] for row in app("suggestions", key=0, skip=0, limit=10)]
    assert not database.read("MATCH (:User {id: 0})-[r:FOLLOWS]->({id: $id}) RETURN r", id=friend)
    job().clean()
    job(top=100).run()
    assert not {(0, dismissed), (0, friend)} & stored_pairs(database)


def test_a_suggestion_often_shown_sinks(app, database, job):
    best = stored_lists(database)[0][0][0]
    app("shown", key=0, others=[best])
    assert job().run().updated == 0
    for _ in range(8):
        app("shown", key=0, others=[best])
    job().run()
    assert stored_lists(database)[0][0][0] != best


def test_the_graph_views(app):
    assert len(app("person_graph", key=0)) == 10
    assert len(app("most_suggested")) == 10
    assert [row["outcome"] for row in app("last_runs")] == ["succeeded"]
