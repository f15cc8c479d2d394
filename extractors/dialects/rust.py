import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from tree_sitter import Node

from extractors.dialects.rust_macros import calls_in_tokens, unwrap_items
from extractors.facts import MODULE, SELF, UNKNOWN, Import, Reference
from extractors.parsing import Captures, Dialect, Found, line_of, text_of

_PATH_ATTRIBUTE = re.compile(r'#\s*\[\s*(cfg_attr\b.*,\s*)?path\s*=\s*r?#*"([^"]+)"', re.S)
_TYPE_ARGUMENTS = re.compile(r"(?:::)?<.*>", re.S)
_OWN_METHOD = re.compile(r"self\s*\.\s*\w+")
# The field that leads from a type such as `&mut a::B<T>` towards its name.
_INNER_TYPE = {
    "generic_type": "type",
    "reference_type": "type",
    "pointer_type": "type",
    "dynamic_type": "trait",
    "scoped_type_identifier": "name",
}
_TYPE_ITEMS = frozenset({"struct_item", "enum_item", "union_item", "type_item"})
_NOT_WORTH_A_REFERENCE = frozenset({"Self", "Some", "Ok", "Err", "_"})


class Rust(Dialect):
    """Import forms: `mod` and `path` declare a module, by name or by file; `export` is a visible `use`."""

    grammar = "rust"
    self_names = ("Self",)
    super_names = ()
    lead_prefixes = ()
    # An apostrophe mostly starts a lifetime.
    strings = re.compile(r'"(?:\\.|[^"\\])*"')

    def prepare(self, source: bytes) -> bytes:
        return unwrap_items(source, lambda items: not self._parser.parse(items).root_node.has_error)

    def define(self, node: Node, kind: str, captures: Captures) -> Found | None:
        if node.type == "impl_item":
            return Found(node, kind, _type_name(captures["owner"][0]), captures)
        if above := list(_attributes_and_comments(node)):
            captures["lead"] = above[-1:]
        name = text_of(captures["name"][0]).removeprefix("r#")
        return None if name == "_" else Found(node, kind, name, captures)

    def tidy(self, header: str) -> str:
        return super().tidy(re.split(r"\swhere\s", header)[0])

    def receiver(self, written: str) -> str:
        if "." in written:
            return SELF if _OWN_METHOD.fullmatch(written) else UNKNOWN
        return super().receiver(_TYPE_ARGUMENTS.sub("", written).replace("r#", ""))

    def imports(self, node: Node) -> Iterator[Import]:
        line = line_of(node)
        name = text_of(node.child_by_field_name("name")).removeprefix("r#")
        if node.type == "mod_item":
            above = map(text_of, _attributes_and_comments(node))
            paths = [match for attribute in above if (match := _PATH_ATTRIBUTE.match(attribute))]
            yield from (Import(match[2], line, [(MODULE, name)], "path") for match in reversed(paths))
            if all(match[1] for match in paths):
                yield Import(name, line, [(MODULE, name)], "mod")
            return
        form = "export" if node.children[0].type == "visibility_modifier" else ""
        if node.type == "extern_crate_declaration":
            alias = text_of(node.child_by_field_name("alias")) or name
            yield Import(name, line, [(MODULE, alias)], "crate")
        elif tree := node.child_by_field_name("argument"):
            names = defaultdict(list)
            for path, alias in _use_paths(tree, []):
                *module, name = path
                if name == "self" and module:
                    names["::".join(module)].append((MODULE, alias or module[-1]))
                elif any(module):
                    names["::".join(module)].append((name, alias or name))
                else:
                    names["::".join(path)].append((MODULE, alias or name))
            yield from (Import(module, line, pairs, form) for module, pairs in names.items())

    def _references(
        self, uses: dict[int, tuple[str, Node, Captures]], local_names: Any, source: bytes
    ) -> list[Reference]:
        references = []
        types_in = cache(_types_in)
        for start, (kind, node, captures) in uses.items():
            name, line = text_of(node).removeprefix("r#"), line_of(node)
            receiver = self.receiver(_written(captures["receiver"][0])) if "receiver" in captures else ""
            if "tokens" in captures:
                for called, row, written in calls_in_tokens(captures["tokens"][0]):
                    on = self.receiver(written) if written else ""
                    on = on or (UNKNOWN if local_names.binds(called, start) else "")
                    references.append(Reference(called, row, "call", on))
            elif not receiver and local_names.binds(name, start):
                receiver = UNKNOWN
            if kind == "base" and (declared := _implementer_of(node, types_in)):
                # An impl block is no definition, so the trait is recorded where its type is declared.
                references.append(Reference(name, line_of(declared), kind, receiver))
                kind = "type"
            references.append(Reference(name, line, kind, receiver))
        kept = (found for found in references if found.name and found.name not in _NOT_WORTH_A_REFERENCE)
        return sorted(kept, key=lambda found: (found.line, found))


def _written(receiver: Node) -> str:
    """A long chain of calls is not worth decoding for each of its links."""
    return text_of(receiver) if receiver.end_byte - receiver.start_byte < 200 else "."


def _type_name(node: Node) -> str:
    while node.type in _INNER_TYPE and (inner := node.child_by_field_name(_INNER_TYPE[node.type])):
        node = inner
    return "".join(text_of(node).split()).replace("::", ".")


def _implementer_of(trait: Node, types_in: Callable[[Node | None], dict[str, Node]]) -> Node | None:
    """The declaration of the type in `impl Trait for Type`, if it is in the same module or block."""
    impl = trait.parent
    while impl and impl.type in _INNER_TYPE:
        impl = impl.parent
    if impl is None or impl.type != "impl_item" or (implementer := impl.child_by_field_name("type")) is None:
        return None
    return types_in(impl.parent).get(_type_name(implementer))


def _types_in(block: Node | None) -> dict[str, Node]:
    items = (item for item in (block.named_children if block else ()) if item.type in _TYPE_ITEMS)
    return {text_of(item.child_by_field_name("name")): item for item in items}


def _attributes_and_comments(node: Node) -> Iterator[Node]:
    """Those of an item, nearest first."""
    while (above := node.prev_named_sibling) is not None:
        if above.type in ("line_comment", "block_comment"):
            row, column = above.end_point
            detached = (row + 1 if column else row) < node.start_point[0]
            if above.child_by_field_name("inner") or (detached and not above.child_by_field_name("outer")):
                return
            before = above.prev_sibling
            if before and before.end_point[0] == above.start_point[0] and _ends_code(before):
                return
        elif above.type != "attribute_item":
            return
        yield (node := above)


def _ends_code(node: Node) -> bool:
    return node.type not in ("line_comment", "block_comment", "attribute_item")


def _use_paths(tree: Node, prefix: list[str]) -> Iterator[tuple[list[str], str]]:
    """Each leaf of a `use` tree as its segments and alias. A leading `::` is an empty first segment."""
    if tree.type == "use_list":
        for child in tree.named_children:
            if not child.is_extra:
                yield from _use_paths(child, prefix)
    elif tree.type == "scoped_use_list":
        if leaves := tree.child_by_field_name("list"):
            yield from _use_paths(leaves, prefix + _segments(tree.child_by_field_name("path")))
    elif tree.type == "use_as_clause":
        yield prefix + _segments(tree.child_by_field_name("path")), text_of(tree.child_by_field_name("alias"))
    else:
        yield prefix + _segments(tree), ""


def _segments(path: Node | None) -> list[str]:
    return [segment.strip().removeprefix("r#") for segment in text_of(path).split("::")]
