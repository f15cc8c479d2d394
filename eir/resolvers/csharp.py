"""C#: enclosing namespaces, `using` directives of the file and of its project, and partial types."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from eir.resolvers.base import Binding
from eir.resolvers.namespaces import NamespaceResolver, Scope, qualify
from extractors.facts import EVERYTHING, MODULE, SELF, TYPE_KINDS, Import


class CSharpResolver(NamespaceResolver):
    languages = ("csharp",)
    implicit_self = True
    root_name = "global"

    def is_manifest(self, file_name: str) -> bool:
        return file_name.endswith(".csproj")

    def imports_of(self, importer: str) -> Sequence[Import]:
        return [*self._global_usings.get(self.modules.of(importer), ()), *super().imports_of(importer)]

    def full_name(self, importer: str, imported: Import) -> str:
        # A directive inside a namespace may be relative to it.
        starts = [] if "global" in imported.form else self._enclosing(importer)[::-1]
        return self.anchored(imported.module, starts)

    def scopes(self, importer: str) -> list[list[Scope]]:
        enclosing = [[Scope(namespace)] for namespace in self._enclosing(importer)]
        parts = [Scope(name) for name in self._split_types(importer)]
        return [parts, *enclosing, self.wildcards(importer)]

    def implicit(self, importer: str) -> Iterable[Binding]:
        yield from super().implicit(importer)
        called = {use.name for use in self.tree.facts.references(importer) if use.receiver == SELF}
        for owner in self._split_types(importer):
            for name in sorted(called):
                found = self.visible(importer, Scope(owner), name)
                yield from (Binding(item.path, name, item.name) for item in found if item.path != importer)

    def peers(self, path: str) -> Iterable[str]:
        return sorted({part for parts in self._split_types(path).values() for part in parts})

    def _enclosing(self, importer: str) -> list[str]:
        """From the innermost namespace to the root."""
        names = {""}
        for namespace in self.tree.facts.header(importer).namespaces:
            parts = namespace.split(".")
            names.update(".".join(parts[: length + 1]) for length in range(len(parts)))
        return sorted(names, key=lambda name: (-len(name), name))

    def _split_types(self, path: str) -> dict[str, list[str]]:
        """The file's types that other files of its project continue, with those files."""
        types, namespace = {}, self.namespace_of(path)
        for found in self.tree.facts.definitions(path):
            if found.kind in TYPE_KINDS:
                outer = Scope(qualify(namespace, found.name.rpartition(".")[0]), kinds=TYPE_KINDS)
                parts = [
                    item.path for item in self.visible(path, outer, found.short_name) if item.path != path
                ]
                if parts:
                    types[qualify(namespace, found.name)] = parts
        return types

    @cached_property
    def _global_usings(self) -> dict[str, list[Import]]:
        usings = defaultdict(list)
        for path in self.tree.in_language("csharp"):
            for imported in self.tree.facts.header(path).imports:
                if "global" in imported.form:
                    usings[self.modules.of(path)].append(imported)
        for folder, paths in self.modules.manifests.items():
            usings[folder] += self._project_usings(paths)
        return usings

    def _project_usings(self, paths: list[str]) -> Iterator[Import]:
        for manifest in filter(None, map(self.tree.manifest, paths)):
            for name, alias in manifest.settings.get("usings", ()):
                yield Import(name, 0, [(MODULE, alias) if alias else (EVERYTHING, EVERYTHING)], "global")
