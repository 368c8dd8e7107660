"""The command line. Commands import what they need when they run, so that --help answers at once."""

import sys

import typer

from linkcast.cli import console
from linkcast.errors import LinkcastError

app = typer.Typer(
    help="People you may know, for Neo4j.", no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)
app.callback()(console.configure)


def main() -> None:
    try:
        app(prog_name="linkcast")
    except LinkcastError as error:
        console.fail(str(error))
        sys.exit(error.exit_code)
