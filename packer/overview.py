"""The answer to no query: what the project is made of, where it starts, and what is changed now."""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from eir.resolvers.base import folder_of, join
from eir.roles import Role, is_source
from eir.view import View
from extractors.facts import TYPE_KINDS, Definition
from extractors.languages import language_of
from packer.manifests import add_manifest
from packer.packet import Packet
from packer.request import Request

_FOLDER_SHARE = 0.55
_TOKENS_PER_FOLDER = 26
_KEY_NAMES = 4
_SAMPLED_IMPORTERS = 12
_FIRST_OF_EACH = 4
_MAX_CENTRAL_FILES = 60
_ASIDE = Role.VENDORED | Role.GENERATED
_ENTRY_NAME = re.compile(r"(?:^|/)(?:__main__\.py|manage\.py|main\.\w+|Main\.\w+|Program\.cs|config\.ru)$")
_EXAMPLES = re.compile(r"(?:^|/)(?:_?examples?|samples?|demos?|bench(?:marks?|es)?|scripts)/", re.I)


class Overview:
    def __init__(self, view: View, request: Request) -> None:
        self._view = view
        admits = request.admits or (lambda _: True)
        self._files = [file for file, flags in enumerate(view.flags) if not flags & _ASIDE and admits(file)]
        sources = [file for file in self._files if is_source(view.paths[file])]
        self._sources = set(sources)
        core = [file for file in sources if not view.flags[file] & (Role.TEST | Role.DOC | Role.CONFIG)]
        self._core = {file for file in core if not _EXAMPLES.search(view.paths[file])} or set(core or sources)
        self._users = {file: len(self._core.intersection(view.importers(file))) for file in self._core}
        self._names: dict[int, list[Definition]] = {}

    def fill(self, packet: Packet) -> None:
        view = self._view
        folders = self._folders(max(3, int(packet.room * _FOLDER_SHARE / _TOKENS_PER_FOLDER)))
        packet.expect("files", len(self._files))
        packet.expect("skipped", len(view.skipped))
        for folder, files in sorted(folders.items()):
            packet.add_row("o", self._folder_row(folder, files))
        changed = [file for file in self._files if view.paths[file] in view.git.changed]
        manifests = [file for file in self._files if view.flags[file] == Role.MANIFEST]
        manifests.sort(
            key=lambda file: (view.paths[file].count("/"), not view.paths[file].endswith("toml"), file)
        )
        entries = list(dict.fromkeys(self._entry_points(manifests)))
        central = self._most_used(list(self._core), _MAX_CENTRAL_FILES)

        def add(files: Sequence[int], names: int = 0) -> None:
            for file in files:
                if file not in packet and not packet.add_file(file, "files"):
                    return
                for definition in self._key_definitions(file)[:names] if names else ():
                    packet.add_symbol(file, definition, signature=False)

        add(changed[: 2 * _FIRST_OF_EACH])
        for file in manifests[:2]:
            add_manifest(packet, file, packet.room / 6)
        add(entries[:_FIRST_OF_EACH])
        add(central[: 3 * _FIRST_OF_EACH], names=2)
        add([*changed, *entries])
        for file in manifests[2 : 3 * _FIRST_OF_EACH]:
            add_manifest(packet, file, packet.room / 6)
        add(central, names=2)

    def _folders(self, most: int) -> dict[str, list[int]]:
        """Opens up the folders that weigh most, as long as their weighty parts fit in the rows left."""
        paths = self._view.paths
        inside: dict[str, list[int]] = defaultdict(list)
        for file in self._files:
            folder = paths[file]
            while folder := folder_of(folder):
                inside[folder].append(file)
        children = defaultdict(list)
        for folder in inside:
            if not folder.rpartition("/")[2].startswith("."):
                children[folder_of(folder)].append(folder)

        def weight(folder: str) -> float:
            # Being used counts beside being large, so that a small but central package gets its row.
            return sum(1 + self._users[file] ** 0.5 for file in inside[folder] if file in self._core)

        def without_lone_parents(folder: str) -> str:
            while len(below := children[folder]) == 1 and len(inside[below[0]]) == len(inside[folder]):
                folder = below[0]
            return folder

        tops = sorted(
            map(without_lone_parents, children[""]), key=lambda one: (-weight(one), -len(inside[one]), one)
        )
        largest = sorted(tops, key=lambda one: -len(inside[one]))[: max(3, most // 4)]
        chosen = list(dict.fromkeys([*tops[:1], *largest]))[:most]
        waiting = [(-weight(one), one) for one in tops if one not in chosen]
        waiting += [(-weight(child), child) for one in chosen for child in children[one] if weight(child)]
        heapq.heapify(waiting)
        while waiting and len(chosen) < most:
            chosen.append(folder := without_lone_parents(heapq.heappop(waiting)[1]))
            # A folder's row already names its parts, so each further level is worth much less.
            is_container = weight(folder) > 0.5 * sum(map(weight, tops))
            for child in children[folder]:
                if worth := weight(child):
                    heapq.heappush(waiting, (-worth / (1 if is_container else 5), child))
        at_root = [file for file in self._files if "/" not in paths[file]]
        rows = {folder: inside[folder] for folder in chosen}
        return rows | ({"": at_root} if at_root and (not rows or self._core.intersection(at_root)) else {})

    def _folder_row(self, folder: str, files: Sequence[int]) -> list[Any]:
        paths = self._view.paths
        sources = [file for file in files if file in self._sources]
        languages = Counter(
            language_of(paths[file]) for file in (sources if len(sources) * 10 > len(files) else files)
        )
        row: list[Any] = [
            f"{folder or '.'}/",
            len(files),
            min(languages, key=lambda one: (-languages[one], one)),
        ]
        core = [file for file in files if file in self._core]
        if len(core) * 2 < len(sources):
            return row
        parts: Counter[str] = Counter()
        for file in core:
            part, slash, _ = paths[file][len(folder) + bool(folder) :].partition("/")
            parts[part + slash if slash else ""] += 1
        if len(parts) > 2 and parts[""] * 10 < len(core):
            names = sorted(filter(None, parts), key=lambda part: (-parts[part], part))
        else:
            ranked = [self._key_definitions(file) for file in self._most_used(core, 2 * _KEY_NAMES)]
            names = [found[at].name for at in range(_KEY_NAMES) for found in ranked if at < len(found)]
        return [*row, list(dict.fromkeys(names))[:_KEY_NAMES]] if names else row

    def _most_used(self, files: Sequence[int], most: int) -> list[int]:
        view = self._view

        def worth(file: int) -> tuple[float, int]:
            # A file that only passes names on is used much and says little.
            return -(1 + self._users[file]) * view.lengths[file] ** 0.75, file

        return heapq.nsmallest(most, files, key=worth)

    def _key_definitions(self, file: int) -> list[Definition]:
        """The file's public top-level types and functions, those that others import by name first."""
        if file not in self._names:
            view = self._view
            importers = view.importers(file)
            sample = importers[:: len(importers) // _SAMPLED_IMPORTERS + 1]
            uses = Counter(
                name for one in sample for item in view.header(one).imports for name, _ in item.names
            )
            public = {
                found.name: found
                for found in view.definitions(file)
                if found.kind in "cief" and not found.short_name.startswith("_")
            }

            def worth(found: Definition) -> tuple[float, int]:
                size = (found.last - found.first + 1) ** 0.5 * (2 if found.kind in TYPE_KINDS else 1)
                return -(1 + uses[found.name]) * size / (1 + found.name.count(".")) ** 2, found.first

            self._names[file] = sorted(public.values(), key=worth)
        return self._names[file]

    def _entry_points(self, manifests: Sequence[int]) -> Iterator[int]:
        view = self._view
        core = sorted(self._core, key=lambda file: (view.paths[file].count("/"), file))
        for file in manifests[: 3 * _FIRST_OF_EACH]:
            manifest = view.header(file).manifest
            for entry in manifest.settings.get("entry_points", ())[:_FIRST_OF_EACH] if manifest else ():
                written = view.position(join(folder_of(view.paths[file]), entry))
                module = "/" + entry.partition(":")[0].replace(".", "/")
                endings = (f"{module}.py", f"{module}/__init__.py")
                yield from [one for one in core if one == written or f"/{view.paths[one]}".endswith(endings)][
                    :1
                ]
        yield from (file for file in core if _ENTRY_NAME.search(view.paths[file]) and not self._users[file])
