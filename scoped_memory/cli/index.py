"""The `ingest` and `export` commands."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import IO, Any

from scoped_memory import CodeIndex, ScopedMemoryError
from scoped_memory.cli.common import Handler, add_root
from scoped_memory.cli.terminal import progress_bar


def ingest(parser: ArgumentParser) -> Handler:
    add_root(parser)
    parser.add_argument("--max-files", type=int, metavar="N", help="default: 500000; remembered")
    parser.add_argument("--max-file-bytes", type=int, metavar="N", help="default: 1048576; remembered")
    parser.add_argument(
        "--from-bundle", action="append", default=[], metavar="FILE", help="take matching facts from a bundle"
    )

    def run(options: Namespace) -> dict[str, Any]:
        with progress_bar() as control:
            return CodeIndex(options.home).ingest(
                options.root,
                max_files=options.max_files,
                max_file_bytes=options.max_file_bytes,
                bundles=options.from_bundle,
                control=control,
            )

    return run


def export(parser: ArgumentParser) -> Handler:
    add_root(parser)
    parser.add_argument(
        "--format", default="json", choices=["json", "graphml", "bundle"], help="default: json"
    )
    parser.add_argument("--references", action="store_true", help="add each file's references to the json")
    parser.add_argument("--output", type=Path, metavar="FILE", help="default: standard output")

    def run(options: Namespace) -> None:
        def write(output: IO[bytes]) -> None:
            with progress_bar() as control:
                CodeIndex(options.home).export(
                    options.root,
                    output,
                    format=options.format,
                    references=options.references,
                    control=control,
                )
            output.flush()

        if options.output:
            # Made elsewhere first: a failure keeps the earlier file, and no draft is indexed.
            with TemporaryFile() as draft:
                write(draft)
                draft.seek(0)
                with options.output.open("wb") as file:
                    copyfileobj(draft, file)
        elif options.format == "bundle" and sys.stdout.isatty():
            raise ScopedMemoryError("A bundle is binary; give it a file with --output.")
        else:
            write(sys.stdout.buffer)

    return run
