"""Candidates by their words: BM25, with statistics from the visible spaces alone."""

import json
import sqlite3
from functools import cache
from heapq import nlargest
from math import log
from typing import NamedTuple

from extractors.terms import STOP_WORDS, query_terms, stem
from scoped_memory.memory.visible import Visible

# Memories are short, so a repeated word and a longer text both say less than in a document.
SATURATION = 0.9
LENGTH_EFFECT = 0.25
# A term with more postings than there is room for only adds to the scores of what rarer terms found.
_POSTINGS_READ_WHOLE = 10_000
_FEWEST_KEPT = 1000
_MAX_TERMS = 200

# These words add to a score, but a memory that shares nothing else with a question does not answer it.
_EMPTY_WORDS = """all always anything best better come done ever find get give go going good got happen know
    let like long look lot make many mean more most much need never new now one please put really right say
    see something still take tell thing think time try use want way well work yet
    的 了 是 吗 呢 使用 可以 应该 需要"""


class Match(NamedTuple):
    score: float
    coverage: float
    """The share of the query's telling terms that the memory has, weighed by their rarity."""
    terms: int
    """How many of those it has."""


class _Term(NamedTuple):
    memories: int
    text: str
    rarity: float
    telling: bool


@cache
def _empty_terms() -> frozenset[str]:
    return frozenset(map(stem, [*_EMPTY_WORDS.split(), *STOP_WORDS]))


def matches(sql: sqlite3.Connection, visible: Visible, query: str) -> dict[int, Match]:
    """By memory: those that have a telling term of the query, or all its terms if none is telling."""
    size, length = sql.execute(
        f"SELECT total(memories), total(length) FROM spaces WHERE {visible.in_spaces}"
    ).fetchone()
    texts = list(dict.fromkeys(query_terms(query))) if length else []
    if not texts:
        return {}
    telling = set(texts) - _empty_terms()
    terms = sorted(_weigh(sql, visible, text, size, telling=text in telling or not telling) for text in texts)
    present = [term for term in terms if term.memories]
    # Telling terms find the candidates, so they go first.
    present = sorted(present[:_MAX_TERMS], key=lambda term: not term.telling)
    found = _accumulate(sql, visible, present, length / size)
    whole = sum(term.rarity for term in terms if term.telling)
    needed = 1 if telling else len(terms)
    return {
        memory: Match(score, rarity / whole, count)
        for memory, (score, rarity, count) in found.items()
        if count >= needed
    }


def _weigh(sql: sqlite3.Connection, visible: Visible, text: str, size: float, *, telling: bool) -> _Term:
    query = f"SELECT count(*) FROM postings WHERE {visible.in_spaces} AND term = ?"
    memories = sql.execute(query, (text,)).fetchone()[0]
    # A term that no memory has weighs as one that a single memory has.
    known = max(memories, 1)
    return _Term(memories, text, log(1 + (size - known + 0.5) / (known + 0.5)), telling)


def _accumulate(
    sql: sqlite3.Connection, visible: Visible, terms: list[_Term], mean_length: float
) -> dict[int, tuple[float, float, int]]:
    """By memory: its score, and the summed rarity and the number of its telling terms."""
    condition, values = visible.condition()
    damping = f"{SATURATION * (1 - LENGTH_EFFECT)} + {SATURATION * LENGTH_EFFECT / mean_length} * p.length"
    select = f"SELECT p.memory, count / (count + {damping}) FROM postings AS p"
    of_term = f"p.{visible.in_spaces} AND term = ?"
    found: dict[int, tuple[float, float, int]] = {}
    room = _POSTINGS_READ_WHOLE
    for term in terms:
        reads_whole = term.telling and (term.memories <= room or not found)
        if reads_whole:
            room -= term.memories
            query = f"{select} CROSS JOIN memories AS m USING (memory) WHERE {of_term} AND {condition}"
            rows = sql.execute(query, [term.text, *values])
        else:
            query = f"{select} WHERE {of_term} AND memory IN (SELECT value FROM json_each(?))"
            rows = sql.execute(query, (term.text, json.dumps(list(found))))
        rarity, told = term.rarity, term.rarity * term.telling
        for memory, weight in rows:
            score, covered, count = found.get(memory, (0.0, 0.0, 0))
            found[memory] = score + rarity * weight, covered + told, count + term.telling
        if not reads_whole and len(found) > _FEWEST_KEPT:
            kept = nlargest(
                max(_FEWEST_KEPT, len(found) // 4), found, key=lambda memory: (found[memory], memory)
            )
            found = {memory: found[memory] for memory in kept}
    return found
