"""`Package.swift`. It is a program; only the calls with literal arguments are read."""

import re
from collections.abc import Iterator
from typing import Any

from extractors.facts import MalformedError, Manifest
from extractors.manifests.documents import present

_TOKEN = re.compile(
    r'//.*|/\*(?s:.*?)(?:\*/|\Z)|"(?P<string>(?:\\.|[^"\\\n])*+)"?|(?P<callee>\w++)\s*+\('
    r"|(?P<label>\w++)\s*+:|\w+|(?P<bracket>[()\[\]])|(?P<comma>,)"
)
_FOLDERS_BY_TARGET = {
    "target": "Sources",
    "executableTarget": "Sources",
    "macro": "Sources",
    "testTarget": "Tests",
    "plugin": "Plugins",
}
_MENTIONS = ("dependencies", "plugins", "products")

Arguments = dict[str, list[str]]


def package_swift(text: str) -> Manifest:
    name, dependencies, local, programs = None, set(), [], set()
    targets: dict[str, dict[str, Any]] = {}
    for callee, arguments, within in _calls(text):
        first = {label: strings[0] for label, strings in arguments.items()}
        if callee == "Package":
            name = first.get("name", "")
        elif callee == "package":
            location = re.sub(r"[?#].*", "", first.get("url") or first.get("path", "")).rstrip("/")
            repository = re.split(r"[/:]", location)[-1].removesuffix(".git")
            dependencies.add(first.get("name") or first.get("id") or repository)
            local += arguments.get("path", [])
        elif callee in _FOLDERS_BY_TARGET and "name" in first and within not in _MENTIONS:
            # `.target(name:)` also names a dependency, in a list that may be kept in a variable.
            targets[first["name"]] = targets.get(first["name"], {}) | present(
                path=first.get("path"),
                parent=_FOLDERS_BY_TARGET[callee],
                sources=arguments.get("sources"),
                exclude=arguments.get("exclude"),
            )
        if callee in ("executable", "executableTarget") and "name" in first:
            programs.add(first["name"])
    if name is None:
        raise MalformedError("no Package(…) declaration")
    settings = present(targets=targets, local_packages=local)
    return Manifest(name, sorted(dependencies - {"", ".", ".."}), sorted(programs), settings)


def _calls(text: str) -> Iterator[tuple[str, Arguments, str]]:
    """Each call, the strings under each of its labels, and the label of the argument that it is in."""
    calls: list[tuple[str, Arguments]] = [("", {})]
    labels = [""]
    brackets: list[str] = []
    for token in _TOKEN.finditer(text):
        if token["callee"] or token["bracket"] == "(":
            calls.append((token["callee"] or "", {}))
            labels.append("")
            brackets.append(")")
        elif token["bracket"] == "[":
            brackets.append("]")
        elif token["bracket"]:
            if not brackets or brackets.pop() != token["bracket"]:
                raise MalformedError("brackets do not match")
            if token["bracket"] == ")":
                labels.pop()
                yield *calls.pop(), labels[-1]
        elif token["string"] is not None:
            calls[-1][1].setdefault(labels[-1], []).append(token["string"])
        elif brackets[-1:] == [")"] and (token["label"] or token["comma"]):
            labels[-1] = token["label"] or ""
    if brackets:
        raise MalformedError("a bracket is not closed")
