"""The tests start a Neo4j of their own, and see neither NEO4J_* nor any .env or linkcast.toml."""

import os
import subprocess
import sys
from dataclasses import dataclass

import pytest
from graphs import small_world
from hypothesis import HealthCheck, settings

from linkcast import Linkcast
from linkcast.cli import main
from linkcast.connector.database import Database
from linkcast.connector.server.jars import LONG_TERM, NEWEST
from linkcast.connector.server.local import LocalServer

settings.register_profile(
    "quick", derandomize=True, max_examples=25, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--newest", action="store_true", help=f"test on Neo4j {NEWEST} under Cypher 25")


@pytest.fixture(scope="session")
def version(request):
    return NEWEST if request.config.getoption("--newest") else LONG_TERM


@pytest.fixture(scope="session")
def server(version):
    with LocalServer.temporary(version=version) as running:
        yield running


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.startswith(("NEO4J_", "LINKCAST_"))]:
        if name != "LINKCAST_MAVEN_URL":
            monkeypatch.delenv(name)
    monkeypatch.setenv("LINKCAST_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def database(server, monkeypatch):
    """Empty, and named in the environment for commands to find."""
    monkeypatch.setenv("NEO4J_URI", server.connection.uri)
    monkeypatch.setenv("NEO4J_PASSWORD", server.connection.password.get_secret_value())
    with Database.connect(server.connection) as connected:
        connected.write("MATCH (n) DETACH DELETE n")
        for kind, which in (("CONSTRAINT", "CONSTRAINTS"), ("INDEX", "RANGE INDEXES")):
            for row in connected.read(f"SHOW {which} YIELD name"):
                connected.write(f"DROP {kind} `{row['name']}`")
        yield connected


@pytest.fixture
def job(database):
    """Makes a `Linkcast` for users who follow each other."""
    return lambda **given: Linkcast(database.driver, config=False, **{"label": "User", "type": "FOLLOWS"} | given)


@pytest.fixture
def tiny(job):
    """Too small to train on, which keeps a test quick."""
    job().load(small_world(40, 200))


@dataclass
class Outcome:
    code: int
    out: str
    err: str


@pytest.fixture
def cli(monkeypatch, capsys):
    def run(*arguments):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["linkcast", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return Outcome(ended.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def spawn(tmp_path):
    """Starts a command as a process of its own, logging to `process.log`."""
    started = []

    def start(*arguments):
        log = tmp_path / f"process-{len(started)}.log"
        with log.open("w") as file:
            process = subprocess.Popen(
                [sys.executable, "-m", "linkcast", *map(str, arguments)], stdout=file, stderr=file
            )
        process.log = log
        started.append(process)
        return process

    yield start
    for process in started:
        process.kill()
        process.wait()
