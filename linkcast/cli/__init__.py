"""The command line. Commands import what they need when they run, so that --help answers at once."""

import gc
import io
import os
import sys

import typer

from linkcast.cli import console, demo, measuring, running, server, viewing
from linkcast.errors import LinkcastError

app = typer.Typer(
    help="People you may know, for Neo4j. Point it at a server with NEO4J_URI, NEO4J_USERNAME and NEO4J_PASSWORD.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.callback()(console.configure)
for command in (
    demo.demo,
    running.init,
    running.load,
    measuring.evaluate,
    running.run,
    running.schedule,
    viewing.status,
    viewing.suggest,
    viewing.queries,
    viewing.browse,
    viewing.export,
    measuring.score,
    measuring.tune,
    running.clean,
):
    app.command()(command)
app.add_typer(server.app, name="db")


def main() -> None:
    # Idle OpenMP and BLAS threads spin, on cores that Neo4j or another shard could use.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Keys and names may be any text, whatever the locale.
    gc.set_threshold(200_000)  # Importing the libraries makes many objects and no garbage; this saves a second.
    try:
        app(prog_name="linkcast")
    except LinkcastError as error:
        console.fail(str(error))
        sys.exit(error.exit_code)
    finally:
        gc.freeze()  # Nor is there any need to collect on the way out.
