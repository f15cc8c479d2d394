"""Fits the weights, and says how they do on repositories left out and what each signal is worth."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from benchmarks.ranking.cases import Case, Marks, average, grade_files
from benchmarks.ranking.fitting import Choice, Problem
from benchmarks.ranking.trials import grade_bm25
from eir.view import View
from packer.ranking.evidence import Evidence, gather
from packer.ranking.scoring import score_of, shares_of
from packer.ranking.weights import FITTED_DEFINITION_WEIGHTS, FITTED_FILE_WEIGHTS, Weight
from packer.request import Request

Weights = Mapping[str, Weight]


class Trial(NamedTuple):
    group: str
    """The name of its case file."""
    case: Case
    paths: Sequence[str]
    evidence: Evidence
    baseline: Marks


def observe(group: str, case: Case, view: View) -> Trial:
    evidence = gather(view, Request(case.query))
    paths = [view.paths[file] for file in evidence.files]
    kept = [
        found if path in case.gold_files else {}
        for path, found in zip(paths, evidence.definitions, strict=True)
    ]
    return Trial(group, case, paths, evidence._replace(definitions=kept), grade_bm25(case, view))


def study(trials: Sequence[Trial]) -> None:
    files, definitions = _problems(trials)
    fitted = files.fit()
    for weights in (fitted, definitions.fit() if definitions else {}):
        for name, weight in weights.items():
            print(f"{name}: {weight.short}, {weight.long}")
        print()
    _report("plain BM25", trials, lambda trial: trial.baseline)
    _report("fitted on all", trials, lambda trial: _grade(trial, fitted))
    repos = sorted({trial.case.repo for trial in trials})
    if len(repos) > 1:
        apart = {repo: files.fit(without_repo=repo) for repo in repos}
        _report("repository left out", trials, lambda trial: _grade(trial, apart[trial.case.repo]))
    whole = _mrr(trials, fitted)
    for name in fitted:
        without = _mrr(trials, files.fit(without_signals={name}))
        print(
            f"MRR lost without {name}:", {group: round(whole[group] - without[group], 3) for group in whole}
        )


def _problems(trials: Sequence[Trial]) -> tuple[Problem, Problem | None]:
    """A case file counts by its size, and within it a repository by the square root of its cases."""
    sizes = Counter((trial.group, trial.case.repo) for trial in trials)
    totals: dict[str, float] = defaultdict(float)
    for (group, _), size in sizes.items():
        totals[group] += size**0.5
    groups = Counter(trial.group for trial in trials)
    files, definitions = [], []
    for group, case, paths, evidence, _ in trials:
        importance = groups[group] * sizes[group, case.repo] ** -0.5 / totals[group]
        common = case.repo, importance, evidence.length
        files.append(Choice(*common, evidence.signals, [path in case.gold_files for path in paths]))
        for path, found in zip(paths, evidence.definitions, strict=True):
            right = [f"{path}::{definition.name}" in case.gold_symbols for definition in found]
            if any(right):
                definitions.append(Choice(*common, list(found.values()), right))
    return (
        Problem(files, FITTED_FILE_WEIGHTS, may_be_negative=False),
        Problem(definitions, FITTED_DEFINITION_WEIGHTS, may_be_negative=True) if definitions else None,
    )


def _grade(trial: Trial, weights: Weights) -> Marks:
    scores = map(score_of, shares_of(trial.evidence.signals, weights, trial.evidence.length))
    order = sorted((-score, path) for score, path in zip(scores, trial.paths, strict=True))
    return grade_files(trial.case, [path for _, path in order])


def _by_group(trials: Sequence[Trial], grade: Callable[[Trial], Marks]) -> dict[str, Marks]:
    marks = defaultdict(list)
    for trial in trials:
        marks[trial.group].append(grade(trial))
    return {group: average(found) for group, found in marks.items()}


def _mrr(trials: Sequence[Trial], weights: Weights) -> dict[str, float]:
    return {
        group: marks["mrr"] for group, marks in _by_group(trials, lambda one: _grade(one, weights)).items()
    }


def _report(title: str, trials: Sequence[Trial], grade: Callable[[Trial], Marks]) -> None:
    for group, marks in _by_group(trials, grade).items():
        print(f"{title}, {group}: {json.dumps(marks)}")
