"""Options that several commands share, each declared once."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from linkcast.errors import ConfigError

if TYPE_CHECKING:
    from linkcast import FileFormat, Linkcast

Command = Callable[..., None]
Options = dict[str, Any]


def _text(help: str, *names: str, **more: Any) -> Any:
    return Annotated[str | None, Option(*names, help=help, show_default=False, **more)]


def _flag(names: str, help: str) -> Any:
    return Annotated[bool | None, Option(names, help=help, show_default=False)]


CHOICE: Options = {
    "job": _text("The job's name; needed only where there are several."),
    "config": Annotated[Path | None, Option(help="The config file. [default: linkcast.toml]")],
}
SCHEMA: Options = {
    "label": _text("The label of people."),
    "type": _text("The relationship type of links."),
    "key": _text("The property that identifies a person. [default: the unique one, else id]"),
    "target_label": _text("The label of what is suggested, if not people."),
    "target_key": _text("The property that identifies it."),
}
LINKS: Options = {
    "undirected": _flag("--undirected/--directed", "Whether a link is mutual, however it is stored."),
    "through": _text("The label of things that link people, as papers link their authors."),
    "time": _text("The property that dates a link."),
    "weight": _text("The property that says how strong a link is."),
    "where": Annotated[list[str] | None, Option(help="Count only links with PROPERTY=VALUE. May be repeated.")],
    "within": _text("The property that names a person's tenant."),
    "repeat": _flag("--repeat/--no-repeat", "Also suggest whom to contact again."),
    "top": Annotated[int | None, Option(help="Suggestions a person. [default: 10]", show_default=False)],
    "members": _text("The ensemble's members, separated by commas."),
    "features": _text("Further feature families, separated by commas."),
    "selector": _text("Feature selection: none, rank_sum, correlation or pca."),
    "strategy": _text("Training strategy: holdout or positive_unlabelled."),
    "ranker": _text("Rank by one heuristic or method in place of the ensemble."),
}
SERVING: Options = {
    "vote": _text("soft, or hard for the majority vote."),
    "min_score": Annotated[float | None, Option(help="Leave out suggestions that score less.")],
    "min_votes": Annotated[int | None, Option(help="Leave out suggestions that fewer members vote for.")],
    "retrain_after": _text("How long a model stays fresh. [default: 7d]"),
}
FILE: Options = {
    "source": _text("The column of sources, by name or by position from 1."),
    "target": _text("The column of targets."),
    "columns": _text("Names for all columns, separated by commas, such as source,target,time."),
    "separator": _text("comma, semicolon, tab, pipe or space. [default: told from the file]"),
    "header": _flag("--header/--no-header", "Whether the first row names the columns. [default: told from the file]"),
    "day_first": _flag("--day-first/--month-first", "How to read a date such as 01/02/2024."),
}
Tenant = Annotated[str | None, Option(help="The person's tenant, where keys repeat between tenants.")]
Dask = Annotated[str | None, Option(help="The address of a Dask scheduler to score on.", envvar="LINKCAST_DASK")]
AsJson = Annotated[bool, Option("--json", help="Print JSON, for programs.")]


def taking(*groups: Options) -> Callable[[Command], Command]:
    """Add groups of options to a command, which gets them together as its first argument."""
    shared = {name: annotation for group in groups for name, annotation in group.items()}

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_options(**given: Any) -> None:
            command({name: given.pop(name) for name in shared}, **given)

        keyword = inspect.Parameter.KEYWORD_ONLY
        own = [part.replace(kind=keyword) for part in list(inspect.signature(command).parameters.values())[1:]]
        parts = [inspect.Parameter(name, keyword, default=None, annotation=kind) for name, kind in shared.items()] + own
        with_options.__signature__ = inspect.Signature(parts)  # type: ignore[attr-defined]
        with_options.__annotations__ = {part.name: part.annotation for part in parts}
        return with_options

    return decorate


def connect(options: Options) -> "Linkcast":
    from linkcast import Linkcast

    settings = {name: value for name, value in options.items() if value is not None and name not in FILE}
    model = {
        name: settings.pop(name)
        for name in ("members", "features", "selector", "strategy", "ranker")
        if name in settings
    }
    for name in model.keys() & {"members", "features"}:
        model[name] = _listed(model[name])
    return Linkcast(model=model or None, where=_filter(settings.pop("where", [])) or None, **settings)


def file_format(options: Options) -> "FileFormat":
    from linkcast import FileFormat

    given: Options = options | {"columns": tuple(_listed(options["columns"] or ""))}
    return FileFormat(**{name: given[name] for name in FILE})


def _listed(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


def _filter(conditions: list[str]) -> dict[str, list[Any]]:
    """A value on the command line has no type, so it matches the text and whatever number or truth value it spells."""
    where: dict[str, list[Any]] = {}
    for condition in conditions:
        name, equals, text = (part.strip() for part in condition.partition("="))
        if not equals:
            raise ConfigError(f"--where takes PROPERTY=VALUE, not {condition!r}.")
        text = text.strip("'\"")
        spelled = (
            [text == "true"] if text in ("true", "false") else [int(text)] if text.removeprefix("-").isdecimal() else []
        )
        where.setdefault(name, []).extend([text, *spelled])
    return where
