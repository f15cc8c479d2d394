"""`go.mod` and `go.work`, which share a syntax."""

import re
from collections.abc import Iterator

from extractors.facts import MalformedError, Manifest
from extractors.manifests.documents import present

_TOKEN = re.compile(r'//.*|"(?:\\.|[^"\\])*"|`[^`]*`|=>|[()]|(?:(?!//|=>)[^\s()"`])+|["`]')
_LOCAL_PATH = re.compile(r"\.\.?(?:[/\\]|$)")

Directive = tuple[str, list[str]]


def go_mod(text: str) -> Manifest:
    directives = list(_directives(text))
    names = [arguments[0] for verb, arguments in directives if verb == "module"]
    if not names and directives:
        raise MalformedError("no module directive")
    required = {arguments[0] for verb, arguments in directives if verb == "require"}
    return Manifest(
        names[0] if names else "", sorted(required), (), present(replace=_replacements(directives))
    )


def go_work(text: str) -> Manifest:
    directives = list(_directives(text))
    used = [arguments[0].replace("\\", "/") for verb, arguments in directives if verb == "use"]
    members = [folder for folder in used if not re.match(r"/|\w:", folder)]
    return Manifest(settings=present(use=members, replace=_replacements(directives)))


def _replacements(directives: list[Directive]) -> dict[str, str]:
    """The folder that stands in for each module; empty where the replacement is outside the project."""
    folders = {}
    for verb, arguments in directives:
        if verb == "replace":
            if "=>" not in arguments[1:-1]:
                raise MalformedError("a replace directive lacks `=>` or one of its sides")
            target = arguments[arguments.index("=>") + 1]
            folders[arguments[0]] = target.replace("\\", "/") if _LOCAL_PATH.match(target) else ""
    return folders


def _directives(text: str) -> Iterator[Directive]:
    block = ""
    for number, line in enumerate(text.split("\n"), 1):
        tokens = [token for token in _TOKEN.findall(line) if not token.startswith("//")]
        if not tokens or tokens[1:] == ["(", ")"]:
            continue
        if block and tokens == [")"]:
            block = ""
        elif not block and tokens[1:] == ["("]:
            block = tokens[0]
        else:
            verb, *arguments = [block, *tokens] if block else tokens
            if not arguments or not verb.isalpha() or {"(", ")", '"', "`"} & set(arguments):
                raise MalformedError(f"line {number} is not a directive")
            yield verb, [argument.strip('"`') for argument in arguments]
    if block:
        raise MalformedError("a block is not closed")
