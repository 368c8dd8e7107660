import pandas as pd
import pytest
from graphs import contents

from linkcast import DataError


def table(*rows, columns=("source", "target")):
    return pd.DataFrame(rows, columns=list(columns))


def test_each_row_is_one_relationship_and_loading_again_adds_none(database, job):
    rows = table((1, 2, 5), (1, 2, 5), (1, 2, 6), (2, 2, None), columns=("source", "target", "weight"))
    assert job().load(rows).relationships_created == 4
    before = contents(database)
    assert job().load(rows).relationships_created == 0
    assert contents(database) == before
    assert job().load(pd.concat([rows, rows[:1]])).relationships_created == 1


def test_existing_nodes_and_relationships_keep_their_properties(database, job):
    database.write("CREATE (:User {id: '1', name: 'Ann'})-[:FOLLOWS {note: 'old'}]->(:User {id: '2'})")
    before = contents(database)
    loaded = job().load(table((1, 2), (2, 3)))
    assert (loaded.nodes_created, loaded.relationships_created) == (1, 1)
    assert set(before) < set(contents(database))
    assert database.read("MATCH (n:User) RETURN n.id ORDER BY n.id")[2][0] == "3"


@pytest.mark.parametrize(
    ("ids", "stored"),
    [
        (["1", "9223372036854775807"], [1, 2**63 - 1]),
        (["007", "7"], ["007", "7"]),
        (["NA", "1e5"], ["NA", "1e5"]),
        (["1", "18446744073709551615"], ["1", "18446744073709551615"]),
        (["Zoë", "=1+1"], ["Zoë", "=1+1"]),
    ],
)
def test_ids_stay_as_written(database, job, tmp_path, ids, stored):
    (tmp_path / "e.csv").write_text(f"source,target\n{','.join(ids)}\n", "utf-8")
    job().load("e.csv")
    assert database.read("MATCH (a)-->(b) RETURN a.id, b.id")[0].values() == stored


def test_a_bad_row_writes_nothing(database, job, tmp_path):
    (tmp_path / "e.csv").write_text("source,target\n" + "1,2\n" * 2000 + "3,\n")
    before = contents(database)
    with pytest.raises(DataError, match="line 2,002 has no target"):
        job().load("e.csv")
    assert contents(database) == before
