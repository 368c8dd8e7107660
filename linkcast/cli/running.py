"""The commands that set a job up, run it and remove it."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from linkcast.cli.console import fail, stop_on_signal
from linkcast.cli.options import CHOICE, FILE, LINKS, SCHEMA, SERVING, Dask, Options, connect, file_format, taking
from linkcast.errors import ConfigError, LinkcastError, StoppedError


def init(
    file: Annotated[Path, Argument(help="The file to write.")] = Path("linkcast.toml"),
    label: Annotated[str | None, Option(help="The label of people, if the guess is wrong.")] = None,
    type: Annotated[str | None, Option(help="The type of links, if the guess is wrong.")] = None,
) -> None:
    """Read the database and write a commented config for it."""
    from linkcast import Linkcast
    from linkcast.files.output import write_whole

    if file.is_file():
        raise ConfigError(f"{file} exists. Move it away, or name another file.")
    with Linkcast(config=False) as linkcast:
        config = linkcast.init(label, type)
    write_whole(file, lambda partial: partial.write_text(config, "utf-8"))
    print(f"{config}\nWrote {file}.")


@taking(SCHEMA, FILE, CHOICE)
def load(options: Options, file: Annotated[Path, Argument(help="An edge list, plain or .gz.")]) -> None:
    """Load an edge list. Further columns become properties; loading it again adds nothing."""
    with connect(options) as linkcast:
        loaded = linkcast.load(file, file_format(options))
    created = f"{loaded.nodes_created:,} nodes and {loaded.relationships_created:,} relationships"
    print(f"Read {loaded.rows:,} rows. Created {created}.")


@taking(SCHEMA, LINKS, SERVING, CHOICE)
def run(
    options: Options,
    dry_run: Annotated[bool, Option("--dry-run", help="Write nothing, and print what would change.")] = False,
    retrain: Annotated[bool, Option("--retrain", help="Train even if the stored model is fresh.")] = False,
    force: Annotated[
        bool, Option("--force", help="Write even after a sudden fall in links, or a change of schema.")
    ] = False,
    dask: Dask = None,
    as_json: Annotated[bool, Option("--json", help="Print each job's report as a line of JSON.")] = False,
) -> None:
    """Train, score and write the suggestions, for every job of the config. Exits 75 if another run holds the lease."""
    with stop_on_signal() as stop, connect(options) as everything:
        names, exit_code = everything.jobs(), 0
        for name in names or [options["job"]]:
            try:
                with connect(options | {"job": name}) if len(names) > 1 else nullcontext(everything) as linkcast:
                    report = linkcast.run(dry_run=dry_run, force=force, retrain=retrain, dask=dask, stop=stop)
                print(report.model_dump_json() if as_json else report.summary())
            except StoppedError:
                raise
            except LinkcastError as error:  # One job's trouble does not hold the others up.
                fail(str(error))
                exit_code = min(exit_code or error.exit_code, error.exit_code)
    raise Exit(exit_code)


@taking(SCHEMA, LINKS, SERVING, CHOICE)
def schedule(
    options: Options,
    cron: Annotated[str | None, Option(help='When to run, such as "0 3 * * *".')] = None,
    every: Annotated[str | None, Option(help="How often to run, such as 15m.")] = None,
    timezone: Annotated[str | None, Option(help="The cron line's time zone. [default: this machine's]")] = None,
    metrics_port: Annotated[int | None, Option(help="Serve /metrics and /health on this port.")] = None,
    metrics_host: Annotated[str | None, Option(help="The address to serve them on. [default: 127.0.0.1]")] = None,
    max_age: Annotated[str | None, Option(help="How old suggestions may be before /health fails.")] = None,
    dask: Dask = None,
) -> None:
    """Run the jobs on a schedule, until SIGTERM or Ctrl-C."""
    timing = {"cron": cron, "every": every, "timezone": timezone, "max_age": max_age}
    with stop_on_signal() as stop, connect(options) as linkcast:
        linkcast.schedule(stop=stop, dask=dask, metrics_port=metrics_port, metrics_host=metrics_host, **timing)


@taking(CHOICE)
def clean(options: Options) -> None:
    """Remove one job's suggestions and records. Loaded data, feedback and other jobs stay."""
    with connect(options) as linkcast:
        print(f"Removed {linkcast.clean():,} suggestions. The job has no records now.")
