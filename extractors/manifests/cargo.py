"""`Cargo.toml`."""

import re
from typing import Any

from extractors.facts import Manifest
from extractors.manifests.documents import at, list_at, present, string_at, table_at, toml_table

_DEPENDENCY_TABLE = re.compile(r"(?:dev[-_]|build[-_])?dependencies")
_TARGET_TABLES = ("bin", "example", "test", "bench")


def cargo_toml(text: str) -> Manifest:
    document = toml_table(text)
    holders = (document, *table_at(document, "target").values())
    own = _sources(
        *(holder[key] for holder in holders for key in table_at(holder) if _DEPENDENCY_TABLE.fullmatch(key))
    )
    shared = _sources(at(document, "workspace", "dependencies"))
    roots = [_path(target, "path") for key in _TARGET_TABLES for target in list_at(document, key)]
    settings = present(
        library=string_at(document, "lib", "name"),
        library_path=_path(document, "lib", "path"),
        roots=sorted(filter(None, [*roots, _path(document, "package", "build")])),
        edition_2015="package" in document and at(document, "package", "edition") in (None, "2015"),
        is_workspace="workspace" in document,
        workspace=_path(document, "package", "workspace"),
        own=own,
        shared=shared,
        patches=_sources(*table_at(document, "patch").values()),
    )
    names = {source.get("package", key) for key, source in (own | shared).items()}
    programs = {string_at(target, "name") for target in list_at(document, "bin")} - {""}
    return Manifest(string_at(document, "package", "name"), sorted(names), sorted(programs), settings)


def _sources(*tables: Any) -> dict[str, dict[str, Any]]:
    """Only what locates each dependency in the project: no versions, and no URLs."""
    sources: dict[str, dict[str, Any]] = {}
    for table in tables:
        for name, entry in table_at(table).items():
            sources[name] = sources.get(name, {}) | present(
                package=string_at(entry, "package"),
                path=_path(entry, "path"),
                workspace=at(entry, "workspace") is True,
            )
    return sources


def _path(value: Any, *keys: str) -> str:
    return string_at(value, *keys).replace("\\", "/")
