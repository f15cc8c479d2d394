"""Signals from history: which files the commits that spoke of these words went on to change."""

import heapq
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

from eir.file_history import FileHistory
from eir.snapshot import numbers
from eir.view import View
from packer.ranking.words import Scores, Words

_MAX_TERMS = 40
# A word in more of the messages says nothing about any file.
_COMMON_SHARE = 0.15
_FEW_COMMITS = 20
_SIMILAR_COMMITS = 20
_RECENT_COMMITS = 30
_OLD_COMMIT_SHARE = 0.05
# A file with so many more commits needs one more mention of a word for the same score.
_COMMITS_A_MENTION = 30


def commit_signals(view: View, words: Words, history: FileHistory) -> dict[str, Scores]:
    telling = _telling_terms(view, words)
    return {
        "commit_words": _commit_words(words, history, telling),
        "similar_commits": _similar_commits(view, words, history, telling),
    }


def activity(history: FileHistory, file: int) -> float:
    """Files that changed often and lately change again."""
    commits = history.commits_of(file)
    return math.log1p(sum(_OLD_COMMIT_SHARE + 1 / (1 + commit / _RECENT_COMMITS) for commit in commits))


def _telling_terms(view: View, words: Words) -> dict[int, list[int]]:
    """The commits that have each of the weightiest terms."""
    history = view.snapshot.history
    most = max(_FEW_COMMITS, _COMMON_SHARE * len(numbers(history.lengths)))
    found = {term: numbers(history.postings.get(term, b"")) for term in words.weights}
    terms = [term for term, entries in found.items() if 0 < len(entries) <= most]
    terms.sort(key=lambda term: (term not in words.title, -words.weights[term]))
    return {term: [entry >> 8 for entry in found[term]] for term in terms[:_MAX_TERMS]}


def _commit_words(words: Words, history: FileHistory, telling: Mapping[int, Sequence[int]]) -> Scores:
    """The title against each file's commit messages, as if they were one text."""
    scores: Scores = defaultdict(float)
    damping: Scores = {}
    for term, commits in telling.items():
        if term in words.title:
            for file, count in history.times_changed(commits).items():
                if file not in damping:
                    damping[file] = 0.5 + len(history.commits_of(file)) / _COMMITS_A_MENTION
                scores[file] += words.weights[term] * count / (count + damping[file])
    return scores


def _similar_commits(
    view: View, words: Words, history: FileHistory, telling: Mapping[int, Sequence[int]]
) -> Scores:
    lengths = numbers(view.snapshot.history.lengths)
    per_term = 0.5 * len(lengths) / max(1, sum(lengths))
    likeness: dict[int, float] = defaultdict(float)
    for term, commits in telling.items():
        weight = words.weights[term]
        for commit in commits:
            likeness[commit] += weight / (1 + per_term * lengths[commit])
    best = heapq.nlargest(_SIMILAR_COMMITS, sorted(likeness), key=likeness.__getitem__)
    scores: Scores = defaultdict(float)
    for commit in best:
        files = history.files_of(commit)
        for file in files:
            scores[file] += (likeness[commit] / likeness[best[0]]) ** 2 / len(files) ** 0.5
    return scores
