"""The commands that measure, and write nothing to the database."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from linkcast.cli.console import print_table
from linkcast.cli.options import CHOICE, FILE, LINKS, SCHEMA, AsJson, Options, connect, file_format, taking
from linkcast.errors import ConfigError


@taking(SCHEMA, LINKS, CHOICE)
def evaluate(
    options: Options,
    report: Annotated[Path | None, Option(help="Write the tables and plots to this HTML file.")] = None,
    protocol: Annotated[
        str, Option(help="ranking, or a method's own: paper, proximity, labelling, forecast.")
    ] = "ranking",
    as_json: AsJson = False,
) -> None:
    """Test on the newest links, after training on the earlier ones. Writes nothing to the database."""
    from linkcast.trainer.evaluation.tables import readable

    with connect(options) as linkcast:
        evaluation = linkcast.evaluate(protocol)
    if as_json:
        print(json.dumps(evaluation.to_dict()))
    else:
        print("\n".join(evaluation.notes))
        for name, table in evaluation.tables.items():
            cells = readable(table)
            print_table(cells.T if name.endswith("by_degree") else cells, name.replace("_", " "), index=True)
    if report:
        evaluation.write_report(report)


@taking(SCHEMA, LINKS, FILE, CHOICE)
def score(
    options: Options,
    pairs: Annotated[Path, Argument(help="An edge list of the pairs.")],
    output: Annotated[Path | None, Option("--output", "-o", help="The CSV file. [default: standard output]")] = None,
) -> None:
    """Give the score, each member's vote and every feature of any pairs. Writes nothing to the database."""
    from linkcast.files.output import write_csv

    with connect(options) as linkcast:
        write_csv(linkcast.score(pairs, file_format(options)), output)


@taking(SCHEMA, LINKS, CHOICE)
def tune(
    options: Options,
    budget: Annotated[str, Option(help="How long to try.")] = "10m",
    output: Annotated[Path, Option("--output", "-o", help="The config file to write.")] = Path("linkcast.tuned.toml"),
) -> None:
    """Try feature families, selectors and strategies, and write the job's config with the best."""
    from linkcast.files.output import write_whole
    from linkcast.trainer.evaluation.tables import readable

    if output.is_file():
        raise ConfigError(f"{output} exists. Move it away, or name another file with --output.")
    with connect(options) as linkcast:
        config, trials = linkcast.tune(budget)
    print_table(readable(trials), index=True)
    write_whole(output, lambda partial: partial.write_text(config, "utf-8"))
    print(f"\nWrote {output}. Use it with --config, or rename it to linkcast.toml.")
