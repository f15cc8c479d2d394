"""What differs between a commit and the working tree: files, definitions, import edges and dependencies."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from eir.control import Clock
from eir.errors import ScopedMemoryError
from eir.git import Git
from eir.linking import affected_files
from eir.resolvers.base import FactSource, Tree
from eir.resolvers.registry import Resolvers
from eir.revision import MISSING_OBJECT, Version, current_version, find_commit, list_tree, read_versions
from eir.roles import holds_secrets
from eir.settings import read_settings
from eir.skips import PARSER_FAILURES, Skip, printable
from eir.view import View
from extractors.facts import Definition, Header, Reference

ADDED, REMOVED, CHANGED = "+", "-", "~"
_FAILURES = (*PARSER_FAILURES, MISSING_OBJECT, Skip.PENDING, Skip.UNREADABLE)


class DefinitionChange(NamedTuple):
    before: Definition | None
    after: Definition | None

    @property
    def sign(self) -> str:
        return REMOVED if not self.after else CHANGED if self.before else ADDED

    @property
    def latest(self) -> Definition:
        found = self.after or self.before
        assert found
        return found


class FileChange(NamedTuple):
    sign: str
    path: str
    definitions: Sequence[DefinitionChange] = ()
    dependencies: Sequence[tuple[str, str]] = ()
    """Signs and names."""
    outside_definitions: bool = True
    """Whether something changed that no definition holds."""


class Difference(NamedTuple):
    files: list[FileChange]
    imports: list[tuple[str, str, str]]
    """Sign, importer and imported file."""
    problems: list[str]
    skipped: int
    """Changed files that are secret or excluded, and so not even named."""


def compare(view: View, base: str | None, clock: Clock) -> Difference:
    """The working tree against `base`, or against HEAD."""
    if not view.project.checkout.git_dir:
        raise ScopedMemoryError(
            f"{view.root} is not in a Git repository, so there is no revision to compare it with."
        )
    git = Git(view.root)
    commit = view.git.rev if base is None else find_commit(git, base)
    if commit == view.git.rev and not view.git.changed:
        return Difference([], [], [], 0)
    old = list_tree(git, commit)
    head = old if commit == view.git.rev else list_tree(git, view.git.rev)
    submodules = view.snapshot.listing.submodules
    touched = {path for path in old.keys() | head.keys() if old.get(path) != head.get(path)}
    for path in view.git.changed:
        touched.add(next((one for one in sorted(submodules) if path.startswith(one)), path).rstrip("/"))
    settings = read_settings(view.root)
    paths = sorted(path for path in touched if not settings.excludes(path) and not holds_secrets(path))
    blobs = {path: old[path].object_id for path in paths if path in old and old[path].is_file}
    before = read_versions(view, git, blobs, clock)

    files, problems = [], []
    for path in paths:
        file = view.position(path)
        # A sparse checkout has files that are neither on disk nor deleted.
        is_there = file is not None or path in view.skipped or view.git.changed.get(path, "") != "D"
        exists = is_there and (path in head or path in view.git.changed)
        if not exists and path not in old:
            continue
        sign = REMOVED if not exists else CHANGED if path in old else ADDED
        earlier = before.get(path, Skip.SPECIAL if path in old else Version())
        now = (
            Version()
            if not exists
            else view.skipped.get(path, "")
            if file is None
            else current_version(view, file)
        )
        if isinstance(earlier, str) or isinstance(now, str):
            files.append(FileChange(sign, printable(path)))
            problems += [
                f"{printable(path)} was not compared: {why}" for why in _FAILURES if why in (earlier, now)
            ]
        elif sign != CHANGED or earlier.lines != now.lines:
            files.append(_compare_file(sign, printable(path), earlier, now, problems))
    return Difference(files, _import_changes(view, files, before), problems, len(touched) - len(paths))


def _compare_file(sign: str, path: str, old: Version, new: Version, problems: list[str]) -> FileChange:
    (old_bodies, old_rest), (new_bodies, new_rest) = _bodies(old), _bodies(new)
    changes = list(_pair(old_bodies, new_bodies))
    # What a syntax error hides from the parser has not come or gone.
    certain = [change for change in changes if not _is_hidden(change, old, new)]
    problem = new.header.problem or old.header.problem
    if problem:
        problems.append(f"{path} is unreadable{'' if new.header.problem else ' at the base'}: {problem}")
    elif len(certain) < len(changes) or (new.partial and not old.partial):
        problems.append(f"{path} is only partly parsed; it may have a syntax error")
    had, has = (set(one.header.manifest.dependencies if one.header.manifest else ()) for one in (old, new))
    dependencies = [(ADDED if name in has else REMOVED, name) for name in sorted(had ^ has) if not problem]
    return FileChange(sign, path, certain, dependencies, sign != CHANGED or old_rest != new_rest)


def _bodies(version: Version) -> tuple[dict[Definition, tuple[str, ...]], tuple[str, ...]]:
    """Each definition's own lines, without those of the definitions inside it; and the lines left over."""
    lines = list(version.lines)
    bodies = {}
    for found in reversed(version.definitions):
        start, end = found.lead - 1, found.last
        own = lines[start:end]
        lines[start:end] = [""] * len(own)
        # Several definitions may start on one line.
        bodies[found] = (*version.lines[found.first - 1 : found.first], *filter(str.strip, own))
    return dict(reversed(bodies.items())), tuple(filter(str.strip, lines))


