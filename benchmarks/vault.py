"""A vault of 10,000 notes: a one-shot search by words, and the other commands, as ratios to P.

The notes are cut from Django's documentation, so that their words are spread as in real prose.
"""

import argparse
import json
import random
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.measure import (
    QUESTION,
    SETTLE_SECONDS,
    Run,
    Tool,
    append,
    commit_everything,
    django_repository,
    megabytes_in,
    parse_seconds,
    print_table,
    typical,
)

SEARCH_TARGET = 0.2
_FOLDERS = ("projects", "workflows", "decisions", "agent", "user")
_PARAGRAPHS_PER_NOTE = 6


def write_notes(django: Path, vault: Path, count: int) -> None:
    pages = (page.read_text("utf-8") for page in sorted(django.glob("docs/**/*.txt")))
    paragraphs = [paragraph for page in pages for paragraph in page.split("\n\n") if len(paragraph) > 100]
    chance = random.Random(0)
    for number in range(count):
        start = chance.randrange(len(paragraphs))
        body = "\n\n".join(paragraphs[start : start + _PARAGRAPHS_PER_NOTE])
        path = vault / _FOLDERS[number % len(_FOLDERS)] / f"part-{number % 97}" / f"note-{number}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        front = f"status: active\nverified_at: 2026-01-{number % 28 + 1:02}\nkeywords: [topic{number % 50}]"
        path.write_text(f"---\n{front}\n---\n# {' '.join(body.split()[:6])}\n\n{body}\n", "utf-8")


def measure(django: Path, scratch: Path, count: int) -> bool:
    vault, tool = scratch / "vault", Tool(scratch / "home")
    write_notes(django, vault, count)
    text_megabytes = megabytes_in(vault)
    commit_everything(vault)
    note = vault / "projects" / "part-0" / "note-0.md"
    caller = ("--actor", "benchmark", "--session-id", "1")

    def search(query: str) -> Run:
        answer = tool("vault", "search", query, "--mode", "words")
        if not json.loads(answer.output)["r"]:
            sys.exit(f"nothing was found for {query}")
        return answer

    def search_after_edit() -> Run:
        word = f"zebra{time.time_ns() % 100_000}"
        append(note, f"{word}\n")
        return search(word)

    def close_out() -> Run:
        append(note, "Checked again.\n")
        tool("vault", "claim", "--file", note, *caller)
        return tool("vault", "closeout", "--commit", *caller)

    runs = {"`vault init`, which indexes": tool("vault", "init", vault)}
    time.sleep(SETTLE_SECONDS)
    search(QUESTION)
    runs["Search"] = typical(lambda: search(QUESTION))
    runs["Search for common words"] = typical(lambda: search("django model field value"))
    runs["Search after an edit"] = typical(search_after_edit)
    runs["Recall"] = typical(lambda: tool("recall-compact", scratch, "--query", QUESTION))
    runs["Prewrite of a whole note"] = typical(
        lambda: tool("vault", "prewrite", "-", stdin=note.read_bytes()), 3
    )
    runs["Audit"] = tool("vault", "audit")
    runs["Closeout of one note"] = typical(close_out, 3)
    p = parse_seconds(django)
    print_table(
        ["Command", "Seconds", "P", "MB"],
        [
            [name, f"{run.seconds:.2f}", f"{run.seconds / p:.3f}", f"{run.megabytes:.0f}"]
            for name, run in runs.items()
        ],
    )
    index_megabytes = megabytes_in(tool.home / "vaults")
    print(f"\nP = {p:.2f} s; {count:,} notes, {text_megabytes:.0f} MB; index {index_megabytes:.0f} MB")
    return runs["Search"].seconds <= SEARCH_TARGET * p


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--django", type=Path, help="a checkout of Django; downloaded if not given")
    parser.add_argument("--notes", type=int, default=10_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        django = options.django or django_repository(Path(scratch))
        if not measure(django, Path(scratch), options.notes):
            sys.exit(f"a search took over {SEARCH_TARGET} P")


if __name__ == "__main__":
    main()
