"""Java, Kotlin and Scala, which share their packages."""

import re
from collections.abc import Sequence

from eir.resolvers.modules import nearest
from eir.resolvers.namespaces import NamespaceResolver, Scope
from extractors.facts import Import
from extractors.languages import language_of

_SOURCE_SET = re.compile(r"(.*/|)src/([^/]+)/(?:java|kotlin|scala)[^/]*/")


class JvmResolver(NamespaceResolver):
    languages = ("java", "kotlin", "scala")
    implicit_self = True
    root_name = "_root_"

    def is_manifest(self, file_name: str) -> bool:
        return file_name in ("pom.xml", "build.gradle", "build.gradle.kts", "build.sbt")

    def scopes(self, importer: str) -> list[list[Scope]]:
        is_java = language_of(importer) == "java"
        package = Scope(self.namespace_of(importer), types_only=is_java)
        # The unnamed package's classes can't be named from another, so only qualified names start at the root.
        return [[package], self.wildcards(importer), [Scope("", packages_only=True)]]

    def starts(self, importer: str, imported: Import) -> list[str]:
        if language_of(importer) != "scala" or imported.form == "package":
            return [""]
        # Scala's imports are relative to what is in scope already.
        earlier = self.imports_of(importer)
        outer = [item.module for item in earlier if item.form == "package"]
        return [self.namespace_of(importer), *reversed(outer), ""]

    def opens_namespaces(self, importer: str) -> bool:
        return language_of(importer) == "scala"

    def choose(self, importer: str, paths: Sequence[str], full_name: str) -> Sequence[str]:
        own = _source_set(importer)
        if own and not _is_test(own):
            paths = [path for path in paths if not _is_test(_source_set(path))]
        paths = self.modules.choose(importer, paths)
        if len(paths) < 2:
            return paths
        # Without a manifest of its own (sbt, Bazel), a module still has its own source roots.
        paths = nearest(importer, paths)
        roots = {match[1] for path in paths if (match := _SOURCE_SET.match(path))}
        return paths if len(roots) < 2 else ()


def _source_set(path: str) -> str:
    match = _SOURCE_SET.match(path)
    return match[2] if match else ""


def _is_test(source_set: str) -> bool:
    return source_set in ("test", "it") or source_set.endswith("Test") or source_set.startswith("test")
