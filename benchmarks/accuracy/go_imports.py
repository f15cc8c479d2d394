"""Our Go import edges against `go list`.

    python -m benchmarks.accuracy.go_imports CHECKOUT [--differences]

`go list` gives each package's files and imports, so an edge here joins an importing package, or its tests,
to an imported file. It is asked once for each platform. Files that none of those builds are left out.
"""

import argparse
import json
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.accuracy.checkout import commit_of, import_edges, report, tree_of_checkout
from eir.resolvers.base import folder_of, join
from eir.resolvers.go import GoResolver

PLATFORMS = ("linux", "darwin", "windows", "freebsd")
# The key of each kind of file in a package, and of those files' imports.
GROUPS = {
    "GoFiles": "Imports",
    "CgoFiles": "Imports",
    "TestGoFiles": "TestImports",
    "XTestGoFiles": "XTestImports",
}


def go_list(module: Path, platform: str) -> Iterator[dict[str, Any]]:
    """The module's packages and all that they import. Nothing is downloaded."""
    settings = {"GOOS": platform, "GOPROXY": "off", "GOTOOLCHAIN": "local", "CGO_ENABLED": "1"}
    fields = ",".join(["Dir", "ImportPath", "DepOnly", *GROUPS, *GROUPS.values()])
    command = ["go", "list", "-e", "-deps", f"-json={fields}", "./..."]
    done = subprocess.run(command, cwd=module, env=os.environ | settings, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"go list failed in {module}: {done.stderr}")
    yield from json.loads("[" + done.stdout.replace("}\n{", "},{") + "]")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--differences", action="store_true", help="list what only one of the tools finds")
    arguments = parser.parse_args()
    root = arguments.checkout.resolve()
    tree = tree_of_checkout(root)
    theirs: set[tuple[str, str]] = set()
    group_of: dict[str, str] = {}
    for module in map(folder_of, tree.named("go.mod")):
        for platform in PLATFORMS:
            listed = go_list(root / module, platform)
            own = {
                item["ImportPath"]: item for item in listed if Path(item.get("Dir", "")).is_relative_to(root)
            }
            for package in own.values():
                for files, imports in GROUPS.items():
                    group = f"{package['ImportPath']} {imports}"
                    group_of |= dict.fromkeys(_files(root, package, files), group)
                    for imported in filter(None, map(own.get, package.get(imports, ()))):
                        theirs |= {(group, path) for path in _files(root, imported, "GoFiles", "CgoFiles")}
    edges = import_edges(GoResolver(tree), (path for path in group_of if path in tree))
    ours = {(group_of[importer], target) for importer, target in edges if target in group_of}
    print(f"{root.name} at {commit_of(root)}, {len(group_of)} of {len(tree.in_language('go'))} files built")
    report(ours, theirs, differences=arguments.differences)


def _files(root: Path, package: dict[str, Any], *keys: str) -> list[str]:
    folder = Path(package["Dir"]).relative_to(root).as_posix()
    return [join("", folder, name) for key in keys for name in package.get(key, ())]


if __name__ == "__main__":
    main()
