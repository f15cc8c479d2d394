import re
from collections.abc import Iterator

from tree_sitter import Node

from extractors.dialects.qualified import qualified_import, split_name
from extractors.facts import Import, Syntax
from extractors.parsing import Captures, Dialect, Found, line_of, text_of

_MEMBER_HOLDERS = ("source_file", "class_body", "enum_class_body", "primary_constructor")
_BODIES = ("class_body", "enum_class_body", "function_body")
_KINDS = {"interface": "i", "enum": "e"}


class Kotlin(Dialect):
    """The members of a companion object count as those of its class, which is how they are called."""

    grammar = "kotlin"
    decorations = frozenset({"modifiers"})

    def parse(self, source: bytes) -> Syntax:
        syntax = super().parse(source)
        return syntax._replace(references=[split_name(use) for use in syntax.references])

    def namespace(self, node: Node) -> str:
        return _plain(node)

    def imports(self, node: Node) -> Iterator[Import]:
        parts = {child.type: child for child in node.children}
        alias = parts["import_alias"].children[-1] if "import_alias" in parts else None
        if path := _plain(parts.get("identifier")):
            yield qualified_import(
                path, line_of(node), wildcard="wildcard_import" in parts, alias=_plain(alias)
            )

    def define(self, node: Node, kind: str, captures: Captures) -> Found | None:
        if kind == "f":
            captures["name"] = [captures["signature"][0].prev_named_sibling or node]
            if captures["name"][0].type != "simple_identifier":
                return None
        elif kind == "c":
            kind = next((_KINDS[child.type] for child in node.children if child.type in _KINDS), kind)
        elif node.type == "property_declaration" and node.parent and node.parent.type not in _MEMBER_HOLDERS:
            return None
        return Found(node, kind, text_of(captures["name"][0]).strip("`"), captures)

    def signature(self, found: Found, source: bytes) -> str:
        if found.kind == "v":
            return ""
        body = next((child for child in found.node.children if child.type in _BODIES), None)
        end = body.start_byte if body else found.node.end_byte
        return self.tidy(source[found.captures["name"][0].end_byte : end].decode(errors="replace"))

    def receiver(self, written: str) -> str:
        return super().receiver(re.sub(r"\.Companion\b|(?<=^super)<[\w.]+>", "", written))


def _plain(name: Node | None) -> str:
    return "".join(text_of(name).replace("`", "").split())
