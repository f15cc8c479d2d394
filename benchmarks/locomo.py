"""How well recall finds the evidence for LoCoMo's questions.

    python -m benchmarks.locomo PATH/locomo10.json

The data is `data/locomo10.json` of github.com/snap-research/LoCoMo, labelled by its authors (CC BY-NC 4.0).
Each conversation is a project and each turn a memory; the question alone is the query. Ranking is tuned on
the first five conversations, so the last five are the figures to quote.
"""

import argparse
import json
import re
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

from scoped_memory import MemoryStore

TOP = 20
# Room for more than TOP turns, so that the budget does not decide the figures.
BUDGET = 6000


class Answer(NamedTuple):
    evidence: set[str]
    found: list[str]
    seconds: float


def turns(conversation: dict) -> Iterator[tuple[str, str]]:
    """Each turn's ID and text."""
    for name, session in conversation.items():
        if re.fullmatch(r"session_\d+", name):
            for turn in session:
                said = f"{turn['speaker']}: {turn['text']}"
                parts = (conversation[f"{name}_date_time"], said, turn.get("blip_caption"), turn.get("query"))
                yield turn["dia_id"], "\n".join(filter(None, parts))


def questions(sample: dict) -> Iterator[tuple[str, set[str]]]:
    """Those that have evidence. A few labels hold several IDs; one that names no turn counts as missed."""
    for case in sample["qa"]:
        if evidence := {label for labels in case["evidence"] for label in re.findall(r"[^;\s]+", labels)}:
            yield case["question"], evidence


def load(store: MemoryStore, root: Path, sample: dict) -> None:
    store.init_project(root)
    for turn_id, text in turns(sample["conversation"]):
        store.remember("project", turn_id, text, project_root=root)


def ask(store: MemoryStore, root: Path, question: str, evidence: set[str]) -> Answer:
    start = time.perf_counter()
    rows = store.recall_compact(root, query=question, token_budget=BUDGET)["packet"]["r"]
    return Answer(evidence, [row[1] for row in rows[:TOP]], time.perf_counter() - start)


def figures(answers: list[Answer]) -> dict[str, float]:
    ranks = [[at for at, turn in enumerate(answer.found, 1) if turn in answer.evidence] for answer in answers]
    return {
        "questions": len(answers),
        f"recall@{TOP}": round(sum(map(len, ranks)) / sum(len(answer.evidence) for answer in answers), 3),
        f"hit@{TOP}": round(mean(map(bool, ranks)), 3),
        f"mrr@{TOP}": round(mean(1 / found[0] if found else 0 for found in ranks), 3),
        "empty_answers": sum(not answer.found for answer in answers),
        "median_ms": round(1000 * median(answer.seconds for answer in answers), 1),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the path of locomo10.json")
    samples = json.loads(parser.parse_args().data.read_bytes())
    answers: list[list[Answer]] = []
    with tempfile.TemporaryDirectory() as folder:
        store = MemoryStore(Path(folder, "home"))
        for number, sample in enumerate(samples):
            root = Path(folder, f"conversation-{number}")
            load(store, root, sample)
            answers.append([ask(store, root, *case) for case in questions(sample)])
    parts = {"first five (tuned on)": answers[:5], "last five (held out)": answers[5:], "all": answers}
    for name, part in parts.items():
        print(json.dumps({"conversations": name, **figures([answer for each in part for answer in each])}))


if __name__ == "__main__":
    main()
