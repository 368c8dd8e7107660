"""Databases as they really are."""

from datetime import UTC, date, datetime

import pandas as pd
import pytest
from graphs import contents, create, read, small_world, stored_pairs

from linkcast import ConfigError, DataError


def test_the_key_is_the_unique_property_and_a_missing_index_is_reported(database, job, caplog):
    database.write(
        "UNWIND range(1, 4) AS i CREATE (:User {email: 'a' + i, id: i})-[:FOLLOWS]->(:User {email: 'b' + i})"
    )
    create(database, "FOLLOWS", [(1, 2)])
    assert read(database)[0].findings["User nodes skipped for having no id"] == 4
    assert "CREATE INDEX FOR (n:`User`) ON (n.`id`)" in caplog.text
    database.write("CREATE CONSTRAINT FOR (n:User) REQUIRE n.email IS UNIQUE")
    assert read(database)[1].key == "email"


def test_duplicate_keys_are_refused_with_examples(database):
    database.write("CREATE (:User {id: 'ann'})-[:FOLLOWS]->(:User {id: 'ann'})")
    with pytest.raises(DataError, match=r"not unique.*'ann'"):
        read(database)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"label": "Usr"}, "'Usr'.*Labels in use: User"),
        ({"type": "FOLLOW"}, "'FOLLOW'.*Types in use: FOLLOWS"),
        ({"time": "when"}, "'when'.*They have: since"),
        ({"weight": "since"}, "not a number"),
        ({"key": "uid"}, "'uid'.*They have: id"),
        ({"where": {"status": "ok"}}, "'status'.*They have: since"),
        ({"where": {"since": "ok"}}, "passes the filter"),
        ({"within": "org"}, "'org'"),
        ({"hide": {"labels": ["Baned"]}}, "'Baned'"),
        ({"hide": {"where": {"privat": True}}}, "'privat'"),
        ({"evidence": [{"type": "MESAGED"}]}, "'MESAGED'"),
        ({"max_suggestions": 10}, "max_suggestions is 10"),
    ],
)
@pytest.mark.usefixtures("tiny")
def test_a_wrong_name_is_refused_and_changes_nothing(database, job, settings, message):
    before = contents(database)
    with pytest.raises(DataError, match=message):
        job(**settings).run()
    assert contents(database) == before


def test_odd_names_stay_names(database, job):
    label, type, key = "Pérson` {x}) DETACH DELETE n //", "a b`$c", "l'\"id"
    linkcast = job(label=label, type=type, key=key, time="since <é>", job='it\'s "mine"', where={"s t": "a'\"b"})
    linkcast.load(small_world(30, 120).rename(columns={"since": "since <é>"}).assign(**{"s t": "a'\"b"}))
    created = linkcast.run().created
    assert len(linkcast.export()) == created > 0
    assert len(linkcast.suggest(3)) > 0
    assert linkcast.clean() == created
    with pytest.raises(ConfigError, match="backslash"):
        job(label="a\\u0060b").load(small_world(30, 120))


def test_every_way_of_storing_a_time_gives_the_same_seconds(database):
    moment = datetime(2021, 1, 1, tzinfo=UTC)
    seconds = moment.timestamp()
    spellings = [
        int(seconds),
        seconds,
        int(seconds) * 1000,
        2021,
        moment,
        moment.replace(tzinfo=None),
        date(2021, 1, 1),
    ]
    spellings += ["2021-01-01", "2021-01-01T02:00:00+02:00", "2021-01-01T01:00+01:00[Europe/Berlin]", str(int(seconds))]
    create(database, "FOLLOWS", [(0, at, {"since": time}) for at, time in enumerate([*spellings, None], 1)])
    assert read(database, time="since")[0].links.time.tolist() == [seconds] * len(spellings) + [float("-inf")]
    create(database, "FOLLOWS", [(1, 2, {"since": "last week"})])
    with pytest.raises(DataError, match="'last week'"):
        read(database, time="since")


def test_a_paper_with_5000_authors_and_a_group_of_200000(database, job):
    authors = small_world(300, 1500)
    papers = pd.concat(
        [pd.DataFrame({"source": authors[end], "target": authors.index}) for end in ("source", "target")]
    )
    crowd = pd.DataFrame({"source": range(150, 5150), "target": -1})
    job(type="WROTE", target_label="Paper").load(pd.concat([papers, crowd]))
    job(type="IN", target_label="Group").load(pd.DataFrame({"source": range(200_000), "target": "all"}))
    database.write("MATCH (n:User) SET n.city = 'Oslo'")
    linkcast = job(type="WROTE", through="Paper", evidence=[{"type": "IN", "label": "Group"}, {"property": "city"}])
    found = linkcast.preview([0, 200, 5000, 199_999])
    assert found.groupby("source").size().to_dict() == {0: 10, 200: 10, 5000: 10, 199_999: 10}
    assert not found.query("source in (200, 5000)")["target"].between(150, 5149).any()
    with database.driver.session() as session:
        session.run("MATCH (n:User) CALL (n) { DETACH DELETE n } IN TRANSACTIONS OF 20000 ROWS").consume()


def test_groups_for_people_beside_another_job(database, job):
    follows = small_world(60, 400)
    job().load(follows)
    groups = job(type="JOINED", target_label="Group", evidence=[{"type": "FOLLOWS"}])
    groups.load(pd.DataFrame({"source": follows["source"], "target": follows["target"] // 4}).drop_duplicates())
    people, joined = job().run(), groups.run()
    suggested = database.read("MATCH (a)-[:SUGGESTED]->(g:Group) RETURN count(*), sum(COUNT { (a)-[:JOINED]->(g) })")[0]
    assert suggested.values() == [joined.created, 0]
    assert len(groups.suggest(1, live=True)) > 0
    assert groups.clean() == joined.created > 0
    assert len(stored_pairs(database)) == people.created
