"""Every query, one to a .cypher file, and the one place that quotes names.

A file is a Jinja template. Whatever it prints with {{ }} is quoted as a name, and `| literal` prints a value, so no
user's text can become Cypher. Data travels in parameters. `rules.cypher` holds the patterns that queries share.
"""

import json
import re
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from linkcast.errors import ConfigError

# Neo4j decodes \uXXXX before it parses, so a backslash could smuggle in a closing quote.
_UNQUOTABLE = re.compile(r"[\\\x00-\x1f\x7f]")


def render(query: str, /, **context: object) -> str:
    """The text of `query`.cypher for these names."""
    return _templates.get_template(f"{query}.cypher").render(context).strip()


def _name(name: object) -> Markup:
    if isinstance(name, Markup):
        return name
    text = _quotable(str(name))
    if not text:
        raise ConfigError("A label, type or property name is empty.")
    is_variable = re.fullmatch("[a-z]", text)  # No keyword has one letter, and printed queries stay readable.
    return Markup(text if is_variable else "`" + text.replace("`", "``") + "`")


def _literal(value: object) -> Markup:
    if isinstance(value, list | tuple):
        return Markup(f"[{', '.join(map(_literal, value))}]")
    if isinstance(value, float):
        return Markup(repr(value).replace("e+", "e"))
    return Markup(json.dumps(_quotable(value) if isinstance(value, str) else value, ensure_ascii=False))


def _quotable(text: str) -> str:
    if _UNQUOTABLE.search(text):
        raise ConfigError(f"{text!r} has a backslash or a control character, which Cypher cannot quote safely.")
    return text


# With autoescape on, a macro's output is Markup, which tells it from a name that is still to be quoted.
_templates = Environment(
    loader=FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    finalize=_name,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters["literal"] = _literal
