import random
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

from graphs import small_world

PEOPLE = 3000
CHANGES = {
    "link": "MATCH (a:User {id: $a}), (b:User {id: $b}) CREATE (a)-[:FOLLOWS {since: '2026-01-01'}]->(b)",
    "block": "MATCH (a:User {id: $a}), (b:User {id: $b}) CREATE (b)-[:BLOCKED]->(a)",
    "delete": "MATCH (b:User {id: $b}) DETACH DELETE b",
}


def test_a_run_beside_a_client_that_links_blocks_and_deletes(database, job, record_property):
    linkcast, chance, gone = job(time="since"), random.Random(0), set()
    linkcast.load(small_world(PEOPLE, 30_000))
    linkcast.run()
    read = linkcast.queries()["suggestions"]

    def shown(person):
        return {row["key"] for row in database.read(read, key=person, skip=0, limit=10)}

    def act():
        """One change to a pair that is being suggested. Returns its latency."""
        a = chance.randrange(PEOPLE)
        b, kind = min(shown(a), default=0), chance.choices(list(CHANGES), [10, 10, 1])[0]
        start = time.perf_counter()
        database.write(CHANGES[kind], a=a, b=b)
        seconds = time.perf_counter() - start
        gone.add((a, b))
        assert b not in shown(a)
        return seconds

    alone, beside = [act() for _ in range(200)][50:], []
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(linkcast.run, retrain=True)
        while not running.done():
            beside.append(act())
    assert running.result().outcome == "succeeded"
    assert len(beside) > 20
    assert not [(a, b) for a, b in gone if b in shown(a)]
    record_property(
        "median milliseconds alone and beside a run", [1000 * statistics.median(s) for s in (alone, beside)]
    )
