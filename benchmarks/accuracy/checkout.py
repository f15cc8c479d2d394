"""A checkout as resolvers see it, and how two sets of facts compare."""

import subprocess
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from eir.resolvers.base import Resolver, Tree
from extractors.extract import Facts, extract
from extractors.facts import Definition, Header, Reference
from extractors.languages import reader_of

MAX_FILE_BYTES = 1 << 20


class CheckoutFacts:
    """Extracts each file when it is first asked for."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.of = cache(self._extract)

    def header(self, path: str) -> Header:
        return self.of(path).header

    def definitions(self, path: str) -> Sequence[Definition]:
        return self.of(path).definitions

    def references(self, path: str) -> Sequence[Reference]:
        return self.of(path).references

    def _extract(self, path: str) -> Facts:
        return extract((self.root / path).read_bytes(), reader_of(path))


def tree_of_checkout(root: Path) -> Tree:
    """The regular files that Git tracks there, up to the size that is indexed."""
    listed = _git(root, "ls-files", "-z").split("\0")
    files = (path for path in listed if (root / path).is_file() and not (root / path).is_symlink())
    paths = {path for path in files if (root / path).stat().st_size <= MAX_FILE_BYTES}
    return Tree(sorted(paths), CheckoutFacts(root))


def commit_of(root: Path) -> str:
    return _git(root, "rev-parse", "--short=12", "HEAD").strip()


def import_edges(resolver: Resolver, importers: Iterable[str]) -> set[tuple[str, str]]:
    edges = ((importer, found.path) for importer in importers for found in resolver.bindings(importer))
    return {(importer, target) for importer, target in edges if importer != target}


def report(ours: set[Any], theirs: set[Any], *, differences: bool = False) -> None:
    """Print precision and recall, taking `theirs` for the truth."""
    if differences:
        for label, items in (("only ours", ours - theirs), ("only theirs", theirs - ours)):
            for item in sorted(items):
                print(label, *item, sep="\t")
    both = ours & theirs
    print(f"precision {share(both, ours)}, recall {share(both, theirs)}")


def share(part: Collection[Any], whole: Collection[Any]) -> str:
    return f"{len(part) / len(whole):.2%} ({len(part)} of {len(whole)})" if whole else "undefined (0 of 0)"


def _git(root: Path, *arguments: str) -> str:
    return subprocess.check_output(["git", "-C", str(root), *arguments], encoding="utf-8", errors="replace")
