import gzip
import logging
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkcast import DataError, FileFormat
from linkcast.files import lines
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
        "```csv\nsource,target,time,weight\n1,2,14/03/2024,1.5\n// note\n2,007,2024-01-02,2\n```\n",
        "# target,source,time,weight\n2,1,2024-03-14,1.5\n007,2,2024-01-02,2\n",
        'source,target,time,weight\n"1" ,"2"  ,2024-03-14,"1.5" \n\ufeffsource,target,time,weight\n2,007,2024-01-02,2',
        pytest.param("# a\n" * 1500 + "from to time weight\n1 2 2024-03-14 1.5\n2 007 2024-01-02 2", id="preamble"),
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


@pytest.mark.parametrize("header", [None, True])
@pytest.mark.parametrize("title", ["", "Friends, March\n"])
def test_a_header_with_spaces_is_no_title(title, header):
    names = "user,pal,time" if title else "user, pal, time"
    assert parsed(f"{title}{names}\n1,2,5\n2,3,6\n", header=header)["time"].tolist() == [5, 6]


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
        ("source;target;weight\n1;2;1,234\n", "decimals or thousands"),
        ("1,2\n3\n4,5\n", "line 2 has no target"),
        ("source,target\n1,2\n3,4,5\n6,7\n", "line 3 has 3 values"),
        ('source,target\n1,2\n3,"4\n5,6\n', "open quote"),
        ('source,target,note\n1,2,"oops\n3,4,x\n5,6,y\n', "line 2 has an open quote"),
        ('source,target,note\n1,2,"oops\n3,4,"x"\n5,6,y\n', "line 2 has an open quote"),
        ('source,target\na,b\n"Big" Al,b\n', "line 3 .* text after a closing one"),
        ("source,target,weight\n1,2,1\n\n# note\n2,3,about 2\n", "line 5 has 'about 2' .* not a number"),
        ("source,target,time\n1,2,2024-03-14\n2,3,soon\n", "line 3 has 'soon' .* not a date"),
        ("source,target,time\n1,2,2024-03-14\n2,3,2024-13-45\n", "line 3 has '2024-13-45' .* not a date"),
        ("source,target,time\n1,2,2024-03-14\n2,3,45365\n", "line 3 has '45365' .* among dates"),
        ("source,target\na,b\nc\0,d\n", "line 3 has a NUL"),
        pytest.param("1,2\n3," + "x" * 1000, "line 2 are longer than the limit", id="long id"),
        pytest.param("\n" * 100_000 + "1,2\n", "first 100,000 lines", id="long preamble"),
        ("1,2\n#3,4\n5,6\n", "comment or a row"),
        ("source,target\nJosé,b\n".encode("cp1252"), "not UTF-8"),
        ("source,target\na,b\n".encode("utf-16"), "not UTF-8"),
        pytest.param("x" * 200_000, "longer than the limit", id="long"),
    ],
)
def test_an_unclear_or_bad_file_names_the_cause(text, message):
    with pytest.raises(DataError, match=message):
        parsed(text)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["\uff11\uff0e\uff15", "\u22122", "(3.75)", "4-"], [1.5, -2, -3.75, -4]),
        (["1.082.040.961", "5"], [1082040961, 5]),
        (["1e-300", "2"], [1e-300, 2]),
        (["14/03/2024", "2024-03-05", "01/02/2024 00:00"], ["2024-03-14", "2024-03-05", "2024-02-01"]),
        (["01.02.10", "14.03.24"], ["2010-02-01", "2024-03-14"]),
        (["1.2.10", "10.1.12"], None),
        (["+33 612 345 678"], None),
        (["192.168.100.200"], None),
        (["2024-03-14", "1700000000"], None),
        (["morning", "night", "5"], None),
        pytest.param(["1 " * 45_000 + "1"], None, id="long"),
    ],
)
def test_values_are_typed_or_left_alone(cells, values):
    text = "source\ttarget\ttime\n" + "".join(f"1\t2\t{cell}\n" for cell in cells)
    assert parsed(text)["time"].tolist() == (values or cells)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("Friends, 2024\n1,2\n2,3\n", [["1", "2"], ["2", "3"]]),
        ("Friends,2024\nuser,pal,w\n1,2,5\n2,3,6\n", [["1", "2", 5], ["2", "3", 6]]),
        ("ann, bob\nann,cat\nbob,cat\n", [["ann", "bob"], ["ann", "cat"], ["bob", "cat"]]),
        ('source,target\n"#a",b\n"# c",d\n', [["#a", "b"], ["# c", "d"]]),
        ('source,target,note\n1,2,"a\n# b\nc"\n#"open\n3,4,d\n', [["1", "2", "a\n# b\nc"], ["3", "4", "d"]]),
        ("source,target\n1.0,9007199254740993.0\n", [["1", "9007199254740993"]]),
        ("source,target\n1.0,1.1\n2.0,1.0\n", [["1.0", "1.1"], ["2.0", "1.0"]]),
    ],
)
def test_rows_are_told_from_titles_and_comments(text, rows):
    assert parsed(text).to_numpy().tolist() == rows


