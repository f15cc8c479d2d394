"""The table of commands, in the order of `--help`.

A command's `configure` names a function under `scoped_memory.cli` that adds the arguments to its parser and
returns what to run. Only the chosen command's module is imported.
"""

from typing import NamedTuple


class Command(NamedTuple):
    name: str
    configure: str
    summary: str


GROUPS: dict[str, list[Command]] = {
    "Ask about the code": [
        Command("engineering-context", "context.engineering_context", "the files and definitions for a task"),
    ],
    "Remember": [],
    "Set up": [],
    "The index": [
        Command("ingest", "index.ingest", "index a project now; queries also do this by themselves"),
        Command("export", "index.export", "print the whole index"),
    ],
    "Tasks, grants and patterns": [],
    "Meaning, entities and documents": [],
    "Care of the store": [],
}

COMMANDS = {command.name: command for group in GROUPS.values() for command in group}
