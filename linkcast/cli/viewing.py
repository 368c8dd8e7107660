"""The commands that show what a job has stored."""

from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import quote, urlencode, urlsplit

from typer import Argument, Exit, Option

from linkcast.cli.console import print_table
from linkcast.cli.options import CHOICE, AsJson, Options, Tenant, connect, taking
from linkcast.errors import ConfigError

if TYPE_CHECKING:
    from linkcast import Linkcast, Status
    from linkcast.connection import Connection

_REASONS = {
    "follows_you": "follows them",
    "past_contact": "contacted before",
    "shared": "has something in common",
    "nearby": "close in the network",
    "popular": "popular",
}


@taking(CHOICE)
def suggest(
    options: Options,
    id: Annotated[str, Argument(help="The person's key.")],
    live: Annotated[
        bool, Option("--live", help="Score now, without storing, in place of reading what is stored.")
    ] = False,
    tenant: Tenant = None,
    as_json: AsJson = False,
) -> None:
    """Show one person's suggestions, and why."""
    with connect(options) as linkcast:
        if as_json:
            print(linkcast.suggest(id, tenant=tenant, live=live).to_json(orient="records", default_handler=str))
        else:
            print_suggestions(linkcast, id, tenant, live)


def print_suggestions(linkcast: "Linkcast", key: Any, tenant: Any = None, live: bool = False) -> None:
    table = linkcast.suggest(key, tenant=tenant, live=live)
    if table.empty:
        print("No suggestions." + ("" if live else " For someone who is new since the last run, try --live."))
        return
    why = []
    for other, reason, mutual in zip(table["target"].tolist(), table["reason"], table["mutual"], strict=True):
        names = ", ".join(map(str, linkcast.mutual(key, other, tenant=tenant, limit=2))) if mutual else ""
        shared = f"{mutual} mutual" + (f" ({names}{', …' if mutual > 2 else ''})" if names else "") if mutual else None
        why.append("; ".join(part for part in (_REASONS.get(reason), shared) if part))
    columns = ["rank", "target", *(["name"] if table["name"].notna().any() else []), "score", "votes"]
    print_table(table[columns].round({"score": 4}).assign(why=why))


@taking(CHOICE)
def export(
    options: Options, file: Annotated[Path, Argument(help="The CSV file to write, or - for standard output.")]
) -> None:
    """Write all suggestions as CSV: source, target, rank, score."""
    from linkcast.files.output import write_csv

    with connect(options) as linkcast:
        table = linkcast.export().drop(columns=["votes", "reason", "mutual"])
    write_csv(table, None if str(file) == "-" else file)
    if str(file) != "-":
        print(f"Wrote {len(table):,} suggestions to {file}.")


@taking(CHOICE)
def status(
    options: Options,
    max_age: Annotated[str | None, Option(help="Exit 1 if the suggestions are older than this, such as 26h.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show each job's last runs, its next one and its model."""
    with connect(options) as everything:
        names = everything.jobs()
    healthy = True
    for name in names or [options["job"]]:
        with connect(options | {"job": name}) as linkcast:
            found = linkcast.status(max_age)
        healthy &= found.healthy
        print(found.model_dump_json() if as_json else _describe(found))
    raise Exit(0 if healthy else 1)


def _describe(found: "Status") -> str:
    state = "healthy" if found.healthy else "suggestions are too old" if found.last_success else "no run has succeeded"
    lines = [f"{found.job}: {state}" + (", running now" if found.running else "")]
    next_run = _when(found.next_run) if found.next_run else "none booked by `linkcast schedule`"
    lines += [f"  last success  {_when(found.last_success)}", f"  next run      {next_run}"]
    lines += [f"  model trained {_when(found.trained_at)}"]
    if ranked := next((run for run in found.runs if run.ranker), None):
        figures = ", ".join(f"{name} {value:.3f}" for name, value in ranked.quality.items())
        lines += [
            f"  quality       {f'nDCG on validation: {figures}' if figures else 'too small to train; not calibrated'}"
        ]
    for run in found.runs:
        ranks = ", ".join(f"{count:,} at rank {rank}" for rank, count in run.became_links.items())
        became = f" Became links: {ranks}." if ranks else ""
        lines += [f"  {run.started:%Y-%m-%d %H:%M:%S} UTC {run.summary().removeprefix(f'{run.job}:')}{became}"]
    return "\n".join(lines)


def _when(time: datetime | None) -> str:
    if time is None:
        return "none"
    seconds = (datetime.now(UTC) - time).total_seconds()
    size, unit = next(((s, u) for s, u in ((86_400, "d"), (3600, "h"), (60, "m")) if abs(seconds) >= 2 * s), (1, "s"))
    span = f"{abs(seconds) / size:.0f}{unit}"
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC ({f'{span} ago' if seconds > 0 else f'in {span}'})"


@taking(CHOICE)
def queries(
    options: Options,
    name: Annotated[str | None, Argument(help="Print only this query.")] = None,
    as_json: AsJson = False,
) -> None:
    """Print ready Cypher for apps and for Neo4j Browser, in this database's own names."""
    import json

    with connect(options) as linkcast:
        found = linkcast.queries()
    if name and name not in found:
        raise ConfigError(f"There is no query {name!r}. There are: {', '.join(found)}.")
    if as_json:
        print(json.dumps({name: found[name]} if name else found, indent=2))
    else:
        print(found[name] if name else "\n\n".join(f"// --- {title} ---\n{text}" for title, text in found.items()))


@taking(CHOICE)
def browse(
    options: Options,
    id: Annotated[str | None, Argument(help="A person's key. Without one, the most suggested people.")] = None,
    tenant: Tenant = None,
    browser: Annotated[str | None, Option(help="Neo4j Browser's address. [default: port 7474 of the server]")] = None,
) -> None:
    """Print a link that opens Neo4j Browser with a query filled in."""
    from linkcast.connection import Connection
    from linkcast.connector.server.local import LocalServer

    with connect(options) as linkcast:
        query = linkcast.queries(id, tenant=tenant)["most_suggested" if id is None else "person_graph"]
    if connection := Connection.from_environment():
        host = urlsplit(connection.uri).hostname or ""
        secure = "+s" in connection.uri.partition(":")[0]
        page = (
            f"https://{host}:7473/browser/"
            if secure
            else f"http://{f'[{host}]' if ':' in host else host}:7474/browser/"
        )
    else:
        server = LocalServer.default()
        connection, page = server.connection, server.browser_url
    print(browser_link(browser or page, connection, query))


def browser_link(page: str, connection: "Connection", query: str) -> str:
    """The link names the user, and never the password."""
    address = urlsplit(connection.uri)
    fields = {"dbms": f"{address.scheme}://{connection.username}@{address.netloc}", "db": connection.database}
    text = "\n".join(line.strip() for line in query.splitlines() if not line.startswith("//"))
    return f"{page}?{urlencode({k: v for k, v in fields.items() if v} | {'cmd': 'edit', 'arg': text}, quote_via=quote)}"
