"""Our edges between Java files against the types that the Java compiler finds each file to name.

    python -m benchmarks.accuracy.javac CHECKOUT [--differences]

Needs a JDK, 17 or later. All sources are compiled together, without the project's dependencies.
"""

import argparse
import subprocess
from pathlib import Path

from benchmarks.accuracy.checkout import commit_of, import_edges, report, tree_of_checkout
from eir.resolvers.jvm import JvmResolver


def edges_of_compiler(root: Path, paths: list[str]) -> set[tuple[str, ...]]:
    command = ["java", str(Path(__file__).resolve().with_name("NamedTypes.java"))]
    output = subprocess.check_output(command, cwd=root, input="\n".join(paths), encoding="utf-8")
    return {tuple(line.replace("\\", "/").split("\t")) for line in output.splitlines()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--differences", action="store_true", help="list what only one of the tools finds")
    arguments = parser.parse_args()
    tree = tree_of_checkout(arguments.checkout)
    paths = [path for path in tree.in_language("java") if not path.endswith("module-info.java")]
    ours = {edge for edge in import_edges(JvmResolver(tree), paths) if edge[1].endswith(".java")}
    print(f"{arguments.checkout.resolve().name} at {commit_of(arguments.checkout)}, {len(paths)} files")
    report(ours, edges_of_compiler(arguments.checkout, paths), differences=arguments.differences)


if __name__ == "__main__":
    main()
