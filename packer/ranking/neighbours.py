"""Signals that the best matches pass along imports, tests and shared commits."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from eir.file_history import FileHistory
from eir.roles import Role
from eir.view import View
from packer.ranking.words import Scores

_TEST_COMMITS = 30
# Having no tests says less against a file than having tests that do not match.
_UNTESTED = 0.5


def signals(
    view: View, history: FileHistory, code: Scores, tests: Scores, candidates: Sequence[int]
) -> dict[str, Scores]:
    """`code` and `tests` are the best matches of each kind, with how much each has to lend."""
    return {
        "imported": _imported(view, code),
        "importing": {file: _importing(view, code, file) for file in candidates},
        "imported_by_tests": _imported(view, tests),
        "tested": _tested(view, tests, candidates),
        "changed_with_tests": _changed_with(view, history, tests),
    }


def _imported(view: View, lenders: Mapping[int, float]) -> Scores:
    """What everyone imports gains little."""
    scores: Scores = defaultdict(float)
    for file, share in lenders.items():
        for target in view.imports(file):
            scores[target] += share / len(view.importers(target)) ** 0.5
    return scores


def _importing(view: View, lenders: Mapping[int, float], file: int) -> float:
    """The code that goes wrong is often the code that uses what a report names."""
    return sum(lenders.get(target, 0.0) ** 2 for target in view.imports(file)) / (
        sum(lenders.values()) or 1.0
    )


def _tested(view: View, tests: Mapping[int, float], candidates: Sequence[int]) -> Scores:
    scores = defaultdict(float, {file: _UNTESTED for file in candidates if not view.tests(file)})
    for test, share in tests.items():
        for subject in view.subjects(test):
            scores[subject] += share / len(view.subjects(test))
    return scores


def _changed_with(view: View, history: FileHistory, tests: Mapping[int, float]) -> Scores:
    """A test is worded like a bug report, and the code that it covers changes when it does."""
    scores: Scores = defaultdict(float)
    for test, share in tests.items():
        commits = history.commits_of(test)[:_TEST_COMMITS]
        for commit in commits:
            files = [
                file for file in history.files_of(commit) if not view.flags[file] & (Role.TEST | Role.DOC)
            ]
            for file in files:
                scores[file] += share / (len(commits) + 2) / len(files)
    return scores
