"""Jupyter notebooks, read as one Python module without their outputs.

Line numbers are those of the .ipynb file, where Jupyter writes each line of a cell on a line of its own.
In a notebook saved any other way, they count the cells' lines from the top.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from extractors.dialects.python import Python
from extractors.facts import MalformedError
from extractors.manifests.documents import json_object, string_at, strings_at
from extractors.secrets import mask_secrets

_SOURCE_KEY = re.compile(r'\s*+"source"\s*+:\s*+\[\s*+')
_FOREIGN_CELL = re.compile(r"\s*+%%(?!time|capture|prun|python|debug)")
_MAGIC = re.compile(
    rb"^([ \t]*+)(?:([\w, ]++=[ \t]*+)?(?:%{1,2}[A-Za-z]|!(?!=))|\?|[\w.]++\?{1,2}$)(?:.*\\\n)*.*", re.M
)


class Notebook(Python):
    def readable(self, text: str) -> str:
        """The code, with all other cells as comments."""
        notebook = json_object(text)
        cells = notebook.get("cells")
        if not isinstance(cells, list):
            raise MalformedError("not a notebook of format 4: it has no list of cells")
        language = string_at(notebook, "metadata", "kernelspec", "language") or string_at(
            notebook, "metadata", "language_info", "name"
        )
        is_python = not language or "python" in language.lower()
        rows = _first_rows(text)
        lines: list[str] = []
        for cell in cells:
            parts = strings_at(cell, "source")
            if parts and isinstance(cell["source"], list):
                row = next((row for row, first in rows if first == parts[0]), 0)
                lines += [""] * (row - len(lines))
            lines += _cell_lines(cell, "".join(parts), is_python)
        return "\n".join(lines)

    def prepare(self, source: bytes) -> bytes:
        """IPython's magics and shell commands become statements that do nothing."""
        return _MAGIC.sub(
            lambda match: match[1] + (match[2] or b"") + b"0" + b"\n" * match[0].count(b"\n"), source
        )


def _first_rows(text: str) -> Iterator[tuple[int, Any]]:
    """For each list of source lines, the index in the file and the text of its first."""
    rows = text.split("\n")
    for index, row in enumerate(rows[:-1], 1):
        if _SOURCE_KEY.fullmatch(row):
            try:
                yield index, json.loads(rows[index].rstrip(" ,"), strict=False)
            except ValueError:
                continue


def _cell_lines(cell: Any, source: str, is_python: bool) -> list[str]:
    source = source.replace("\r\n", "\n").removesuffix("\n")
    if not source:
        return []
    if is_python and string_at(cell, "cell_type") == "code" and not _FOREIGN_CELL.match(source):
        return source.split("\n")
    return [f"# {line}" for line in mask_secrets(source, is_code=False).split("\n")]
