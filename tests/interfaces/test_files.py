import gzip
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkcast import DataError, FileFormat
from linkcast.files.edges import read_edges
from linkcast.files.output import write_csv

CLEAN = [["1", "2", "2024-03-14", 1.5], ["2", "007", "2024-01-02", 2.0]]


def parsed(text, **form):
    Path("edges.txt").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_edges(Path("edges.txt"), FileFormat(**form))


@pytest.mark.parametrize(
    "text",
    [
        "source,target,time,weight\n1,2,2024-03-14,1.5\n2,007,2024-01-02,2\n",
        "\ufeffSOURCE;Target;Time;WEIGHT\r\n1;2;14.03.2024;1,5\r\n\r\n;;;\r\n2;007;02.01.2024;2\r\n",
        "My friends, 2024\n\nfrom\tto\ttime\tweight\n# note\n1\t2\t3/14/2024\t1.5\n2\t007\t1/2/2024\t2.0",
        'sep=,\n"source","target","time","weight",\n 1 , 2 ,"Mar 14, 2024",1.5,\n2,"007",2 January 2024,2,\n',
        "% konect\nnode_1  node_2 time weight\n1   2 2024/03/14 1.5\n2 007 2024/01/02 2\n",
        "time,weight,target,source\n2024-03-14,1.5,2,1\n2024-01-02,2,007,2\n",
    ],
)
def test_files_as_people_save_them(text):
    assert parsed(text)[["source", "target", "time", "weight"]].to_numpy().tolist() == CLEAN


def test_gzip_and_no_header():
    Path("edges.gz").write_bytes(gzip.compress(b"# Nodes: 2\n1 2 10\n3 4 20\n"))
    assert read_edges(Path("edges.gz"), FileFormat()).to_dict("list") == {
        "source": ["1", "3"],
        "target": ["2", "4"],
        "column3": [10, 20],
    }


def test_ids_saved_as_floats_and_a_rule_under_the_header():
    assert parsed("source,target\n---,---\n1.0,2.0\n3.0,2.5\n").to_numpy().tolist() == [["1", "2.0"], ["3", "2.5"]]


def test_columns_by_name_or_position():
    assert parsed("when,who,whom\n5,a,b\n", source="WHO", target="3").to_dict("records") == [
        {"when": 5, "source": "a", "target": "b"}
    ]
    assert list(parsed("1,2,3\n", columns=("target", "source", "time"))) == ["target", "source", "time"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rows"),
        ("source,target\n", "no rows"),
        ("1\n2\n", "one column"),
        ("ann,bob\ncat,dan\n", "--header or --no-header"),
        ("source,target,time\n1,2,01/02/2024\n", "--day-first"),
        ("source;target;weight\n1;2;1,234\n", "decimal or a thousands"),
        ("1,2\n3\n4,5\n", "line 2 has no target"),
        ("source,target\n1,2\n3,4,5\n6,7\n", "line 3 has 3 values"),
        ('source,target\n1,2\n3,"4\n5,6\n', "open quote"),
        ("1,2\n#3,4\n5,6\n", "comment or a row"),
        ("source,target\nJosé,b\n".encode("cp1252"), "not UTF-8"),
        ("source,target\na,b\n".encode("utf-16"), "not UTF-8"),
        pytest.param("x" * 200_000, "longer than the limit", id="long"),
    ],
)
def test_an_unclear_or_bad_file_names_the_cause(text, message):
    with pytest.raises(DataError, match=message):
        parsed(text)


IDS = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=8).filter(
    lambda text: text[0] not in "#%-"
)


@given(st.lists(st.tuples(IDS, IDS), min_size=1, max_size=6), st.sampled_from(",;\t"))
def test_any_ids_survive(rows, separator):
    text = pd.DataFrame(rows, columns=["source", "target"]).to_csv(index=False, sep=separator)
    assert list(parsed(text).itertuples(index=False, name=None)) == rows


def test_exported_text_cannot_become_a_formula():
    write_csv(pd.DataFrame({"source": ["=1+1", "@x", "-2+3", "-5", "ann", 7]}), Path("out.csv"))
    assert Path("out.csv").read_text().split() == ["source", "'=1+1", "'@x", "'-2+3", "-5", "ann", "7"]
