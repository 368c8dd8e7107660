"""The local server, and the ways of reaching one."""

import subprocess

import psutil
import pytest
from graphs import FLAGS, small_world

from linkcast.connector.server.local import LocalServer, free_ports


def test_db_start_status_stop(cli):
    small_world(40, 200).to_csv("links.csv", index=False)
    assert "linkcast db start" in cli("load", "links.csv", *FLAGS).err
    try:
        started = cli("db", "start")
        password, server = cli("db", "status", "--password").out.strip(), LocalServer.default()
        assert password not in started.out + started.err + " ".join(server.process().cmdline())
        listening = [
            found.laddr.ip
            for found in server.process().net_connections()
            if found.status == psutil.CONN_LISTEN or not found.raddr
        ]
        assert {address.removeprefix("::ffff:") for address in listening} == {"127.0.0.1"}
        assert (server.home / "server.json").stat().st_mode & 0o077 == 0
        assert cli("load", "links.csv", *FLAGS).code == cli("run", *FLAGS).code == 0
        assert cli("browse", 1).out.startswith(server.browser_url)
    finally:
        assert cli("db", "stop").code == 0
    assert cli("db", "status").code == 1


def test_routing_and_tls(cli, monkeypatch, tmp_path, version):
    certificate = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2", "-subj", "/CN=test"]
    certificate += ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", "private.key", "-out", "public.crt"]
    subprocess.run(certificate, check=True, capture_output=True)
    tls = {"dbms.ssl.policy.bolt.enabled": "true", "dbms.ssl.policy.bolt.base_directory": str(tmp_path)}
    small_world(40, 200).to_csv("links.csv", index=False)
    with LocalServer.temporary(version=version, settings=tls | {"server.bolt.tls_level": "REQUIRED"}) as server:
        (tmp_path / "secret").write_text(server.connection.password.get_secret_value() + "\n")
        monkeypatch.setenv("NEO4J_PASSWORD_FILE", str(tmp_path / "secret"))

        def run(scheme, *command):
            monkeypatch.setenv("NEO4J_URI", server.connection.uri.replace("bolt", scheme))
            return cli(*command, *FLAGS)

        assert run("neo4j+ssc", "load", "links.csv").code == 0
        assert "Cannot reach" in run("neo4j", "run").err
        assert "Cannot reach" in run("neo4j+s", "run").err
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "public.crt"))
        assert "created 400" in run("neo4j+s", "run").out


@pytest.mark.usefixtures("database")
@pytest.mark.parametrize(
    ("variable", "value", "message"),
    [
        ("NEO4J_URI", "bolt://127.0.0.1:{port}", "Cannot reach"),
        ("NEO4J_URI", "http://127.0.0.1:{port}", "should look like"),
        ("NEO4J_URI", "bolt://neo4j:hunter22@127.0.0.1:{port}", "Use NEO4J_USERNAME"),
        ("NEO4J_PASSWORD", "hunter22", "refused the login"),
        ("NEO4J_DATABASE", "nowhere", "nowhere"),
    ],
)
def test_a_bad_connection_gets_one_line_without_the_password(cli, monkeypatch, variable, value, message):
    monkeypatch.setenv(variable, value.format(port=free_ports(1)[0]))
    outcome = cli("run", *FLAGS)
    assert outcome.code > 0
    assert len(outcome.err.splitlines()) == 1
    assert message in outcome.err
    assert "hunter22" not in outcome.err
