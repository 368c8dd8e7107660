"""`linkcast db`: a local Neo4j for those who have none."""

from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option, Typer

if TYPE_CHECKING:
    from linkcast.connector.server.local import LocalServer

app = Typer(help="A local Neo4j Community on loopback, used when NEO4J_URI is not set.", no_args_is_help=True)


@app.command()
def start() -> None:
    """Start it, downloading Neo4j the first time. Its data stays in LINKCAST_HOME."""
    (server := _server()).start()
    _describe(server)


@app.command()
def stop() -> None:
    """Stop it. Its data stays."""
    _server().stop()
    print("The local Neo4j is stopped.")


@app.command()
def status(password: Annotated[bool, Option("--password", help="Print only its password.")] = False) -> None:
    """Say where it listens. Exits 1 if it is not running."""
    if not (server := _server()).process():
        print("The local Neo4j is not running.")
        raise Exit(1)
    if password and (secret := server.connection.password):
        print(secret.get_secret_value())
    else:
        _describe(server)


def _server() -> "LocalServer":
    from linkcast.connector.server.local import LocalServer

    return LocalServer.default()


def _describe(server: "LocalServer") -> None:
    print(f"The local Neo4j is running, with its data in {server.home}.")
    print(f"  URI      {server.connection.uri}\n  Browser  {server.browser_url}")
    print("  Login    neo4j, with the password that `linkcast db status --password` prints")
