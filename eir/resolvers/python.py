"""Python imports, looked up in the folders that would be on the importer's path."""

import sys
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from eir.resolvers.base import Binding, Resolver, Tree, folder_of, folders_above, join
from eir.resolvers.workspaces import is_member, is_sample
from extractors.facts import EVERYTHING, MODULE, Import
from extractors.languages import manifest_format

# Modules that only some versions of Python have are left out, so that every version links alike.
_COME_AND_GONE = """aifc annotationlib asynchat asyncore audioop cgi cgitb chunk compression crypt distutils
imghdr imp lib2to3 mailcap msilib nis nntplib ossaudiodev pipes smtpd sndhdr spwd sunau telnetlib uu xdrlib"""
_STANDARD_LIBRARY = frozenset(
    name for name in sys.stdlib_module_names if name[0] != "_" or name in ("__future__", "_thread")
).difference(_COME_AND_GONE.split())

_PROJECT_FILES = ("pyproject.toml", "setup.cfg", "setup.py", "Pipfile", "manage.py")
# Later ones win: source over its stub, a package over a module of the same name.
_MODULE_ENDINGS = (".pyi", ".pyw", ".py", "/__init__.pyi", "/__init__.py")


class _Root(NamedTuple):
    folder: str
    package: str = ""
    """The package that the folder itself stands for, if any."""


class _Project(NamedTuple):
    folder: str
    name: str
    roots: list[_Root]
    dependencies: set[str]
    members: list[str]


class _Place(NamedTuple):
    """A module: where its submodules would be, and its file unless it is a namespace package."""

    stem: str
    path: str | None


def _canonical(name: str) -> str:
    return name.lower().replace("-", "_").replace(".", "_")


class PythonResolver(Resolver):
    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        self._search_paths: dict[tuple[str, ...], _SearchPath] = {}
        self._by_folder: dict[str, _SearchPath] = {}

    def resolve(self, importer: str, imported: Import) -> Iterable[Binding]:
        module, folder = imported.module, folder_of(importer)
        if module.startswith("."):
            name = module.lstrip(".")
            stem = join(folder, "../" * (len(module) - len(name) - 1), name.replace(".", "/"))
            places = [_Place(stem, self._files.get(stem))]
        else:
            places = (self._by_folder.get(folder) or self._search_path(folder))[module]
        if not places:
            return ()
        found = (self._bind(places, name, local) for name, local in imported.names)
        return [binding for binding in found if binding and binding.path != importer]

    def _bind(self, places: list[_Place], name: str, local: str) -> Binding | None:
        whole = name in (MODULE, EVERYTHING)
        for stem, path in places:
            if not whole and (submodule := self._files.get(f"{stem}/{name}" if stem else name)):
                return Binding(submodule, local)
            if path:
                return Binding(path, local, "" if whole else name)
        return None

    def _search_path(self, folder: str) -> "_SearchPath":
        """Folders inside one package share a search path, and so its answers."""
        above = tuple(
            place
            for place in folders_above(f"{folder}/_")
            if not place or place in self._projects or not self._is_package(place)
        )
        if above not in self._search_paths:
            self._search_paths[above] = _SearchPath(above, self._projects, self._files, self._folders)
        self._by_folder[folder] = self._search_paths[above]
        return self._by_folder[folder]

    def _is_package(self, folder: str) -> bool:
        return f"{folder}/__init__.py" in self.tree

    @cached_property
    def _sources(self) -> list[str]:
        return [path for path in self.tree.paths if path.endswith(_MODULE_ENDINGS)]

    @cached_property
    def _files(self) -> dict[str, str]:
        """The file of each module, by its path without an ending."""
        files = {
            path[: -len(ending)]: path
            for ending in _MODULE_ENDINGS
            for path in self._sources
            if path.endswith(ending)
        }
        if "__init__" in files:
            files[""] = files["__init__"]
        return files

    @cached_property
    def _folders(self) -> set[str]:
        """Those with Python files at any depth."""
        direct = set(map(folder_of, self._sources))
        return direct.union(*map(folders_above, direct))

    @cached_property
    def _projects(self) -> dict[str, _Project]:
        declared: dict[str, list[str]] = {"": []}
        for path in self.tree.paths:
            if path.endswith(_PROJECT_FILES) and path.rpartition("/")[2] in _PROJECT_FILES:
                # A package may well have a module named `setup` or `manage`.
                if not (path.endswith("setup.py") and self._is_package(folder_of(path))):
                    declared.setdefault(folder_of(path), []).append(path)
            elif "requirements" in path and manifest_format(path) == "python.requirements":
                declared.setdefault(folder_of(path).removesuffix("requirements").rstrip("/"), []).append(path)
        return {folder: self._project(folder, paths) for folder, paths in declared.items()}

    def _project(self, folder: str, paths: list[str]) -> _Project:
        name, roots, dependencies, members = "", [], set[str](), []
        for manifest in filter(None, map(self.tree.manifest, paths)):
            settings = manifest.settings
            name = name or manifest.name
            roots += [
                _Root(join(folder, to), package) for package, to in settings.get("packages", {}).items()
            ]
            roots += [_Root(join(folder, root)) for root in settings.get("roots", ())]
            dependencies.update(map(_canonical, manifest.dependencies))
            members += settings.get("workspaces", ())
        if not name and join(folder, "setup.py") in paths:
            name = folder.rpartition("/")[2]
        roots += [_Root(join(folder, "src")), _Root(folder)]
        roots = [root for root in dict.fromkeys(roots) if root.folder in self._folders]
        return _Project(folder, _canonical(name), roots, dependencies, members)


