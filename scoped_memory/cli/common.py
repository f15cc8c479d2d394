"""What all commands share: the shape of a handler, common arguments, and printing."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import NamedTuple


class Exit(NamedTuple):
    """A result with an exit status other than 0."""

    result: object
    status: int


Handler = Callable[[Namespace], object]
"""Returns text to print as it is, None, an Exit, or anything else to print as indented JSON."""


def add_root(parser: ArgumentParser) -> None:
    parser.add_argument("root", nargs="?", default=".", metavar="ROOT", help="the project (default: here)")


def add_budget(parser: ArgumentParser, default: int = 2000) -> None:
    parser.add_argument(
        "--token-budget", type=int, default=default, metavar="N", help=f"128 to 100000 (default: {default})"
    )


def print_result(result: object) -> None:
    if result is None:
        return
    text = (
        result
        if isinstance(result, str)
        else json.dumps(result, ensure_ascii=False, indent=2, sort_keys=True)
    )
    sys.stdout.write(text + "\n")
    sys.stdout.flush()


def hook_reply(**keys: object) -> str:
    return json.dumps({"continue": True, **keys}, ensure_ascii=False, separators=(",", ":"))
