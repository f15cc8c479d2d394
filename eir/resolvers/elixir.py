"""Elixir: a module's name is global, and an alias shortens it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from eir.resolvers.base import Binding, Resolver
from eir.resolvers.modules import Modules, nearest
from extractors.facts import EVERYTHING, MODULE, SELF, UNKNOWN, Definition, Import

_MODULE_KINDS = "ni"


class ElixirResolver(Resolver):
    reads_declarations = True
    implicit_self = True

    def resolve(self, importer: str, imported: Import) -> Iterable[Binding]:
        module = self._expand(importer, imported.module, imported.line)
        for path in self._files(importer, module):
            yield Binding(path)
            for name, local in imported.names:
                if name == EVERYTHING:
                    names = self._called_in(importer, path, module)
                    yield from (Binding(path, called, f"{module}.{called}") for called in names)
                else:
                    yield Binding(path, local, module if name == MODULE else f"{module}.{name}")

    def implicit(self, importer: str) -> Iterator[Binding]:
        imports = self.tree.facts.header(importer).imports
        aliases = {local for imported in imports for name, local in imported.names if name == MODULE}
        seen = set()
        for name, line, kind, receiver in self.tree.facts.references(importer):
            if kind != "call" and receiver != UNKNOWN:
                written = ".".join(filter(None, ("__MODULE__" if receiver == SELF else receiver, name)))
                module = self._expand(importer, written, line)
                is_alias = written in aliases and module != written
                if not is_alias and (written, module) not in seen:
                    seen.add((written, module))
                    yield from (Binding(path, written, module) for path in self._files(importer, module))

    def _called_in(self, importer: str, path: str, module: str) -> list[str]:
        """The module's functions that the importer calls by their bare names."""
        offered = {found.name for found in self.tree.facts.definitions(path) if found.kind == "f"}
        called = {use.name for use in self.tree.facts.references(importer) if not use.receiver}
        return sorted(name for name in called if f"{module}.{name}" in offered)

    def _expand(self, importer: str, written: str, line: int) -> str:
        """The full name that one written on that line stands for."""
        head, dot, rest = written.partition(".")
        modules = self._modules_in[importer]
        around = [found for found in modules if found.first <= line <= found.last]
        if head == "Elixir" and rest:
            return rest
        if head == "__MODULE__":
            return f"{around[-1].name}{dot}{rest}" if around else written
        for imported in reversed(self.tree.facts.header(importer).imports):
            if imported.line < line and any(name == MODULE and to == head for name, to in imported.names):
                holders = [found for found in modules if found.first <= imported.line <= found.last]
                if not holders or holders[-1] in around:
                    return f"{self._expand(importer, imported.module, imported.line)}{dot}{rest}"
        # A nested `defmodule` is an alias from there on.
        for outer in reversed(around):
            prefix = f"{outer.name}.{head}."
            if any(
                outer.first < found.first <= min(line, outer.last) and f"{found.name}.".startswith(prefix)
                for found in modules
            ):
                return f"{outer.name}.{written}"
        return written

    def _files(self, importer: str, module: str) -> Iterable[str]:
        paths = self._definers.get(module, [])
        if importer in paths:
            return ()
        # Scripts are not compiled into the application.
        visible = [path for path in paths if importer.endswith(".exs") or not path.endswith(".exs")]
        chosen = nearest(importer, self._applications.choose(importer, visible))
        return chosen if len(chosen) == 1 else ()

    @cached_property
    def _applications(self) -> Modules:
        return Modules(self.tree, "mix.exs".__eq__)

    @cached_property
    def _modules_in(self) -> dict[str, list[Definition]]:
        return {
            path: [found for found in self.tree.facts.definitions(path) if found.kind in _MODULE_KINDS]
            for path in self.tree.in_language("elixir")
        }

    @cached_property
    def _definers(self) -> dict[str, list[str]]:
        definers = defaultdict(list)
        for path, modules in self._modules_in.items():
            for name in dict.fromkeys(found.name for found in modules):
                definers[name].append(path)
        return definers