class _SearchPath(dict[str, list[_Place]]):
    """Where absolute imports lead from below some folders, remembered by module."""

    def __init__(
        self, above: tuple[str, ...], projects: dict[str, _Project], files: dict[str, str], folders: set[str]
    ) -> None:
        self._above, self._projects, self._files, self._folders = above, projects, files, folders
        self._own = [projects[folder] for folder in above if folder in projects]

    def __missing__(self, module: str) -> list[_Place]:
        places = self[module] = []
        top = module.partition(".")[0]
        if top not in _STANDARD_LIBRARY:
            places += self._places(module, self._own_roots(top))
            if not places or not places[-1].path:
                places += self._in_other_projects(module)
        return places

    def _own_roots(self, top: str) -> Iterator[_Root]:
        """Nearest first. A folder that is no package is on the path of the scripts and tests below it."""
        name = _canonical(top)
        installed = any(name in project.dependencies for project in self._own)
        for folder in self._above:
            if folder in self._projects:
                yield from self._projects[folder].roots
            elif not installed:
                yield _Root(folder)

    def _in_other_projects(self, module: str) -> list[_Place]:
        """In a project named like the module, else in a dependency or a member of the same workspace."""
        name = f"{_canonical(module)}_"
        named = [project for project in self._others if project.name and name.startswith(f"{project.name}_")]
        for projects in (named, self._linked):
            places = [place for project in projects for place in self._places(module, project.roots)]
            if places:
                return places if sum(bool(place.path) for place in places) < 2 else []
        return []

    @cached_property
    def _others(self) -> list[_Project]:
        return [
            project
            for folder, project in self._projects.items()
            if folder not in self._above and not is_sample(folder, seen_from=self._above[0])
        ]

    @cached_property
    def _linked(self) -> list[_Project]:
        return [
            other
            for other in self._others
            if any(
                other.name in own.dependencies or is_member(other.folder, own.folder, own.members)
                for own in self._own
            )
        ]

    def _places(self, module: str, roots: Iterable[_Root]) -> Iterator[_Place]:
        """Portions of a namespace package, up to the first real module."""
        for folder, package in roots:
            if package and not f"{module}.".startswith(f"{package}."):
                continue
            stem = f"{folder}/{module[len(package) :].lstrip('.').replace('.', '/')}".strip("/")
            if path := self._files.get(stem):
                yield _Place(stem, path)
                return
            if stem in self._folders:
                yield _Place(stem, None)