@pytest.mark.parametrize(
    ("text", "last", "message"),
    [
        ('1,2\n2,"1,042"\n', "1,042", "line 2 has '1,042' in the column target"),
        ("source,target\na,1.2E+18\n", "1.2E+18", "may have rounded"),
        ("1,2\n2,3\n3,Total\n", "Total", "line 3 has 'Total'"),
        ("source,target,time\n1,2,45365\n", 45365, "spreadsheet's date"),
        ("source;target;weight\n1;2;1.234\n", 1.234, "decimal point"),
        ("ann,bob\n1,2\n", "2", "Line 1 of edges.txt is taken for the header"),
    ],
)
def test_a_doubtful_value_is_kept_and_pointed_out(text, last, message, caplog):
    with caplog.at_level(logging.INFO, "linkcast"):
        assert parsed(text).iloc[-1, -1] == last
    assert message in caplog.text


@pytest.mark.parametrize("limit", ["MOST_LINES", "MOST_BYTES"])
def test_too_much_text_is_refused_before_it_is_parsed(limit, monkeypatch):
    monkeypatch.setattr(lines, limit, 10_000)
    Path("edges.gz").write_bytes(gzip.compress(b"1,2\n" * 2_000 + b"bad\n" + b"1,2\n" * 9_000))
    with pytest.raises(DataError, match="over the limit"):
        read_edges(Path("edges.gz"), FileFormat())


IDS = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=8).filter(
    lambda text: text[0] not in "#%-/`"
)


@given(st.lists(st.tuples(IDS, IDS), min_size=1, max_size=6), st.sampled_from(",;\t"))
def test_any_ids_survive(rows, separator):
    text = pd.DataFrame(rows, columns=["source", "target"]).to_csv(index=False, sep=separator)
    assert list(parsed(text).itertuples(index=False, name=None)) == rows


def test_exported_text_cannot_become_a_formula():
    write_csv(pd.DataFrame({"source": ["=1+1", "@x", "-2+3", "-5", "ann", 7]}), Path("out.csv"))
    assert Path("out.csv").read_text().split() == ["source", "'=1+1", "'@x", "'-2+3", "-5", "ann", "7"]


def test_nor_can_text_after_another_separator():
    write_csv(pd.DataFrame({"name": ["a;=1+1", "a;b"]}), Path("out.csv"))
    assert Path("out.csv").read_text().split() == ["name", "a;'=1+1", "a;b"]


@pytest.mark.parametrize("at", range(3))
def test_ids_that_look_like_column_names_are_rows(at):
    rows = [["user7", "user2"], ["user8", "user9"]]
    rows.insert(at, ["user1", "user2"])
    assert parsed("\n".join(map(",".join, rows))).to_numpy().tolist() == rows
    assert parsed("user1,user2\nann,target\n").to_numpy().tolist() == [["ann", "target"]]
    with pytest.raises(DataError, match="header or a row"):
        parsed("user1,user2\nuser7,user8\n")


def test_users_and_their_things_need_not_look_alike(caplog):
    assert len(parsed("source,target\n1,chess\n2,chess\n3,go\n")) == 3
    assert not caplog.records


def test_a_point_beside_a_thousands_space_is_refused():
    with pytest.raises(DataError, match="line 3"):
        parsed("source,target,weight\n1,2,1 234\n2,3,1.234\n")
