"""What the dialects with dotted names and mixins share."""

from tree_sitter import Node

from extractors.facts import CALLABLE_KINDS, EVERYTHING, MODULE, Import, Reference, Syntax
from extractors.parsing import Captures


def qualified_import(path: str, line: int, *, wildcard: bool, alias: str = "", form: str = "") -> Import:
    """An import of one dotted name, or of everything in it."""
    names = (EVERYTHING, EVERYTHING) if wildcard else (MODULE, alias or path.rpartition(".")[2])
    return Import(path, line, [names], form)


def header_captures(node: Node, name: Node, body: Node | None) -> Captures:
    """The captures that make a signature of all between a name and its body, or the end if it has none."""
    if body:
        return {"name": [name], "body": [body]}
    rest = name.next_sibling
    return {"name": [name], "signature": [rest, node]} if rest else {"name": [name]}


def without_bases_in_functions(syntax: Syntax) -> list[Reference]:
    """What a function mixes in goes into another module than the one around it."""
    spans = [(found.first, found.last) for found in syntax.definitions if found.kind in CALLABLE_KINDS]
    return [
        use._replace(kind="type")
        if use.kind == "base" and any(first < use.line < last for first, last in spans)
        else use
        for use in syntax.references
    ]


def split_name(use: Reference) -> Reference:
    """A reference that was captured whole, such as `a.B<C>`, as the name B on the receiver a."""
    if use.name.isidentifier():
        return use
    outer, _, name = use.name.partition("<")[0].rpartition(".")
    return use._replace(name=name.strip("` \n"), receiver=use.receiver or "".join(outer.split()))