def _pair(
    old: Mapping[Definition, tuple[str, ...]], new: Mapping[Definition, tuple[str, ...]]
) -> Iterator[DefinitionChange]:
    """Overloads are paired by their text, then by their signature, then in order."""
    gone, come = _unmatched(old, new), _unmatched(new, old)
    partners: dict[Definition, Definition] = {}
    for with_signature in (True, False):
        free: dict[tuple[str, str], list[Definition]] = {}
        for found in gone:
            free.setdefault((found.name, found.signature * with_signature), []).append(found)
        for found in come:
            if found not in partners and (alike := free.get((found.name, found.signature * with_signature))):
                partners[found] = alike.pop(0)
        taken = set(partners.values())
        gone = [found for found in gone if found not in taken]
    yield from (DefinitionChange(found, None) for found in gone)
    yield from (DefinitionChange(partners.get(found), found) for found in come)


def _unmatched(
    bodies: Mapping[Definition, tuple[str, ...]], others: Mapping[Definition, tuple[str, ...]]
) -> list[Definition]:
    available = Counter((found.name, body) for found, body in others.items())
    unmatched = []
    for found, body in bodies.items():
        available[found.name, body] -= 1
        if available[found.name, body] < 0:
            unmatched.append(found)
    return unmatched


def _is_hidden(change: DefinitionChange, old: Version, new: Version) -> bool:
    if change.sign == CHANGED or not (old.partial or new.partial):
        return False
    has, lacks = (new, old) if change.after else (old, new)
    line = "".join(has.lines[change.latest.first - 1 : change.latest.first])
    return line in lacks.lines or (lacks.partial and not has.partial and _mentions(lacks, change.latest))


def _mentions(version: Version, found: Definition) -> bool:
    return any(found.short_name in line for line in version.lines)


class _EarlierFacts:
    """The facts at the base: its own for the files that changed, and today's for the rest."""

    def __init__(self, versions: Mapping[str, Version], current: FactSource) -> None:
        self._versions, self._current = versions, current

    def header(self, path: str) -> Header:
        return self._versions[path].header if path in self._versions else self._current.header(path)

    def definitions(self, path: str) -> Sequence[Definition]:
        return self._versions[path].definitions if path in self._versions else self._current.definitions(path)

    def references(self, path: str) -> Sequence[Reference]:
        return self._versions[path].references if path in self._versions else self._current.references(path)


def _import_changes(
    view: View, files: Sequence[FileChange], before: Mapping[str, Version | str]
) -> list[tuple[str, str, str]]:
    """An unchanged file's edges change too, when what it imports comes or goes."""
    signs = {change.path: change.sign for change in files}
    readable = {path: one for path, one in before.items() if isinstance(one, Version) and path in signs}
    # Of a deleted file that cannot be read, at least the path is known.
    removed = {path: readable.get(path, Version()) for path in before if signs.get(path) == REMOVED}
    paths = sorted({path for path in view.paths if signs.get(path) != ADDED} | removed.keys())
    facts = _EarlierFacts(readable | removed, view.facts)
    resolvers = Resolvers(Tree(paths, facts))
    if paths == view.paths:
        edited = [file for path in readable if (file := view.position(path)) is not None]
        relinked = [paths[file] for file in affected_files(paths, edited, view.facts, facts, resolvers)]
    else:
        relinked = sorted({*paths, *view.paths})
    changes = []
    for path in relinked:
        file = view.position(path)
        has = {view.paths[one] for one in view.imports(file)} if file is not None else set()
        had = resolvers.imported_files(path) if signs.get(path) != ADDED else set()
        changes += [(ADDED if target in has else REMOVED, path, target) for target in sorted(had ^ has)]
    return changes
