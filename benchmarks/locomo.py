"""How well recall finds the evidence for LoCoMo's questions.

    python -m benchmarks.locomo PATH/locomo10.json [--model NAME|FOLDER]

The data is `data/locomo10.json` of github.com/snap-research/LoCoMo, labelled by its authors (CC BY-NC 4.0).
Each conversation is a project and each turn a memory; the question alone is the query. Ranking is tuned on
the first five conversations, so the last five are the figures to quote.

An empty answer to a conversation's own question is a wrong abstention. One to a question about another
conversation, or to one about nothing that was said in any, is a right one.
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

from benchmarks.project_memories import UNRELATED, use_model
from scoped_memory import MemoryStore

TOP = 20
# Room for more than TOP turns, so that the budget does not decide the figures.
BUDGET = 6000
FOREIGN_QUESTIONS = 20


class Answer(NamedTuple):
    evidence: set[str]
    found: list[str]
    seconds: float
    cpu_seconds: float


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
    start, cpu_start = time.perf_counter(), time.process_time()
    rows = store.recall_compact(root, query=question, token_budget=BUDGET)["packet"]["r"]
    times = time.perf_counter() - start, time.process_time() - cpu_start
    return Answer(evidence, [row[1] for row in rows[:TOP]], *times)


def figures(answers: list[Answer]) -> dict[str, float]:
    ranks = [[at for at, turn in enumerate(answer.found, 1) if turn in answer.evidence] for answer in answers]
    return {
        "questions": len(answers),
        f"recall@{TOP}": round(sum(map(len, ranks)) / sum(len(answer.evidence) for answer in answers), 3),
        f"hit@{TOP}": round(mean(map(bool, ranks)), 3),
        f"mrr@{TOP}": round(mean(1 / found[0] if found else 0 for found in ranks), 3),
        "empty_answers": sum(not answer.found for answer in answers),
        "median_ms": round(1000 * median(answer.seconds for answer in answers), 1),
        "median_cpu_ms": round(1000 * median(answer.cpu_seconds for answer in answers), 1),
    }


def abstentions(answers: list[Answer]) -> str:
    return f"{sum(not answer.found for answer in answers)} of {len(answers)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the path of locomo10.json")
    parser.add_argument("--model", help="an embedding model, as for `models pull` (default: none)")
    parser.add_argument("--tuning", action="store_true", help="only the first five conversations")
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="keep the store here, and reuse it next time"
    )
    options = parser.parse_args()
    samples = json.loads(options.data.read_bytes())[: 5 if options.tuning else None]
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        store = MemoryStore(folder / "home")
        use_model(store, options.model)
        for number, sample in enumerate(samples):
            root = folder / f"conversation-{number}"
            if not root.exists():
                load(store, root, sample)
            # The one before, within the same five.
            neighbour = samples[number // 5 * 5 + (number - 1) % 5]
            foreign = [question for question, _ in questions(neighbour)][:FOREIGN_QUESTIONS]
            unanswerable = ([(question, set()) for question in asked] for asked in (foreign, UNRELATED))
            results.append(
                [[ask(store, root, *case) for case in cases] for cases in (questions(sample), *unanswerable)]
            )
    parts = {"first five (tuned on)": results[:5], "last five (held out)": results[5:], "all": results}
    for name, part in list(parts.items())[: 1 if options.tuning else None]:
        own, foreign, unrelated = (
            [answer for each in kind for answer in each] for kind in zip(*part, strict=True)
        )
        abstained = {
            "empty_for_other_conversation": abstentions(foreign),
            "empty_for_unrelated": abstentions(unrelated),
        }
        print(json.dumps({"conversations": name, **figures(own), **abstained}))


if __name__ == "__main__":
    main()
