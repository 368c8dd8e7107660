"""What the benchmarks share: a Neo4j of their own, timed commands, and the yardstick's graphs and programs."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import pandas as pd

from linkcast.config_writing import toml
from linkcast.connector.database import Database
from linkcast.connector.server.local import LocalServer

LARGE = ["facebook-new-orleans", "github", "twitter", "lookalike-0.1"]
SMALL = ["college-messages", "bitcoin-otc", "mathoverflow", "aminer-coauthors", "wiki-vote", "ego-facebook", "lastfm"]
SCHEMA = ["--label", "User", "--type", "FOLLOWS"]
# A child's peak memory starts at its parent's, so a small process stands between.
_WITH_PEAK = """import os, sys
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print("", usage.ru_maxrss, file=sys.stderr)
sys.exit(bool(status))"""


@dataclass(frozen=True)
class Finished:
    output: str
    log: str
    seconds: float
    megabytes: int  # Peak resident memory.

    def json(self) -> Any:
        return json.loads(self.output.splitlines()[-1])

    def stages(self) -> str:
        return ", ".join(
            f"{name} {seconds}" for name, seconds in re.findall(r"INFO ([\w ]+): .*?([\d.]+) s\n", self.log)
        )


@dataclass(frozen=True)
class Bench:
    server: LocalServer
    database: Database
    folder: Path

    def linkcast(self, *arguments: object) -> Finished:
        """Run a command as a user would, start-up included."""
        connection = self.server.connection
        assert connection.password
        environment = {key: value for key, value in os.environ.items() if not key.startswith(("NEO4J_", "LINKCAST_"))}
        environment |= {"NEO4J_URI": connection.uri, "NEO4J_PASSWORD": connection.password.get_secret_value()}
        return timed([sys.executable, "-m", "linkcast", *map(str, arguments)], self.folder, environment)

    def configure(self, **settings: object) -> None:
        (self.folder / "linkcast.toml").write_text(
            "".join(f"{name} = {toml(value)}\n" for name, value in settings.items())
        )

    def quality(self, yardstick: "Yardstick", graph: str, *choice: str) -> dict[str, Any]:
        self.linkcast("export", "suggestions.csv", *choice)
        return yardstick.program("score.py", yardstick.folder(graph), self.folder / "suggestions.csv").json()


@contextmanager
def bench() -> Iterator[Bench]:
    """A new server with a 2 GB heap, and the page cache that the peer has."""
    with (
        LocalServer.temporary(settings={"server.memory.pagecache.size": "3g"}) as server,
        Database.connect(server.connection) as database,
        tempfile.TemporaryDirectory() as folder,
    ):
        yield Bench(server, database, Path(folder))


def timed(command: list[str], folder: Path | None = None, environment: dict[str, str] | None = None) -> Finished:
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-Sc", _WITH_PEAK, *command], cwd=folder, env=environment, capture_output=True, text=True
    )
    seconds = round(time.perf_counter() - start, 2)
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr[-3000:]}")
    return Finished(done.stdout, done.stderr, seconds, megabytes(int(done.stderr.split()[-1])))


def megabytes(ru_maxrss: int) -> int:
    return ru_maxrss // (2**20 if sys.platform == "darwin" else 2**10)


class Yardstick:
    """A folder with graphs/, published/, score.py, gds.py and lookalike.py."""

    def __init__(self, path: str) -> None:
        self.path = Path(path).resolve()
        self._made = tempfile.TemporaryDirectory()

    def folder(self, graph: str) -> Path:
        if not graph.startswith("lookalike-"):
            return self.path / "graphs" / graph
        folder = Path(self._made.name, graph)
        if not folder.exists():
            folder.mkdir()
            self.program("lookalike.py", folder / "past.csv.gz", graph.removeprefix("lookalike-"))
        return folder

    def past(self, graph: str) -> Path:
        return self.folder(graph) / "past.csv.gz"

    def settings(self, graph: str) -> dict[str, Any]:
        file = self.folder(graph) / "about.json"
        about = json.loads(file.read_text()) if file.exists() else {"directed": True, "timed": True}
        time = "time" if about["timed"] else None
        return {"label": "User", "type": "FOLLOWS", "undirected": not about["directed"], "time": time}

    def flags(self, graph: str) -> list[str]:
        settings = self.settings(graph)
        return SCHEMA + ["--undirected"] * settings["undirected"] + ["--time", "time"] * bool(settings["time"])

    def peer(self, graph: str) -> dict[str, Any]:
        return self.program("gds.py", self.folder(graph), "plain").json()

    def program(self, name: str, *arguments: object) -> Finished:
        return timed([sys.executable, "-B", str(self.path / name), *map(str, arguments)])


def parser(description: str | None) -> argparse.ArgumentParser:
    found = argparse.ArgumentParser(description=description)
    found.add_argument("yardstick", type=Yardstick, help=Yardstick.__doc__)
    return found


def tabulate(rows: Iterable[dict[str, Any]], means: Iterable[str] = ()) -> pd.DataFrame:
    """Print each row as it comes, then the table and the geometric means of some columns."""
    table = pd.DataFrame([print(json.dumps(row), file=sys.stderr, flush=True) or row for row in rows])
    print(table.to_string(index=False, na_rep=""))
    for name in means:
        if name in table and table[name].notna().any():
            print(f"geometric mean of {name}: {geometric_mean(table[name].dropna()):.3f}")
    return table
