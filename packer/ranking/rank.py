import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from eir.postings import Postings
from eir.roles import Role, is_source
from eir.snapshot import IN_FOLDER, IN_NAME, numbers
from eir.view import View
from extractors.terms import definition_id, query_terms, term_id
from packer.ranking.weights import ASIDE_FACTOR, SIGNAL_WEIGHTS, TEST_FACTOR
from packer.request import Request

_K1, _B = 1.2, 0.75
_CANDIDATES = 80
_WEAK_SHARE = 0.2

Scores = dict[int, float]


class RankedFile(NamedTuple):
    file: int
    score: float
    shares: Mapping[str, float]
    """What each signal added to the score."""
    definitions: Sequence[tuple[int, float]]
    """The matching definitions, best first, by position in the file and with their scores."""


def rank(view: View, request: Request) -> list[RankedFile]:
    """The files that match well enough to be worth their tokens, best first."""
    terms = _weighted(request.query)
    names = sorted({definition_id(name) for name in re.findall(r"\w+", request.query)})
    postings = view.postings([*terms, *names])
    rarity = {term: _rarity(view, len(files)) for term, files in postings.items()}
    signals = {
        "text": _bm25(view, terms, postings, rarity),
        "title": _bm25(view, _weighted(request.query.partition("\n")[0]), postings, rarity),
        "path": _path(view, terms),
        "defines": _defines(names, postings, rarity),
    }
    admitted = [
        file for file in {*signals["text"], *signals["path"]} if not request.admits or request.admits(file)
    ]
    candidates = [row.file for row in _combine(view, admitted, signals)[:_CANDIDATES]]
    definitions = {file: _definitions(view, file, terms, rarity) for file in candidates}
    signals["best_definition"] = {file: found[0][1] for file, found in definitions.items() if found}
    ranked = _combine(view, candidates, signals)
    return [
        row._replace(definitions=definitions[row.file])
        for row in ranked
        if row.score >= _WEAK_SHARE * ranked[0].score
    ]


def _weighted(text: str) -> Scores:
    return {term_id(term): 1 + math.log(count) for term, count in sorted(Counter(query_terms(text)).items())}


def _rarity(view: View, files: int) -> float:
    return math.log(1 + (len(view.paths) - files + 0.5) / (files + 0.5))


def _bm25(view: View, terms: Scores, postings: Mapping[int, Postings], rarity: Scores) -> Scores:
    scores: Scores = defaultdict(float)
    lengths = view.lengths
    per_term = _K1 * _B * len(lengths) / max(1, sum(lengths))
    for term, weight in terms.items():
        for file, count in postings.get(term, {}).items():
            scores[file] += (
                weight * rarity[term] * count / (count + _K1 * (1 - _B) + per_term * lengths[file])
            )
    return scores


def _path(view: View, terms: Scores) -> Scores:
    scores: Scores = defaultdict(float)
    for term, weight in terms.items():
        entries = numbers(view.snapshot.path_terms.postings.get(term, b""))
        for entry in entries:
            if entry & (IN_NAME | IN_FOLDER):
                scores[entry >> 3] += weight * _rarity(view, len(entries))
    return scores


def _defines(names: Sequence[int], postings: Mapping[int, Postings], rarity: Scores) -> Scores:
    scores: Scores = defaultdict(float)
    for name in names:
        for file in postings[name]:
            scores[file] += rarity[name]
    return scores


def _definitions(view: View, file: int, terms: Scores, rarity: Scores) -> list[tuple[int, float]]:
    lengths, counts = view.passages(file, terms.keys())
    scores = {
        at: sum(
            terms[term] * rarity[term] * count / (count + _K1 * (1 - _B + _B * lengths[at] / 100))
            for term, count in found.items()
        )
        for at, found in counts.items()
    }
    return heapq.nsmallest(12, scores.items(), key=lambda item: (-item[1], item[0]))


def _combine(view: View, files: Sequence[int], signals: Mapping[str, Scores]) -> list[RankedFile]:
    sources = [file for file in files if not view.flags[file] & Role.TEST] or files
    best = {
        name: max((scores.get(file, 0.0) for file in sources), default=0.0)
        for name, scores in signals.items()
    }
    ranked = []
    for file in files:
        factor = TEST_FACTOR if view.flags[file] & Role.TEST else 1.0
        factor *= ASIDE_FACTOR if view.flags[file] & Role.VENDORED or not is_source(view.paths[file]) else 1.0
        shares = {
            name: factor * SIGNAL_WEIGHTS[name] * scores[file] / best[name]
            for name, scores in signals.items()
            if file in scores and best[name]
        }
        ranked.append(RankedFile(file, round(sum(shares.values()), 6), shares, ()))
    return sorted(ranked, key=lambda row: (-row.score, row.file))
