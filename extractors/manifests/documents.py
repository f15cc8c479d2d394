"""JSON and TOML documents, whose values may be of any type whatever their format prescribes."""

import json
import re
from typing import Any

from extractors.facts import MalformedError

# Each alternative also ends at the end of its line or text, so that nothing is scanned twice.
_STRING = r'("(?:\\.|[^"\\\n])*+"?)'
_COMMENT = _STRING + r"|//.*|/\*(?s:.*?)(?:\*/|\Z)"
_TRAILING_COMMA = _STRING + r"|,(?=\s*+[\]}])"


def json_object(text: str) -> dict[str, Any]:
    """A JSON object, which may have comments and trailing commas."""
    try:
        try:
            document = json.loads(text, strict=False)
        except ValueError:
            text = re.sub(_COMMENT, lambda match: match[1] or " " + "\n" * match[0].count("\n"), text)
            document = json.loads(re.sub(_TRAILING_COMMA, r"\1", text), strict=False)
    except ValueError as error:
        raise MalformedError(f"not valid JSON{_position(error)}") from None
    if not isinstance(document, dict):
        raise MalformedError("not a JSON object")
    return document


def toml_table(text: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise MalformedError(f"not valid TOML{_position(error)}") from None


def _position(error: ValueError) -> str:
    """The line alone: the rest of a parser's message may quote the content, and varies with Python."""
    lines = re.findall(r"line (\d+),? column \d+", str(error))
    return f" at line {lines[-1]}" if lines else ""


def at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def table_at(value: Any, *keys: str) -> dict[str, Any]:
    found = at(value, *keys)
    return found if isinstance(found, dict) else {}


def list_at(value: Any, *keys: str) -> list[Any]:
    """A lone value counts as a list of one."""
    found = at(value, *keys)
    return found if isinstance(found, list) else [] if found is None else [found]


def strings_at(value: Any, *keys: str) -> list[str]:
    return [item for item in list_at(value, *keys) if isinstance(item, str)]


def string_at(value: Any, *keys: str) -> str:
    found = at(value, *keys)
    return found if isinstance(found, str) else ""


def present(**settings: Any) -> dict[str, Any]:
    """The settings that are not empty."""
    return {key: value for key, value in settings.items() if value}
