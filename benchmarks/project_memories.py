"""Recall on a small project's memories: questions in other words, and questions that none answers.

    python -m benchmarks.project_memories [--model NAME|FOLDER] [--reranker NAME|FOLDER]

The cases are model-written and model-labelled, and the limit for abstaining was chosen on them.
"""

import argparse
import json
import tempfile

from scoped_memory import MemoryStore
from scoped_memory.semantic import choosing
from scoped_memory.semantic.settings import EMBEDDER, RERANKER, Model

# Topic, content, question.
MEMORIES = [
    (
        "deploy",
        "Releases go out with `make ship` from the main branch only.",
        "how do I publish a new version?",
    ),
    ("db", "We chose PostgreSQL over MongoDB as orders need transactions.", "which database engine is used?"),
    ("money", "Amounts are stored as integer cents, never as floats.", "how should prices be represented?"),
    ("token-ttl", "Reset tokens live three days.", "when does a forgotten-password link expire?"),
    ("flaky", "test_checkout fails at random when Redis starts slowly.", "why is CI intermittently red?"),
    ("style", "The user prefers short answers without emoji.", "how verbose should my replies be?"),
    ("oncall", "Page Priya for outages of the payment gateway.", "who do I contact when billing is down?"),
    ("time", "All timestamps are UTC; convert only in the browser.", "how are time zones handled?"),
    ("images", "Uploads are resized to 1600 px and kept in S3.", "where do customer photos end up?"),
    ("retry", "Webhooks are retried five times with exponential backoff.", "what if a callback fails?"),
    ("lint", "Run ruff and mypy before each commit.", "what static checks does the Python code need?"),
    ("gdpr", "Closed accounts are erased after 30 days.", "how long is data of deleted users retained?"),
    (
        "search",
        "Elasticsearch was dropped: it needed too much RAM.",
        "which service had excessive memory usage?",
    ),
    ("i18n", "German and French strings come from Crowdin.", "how do translations get into the app?"),
    ("limits", "The public API allows 100 requests a minute per client.", "is there any throttling?"),
    ("mail", "Receipts are sent through Postmark.", "which email provider do we use?"),
    (
        "mobile",
        "The iOS app still calls the v1 routes, so keep them.",
        "can the legacy endpoints be removed?",
    ),
    ("backup", "A snapshot of the database is taken nightly at 02:00.", "could we recover from data loss?"),
    ("review", "Pull requests need two approvals.", "how many people must sign off before a merge?"),
    ("stock", "A refund puts the items back into stock.", "what happens to inventory on a return?"),
]

UNRELATED = [
    "what is the capital of Australia?",
    "how do I bake sourdough bread?",
    "who won the 1998 World Cup?",
    "how far away is the Andromeda galaxy?",
    "what are the symptoms of measles?",
    "how do I tune a violin?",
    "explain the Rust borrow checker",
    "how do I centre a div with flexbox?",
    "which Kubernetes ingress controller do we run?",
    "how is the GPU shader compiled?",
    "what colour is the logo?",
    "how does the Bluetooth pairing work?",
    "which font do the headings use?",
    "how do I train the recommendation model?",
    "what is the keyboard shortcut for undo?",
    "is there a dark mode?",
    "how are PDF files parsed?",
    "what licence is the project under?",
    "why does the audio stutter?",
    "where is the office?",
]


def use_model(store: MemoryStore, source: str | None) -> None:
    if source:
        choosing.pull(store.home, EMBEDDER, Model(source))
    else:
        choosing.turn_off(store.home, EMBEDDER)


def figures(store: MemoryStore) -> dict[str, int]:
    """The store must hold MEMORIES in user scope."""

    def topics(question: str) -> list[str]:
        return [item["topic"] for item in store.recall(query=question)["items"]]

    answers = {topic: topics(question) for topic, _, question in MEMORIES}
    return {
        "questions": len(answers),
        "first": sum(found[:1] == [topic] for topic, found in answers.items()),
        "in_first_three": sum(topic in found[:3] for topic, found in answers.items()),
        "empty_answers": sum(not found for found in answers.values()),
        "unrelated": len(UNRELATED),
        "empty_for_unrelated": sum(not topics(question) for question in UNRELATED),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", help="an embedding model, as for `models pull` (default: none)")
    parser.add_argument("--reranker", help="a cross-encoder, as for `models pull --reranker`")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        store = MemoryStore(home)
        use_model(store, options.model)
        if options.reranker:
            choosing.pull(store.home, RERANKER, Model(options.reranker))
        for topic, content, _ in MEMORIES:
            store.remember("user", topic, content)
        print(json.dumps(figures(store)))


if __name__ == "__main__":
    main()
