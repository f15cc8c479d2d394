"""A command's arguments as JSON Schema, read from its parser so that the two cannot differ."""

import argparse
from typing import Any

from scoped_memory.cli.commands import COMMANDS
from scoped_memory.cli.common import Handler
from scoped_memory.cli.main import command_parser

_TYPES: dict[object, str] = {int: "integer", float: "number"}


def schema(parser: argparse.ArgumentParser) -> Handler:
    parser.add_argument("command", nargs="?", metavar="COMMAND", help="without one, the commands are listed")
    return lambda options: (
        {"commands": {name: command.summary for name, command in COMMANDS.items()}}
        if options.command is None
        else {"title": options.command, **_described(command_parser(options.command)[0])}
    )


def _described(parser: argparse.ArgumentParser) -> dict[str, Any]:
    """`x-flags` has an option's spellings, `x-position` a positional's place, `x-actions` the subcommands."""
    properties, required, extras = {}, [], {}
    # argparse has no public way to list a parser's arguments.
    actions = [
        action for action in parser._actions if action.dest != "help" and action.help != argparse.SUPPRESS
    ]
    positionals = [action for action in actions if not action.option_strings]
    for action in actions:
        name = action.option_strings[0].lstrip("-") if action.option_strings else action.dest
        place = (
            {"x-flags": action.option_strings}
            if action.option_strings
            else {"x-position": positionals.index(action)}
        )
        properties[name] = _argument(action) | place
        required += [name] if action.required and action.nargs != "*" else []
        if isinstance(action, argparse._SubParsersAction):
            extras["x-actions"] = {name: _described(inner) for name, inner in action.choices.items()}
    return {
        **({"description": parser.description} if parser.description else {}),
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": False,
        **extras,
    }


def _argument(action: argparse.Action) -> dict[str, Any]:
    described: dict[str, Any] = {
        "type": "boolean" if action.nargs == 0 else _TYPES.get(action.type, "string")
    }
    if action.choices:
        described["enum"] = list(action.choices)
    if action.nargs not in (None, 0, "?"):
        described = {"type": "array", "items": described}
    if isinstance(action, argparse._AppendAction):
        described = {"type": "array", "items": described}
    if isinstance(action.default, str | int | float) and action.default not in ("", argparse.SUPPRESS):
        described["default"] = action.default
    return described | ({"description": action.help} if action.help else {})
