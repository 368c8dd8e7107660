"""Every interface on a small and a large graph: the commands, the Python API and the apps' Cypher."""

import resource
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from harness import SCHEMA, Bench, Yardstick, bench, megabytes, parser, tabulate

from linkcast import Linkcast

Row = dict[str, Any]

PEOPLE, HUBS, PAIRS, BATCH = 300, 10, 10_000, 20_000
BARE_LOOKUP = "MATCH (a:User {id: $key}) RETURN a.id"
UNCHECKED = """MATCH (:User {id: $key})-[s:SUGGESTED {job: "User-FOLLOWS"}]->(other)
RETURN other.id AS key, s.score AS score, s.reason AS reason ORDER BY s.rank"""
TUTORIAL = """MATCH (a:User {id: $key})-[:FOLLOWS]-(z)-[:FOLLOWS]-(b) WHERE b <> a AND NOT (a)-[:FOLLOWS]->(b)
RETURN b.id, sum(1 / log(COUNT { (z)-[:FOLLOWS]-() })) AS score ORDER BY score DESC LIMIT 10"""


def measure(yardstick: Yardstick, graph: str) -> None:
    past = pd.read_csv(yardstick.past(graph))
    degree = pd.concat([past["source"], past["target"]]).value_counts()
    people, hubs = degree.sample(PEOPLE, random_state=0).index.tolist(), degree.index[:HUBS].tolist()
    print(f"\n{graph}: {len(degree):,} people, {len(past):,} links; hubs have {degree[hubs].min():,} or more")
    rows = [{"interface": "Cypher", "what": "bare UNWIND and CREATE", "seconds": bare_load(past)}]
    with bench() as here:
        pairs = {
            end: past[end].sample(PAIRS, random_state=seed).to_numpy() for seed, end in enumerate(past.columns[:2])
        }
        pd.DataFrame(pairs).to_csv(here.folder / "pairs.csv", index=False)
        rows += commands(
            here,
            ["--help"],
            ["load", yardstick.past(graph), *SCHEMA],
            ["run", *yardstick.flags(graph)],
            ["evaluate"],
            ["score", "pairs.csv"],
            ["export", "suggestions.csv"],
            ["suggest", people[0]],
            ["suggest", people[0], "--live"],
            ["status"],
        )
        linkcast = Linkcast(here.database.driver, config=False)
        rows += calls(preview=lambda: linkcast.preview(people), export=linkcast.export, run=linkcast.run)
        latencies = list(reads(here, linkcast, people, hubs))
        rows += commands(here, ["clean"])
    tabulate(rows)
    tabulate(latencies)


def bare_load(past: pd.DataFrame) -> float:
    """The same nodes, constraint, relationships and properties, from rows that are in memory already."""
    properties = ", ".join(f"{name}: row[{at}]" for at, name in enumerate(past.columns[2:], 2))
    link = f"MATCH (a:User {{id: row[0]}}) MATCH (b:User {{id: row[1]}}) CREATE (a)-[:FOLLOWS {{{properties}}}]->(b)"
    keys, rows = pd.unique(past[["source", "target"]].to_numpy().ravel()).tolist(), past.astype(object).values.tolist()
    with bench() as here:
        start = time.perf_counter()
        here.database.write("CREATE CONSTRAINT FOR (n:User) REQUIRE n.id IS UNIQUE")
        for query, values in (("CREATE (:User {id: row})", keys), (link, rows)):
            for low in range(0, len(values), BATCH):
                here.database.write(f"UNWIND $rows AS row {query}", rows=values[low : low + BATCH])
        return round(time.perf_counter() - start, 2)


def commands(here: Bench, *lines: list[Any]) -> Iterator[Row]:
    for line in lines:
        done, what = here.linkcast(*line), line[0] + " --live" * ("--live" in line)
        yield {
            "interface": "command",
            "what": what,
            "seconds": done.seconds,
            "MB": done.megabytes,
            "stages": done.stages(),
        }


def calls(**named: Callable[[], object]) -> Iterator[Row]:
    """They share this process, so the memory is its peak so far."""
    for what, call in named.items():
        start = time.perf_counter()
        call()
        seconds, peak = round(time.perf_counter() - start, 2), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        yield {"interface": "Python", "what": what, "seconds": seconds, "MB": megabytes(peak)}


def reads(here: Bench, linkcast: Linkcast, people: list[Any], hubs: list[Any]) -> Iterator[Row]:
    """Milliseconds a call, warm. Each person's calls take turns, so that all meet the same machine."""
    queries, driver = linkcast.queries(), here.database.driver
    other = {key: linkcast.suggest(key)["target"].tolist()[0] for key in people + hubs}

    def cypher(query: str) -> Callable[[Any], object]:
        return lambda key: driver.execute_query(query, key=key, other=other[key], skip=0, limit=10, database_="neo4j")

    quick = {
        "Cypher: bare lookup": cypher(BARE_LOOKUP),
        "Cypher: unchecked list": cypher(UNCHECKED),
        "Cypher: suggestions": cypher(queries["suggestions"]),
        "Cypher: mutual": cypher(queries["mutual"]),
        "Python: suggest": linkcast.suggest,
    }
    slow = {"Python: suggest live": lambda key: linkcast.suggest(key, live=True), "Cypher: tutorial": cypher(TUTORIAL)}
    for named, warm_up, of_hubs in ((quick, 5 * people, 10 * hubs), (slow, people[:30], hubs)):
        _, usual, large = (milliseconds(named, keys) for keys in (warm_up, people, of_hubs))
        for what in named:
            figures = {"median": usual[what].median(), "p99": usual[what].quantile(0.99), "hub": large[what].median()}
            yield {"what": what} | {name: round(value, 2) for name, value in figures.items()}


def milliseconds(named: dict[str, Callable[[Any], object]], keys: list[Any]) -> pd.DataFrame:
    times = np.empty((len(keys), len(named)))
    for row, key in enumerate(keys):
        for column, call in enumerate(named.values()):
            start = time.perf_counter()
            call(key)
            times[row, column] = 1000 * (time.perf_counter() - start)
    return pd.DataFrame(times, columns=list(named))


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("graphs", nargs="*", default=["bitcoin-otc", "twitter"])
    options = arguments.parse_args()
    for name in options.graphs:
        measure(options.yardstick, name)
