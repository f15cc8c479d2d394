"""Our import edges against the TypeScript compiler's, in a pnpm workspace.

    npm install --prefix TOOLS typescript@5.9 pnpm@VERSION_THAT_THE_CHECKOUT_NAMES
    python -m benchmarks.accuracy.typescript_imports CHECKOUT TOOLS [--differences]

pnpm lists the workspace's packages, and the compiler finds and resolves each file's imports.
The checkout is neither installed nor built, so the compiler has no answer where a package offers only
its build. Those imports are counted apart. Edges are compared between scripts.
"""

import argparse
import json
import subprocess
from pathlib import Path

from benchmarks.accuracy.checkout import commit_of, report, tree_of_checkout
from eir.resolvers.javascript import JavaScriptResolver
from eir.resolvers.node_packages import split_specifier


def workspace_packages(root: Path, tools: Path) -> dict[str, str]:
    command = [
        "node",
        tools / "node_modules/pnpm/bin/pnpm.cjs",
        "list",
        "--recursive",
        "--depth=-1",
        "--json",
    ]
    listed = json.loads(subprocess.check_output(command, cwd=root))
    return {package["name"]: package["path"] for package in listed if "name" in package}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("tools", type=Path, help="where typescript and pnpm are installed")
    parser.add_argument("--differences", action="store_true", help="list what only one of the tools finds")
    arguments = parser.parse_args()
    root, tools = arguments.checkout.resolve(), arguments.tools.resolve()
    tree, packages = tree_of_checkout(root), workspace_packages(root, tools)
    scripts = set(tree.in_language("javascript", "typescript", "tsx"))
    request = json.dumps({"root": str(root), "files": sorted(scripts), "packages": packages})
    command = ["node", Path(__file__).with_suffix(".cjs"), tools]
    answer = json.loads(subprocess.check_output(command, input=request.encode()))
    rows = answer["rows"]
    theirs = {(path, target) for path, _, target in rows if target in scripts and target != path}
    unbuilt = {
        (path, name) for path, name, target in rows if not target and split_specifier(name)[0] in packages
    }
    resolver = JavaScriptResolver(tree)
    ours, reached = set(), set()
    for path in scripts:
        for imported in tree.facts.header(path).imports:
            for target in {found.path for found in resolver.resolve(path, imported)} & scripts - {path}:
                if (path, imported.module) in unbuilt:
                    reached.add((path, imported.module))
                else:
                    ours.add((path, target))
    print(
        f"{commit_of(root)}: {len(scripts)} files, {len(packages)} packages, TypeScript {answer['version']}"
    )
    report(ours, theirs, differences=arguments.differences)
    print(f"of {len(unbuilt)} imports of unbuilt packages, we lead {len(reached)} to a source file")


if __name__ == "__main__":
    main()
