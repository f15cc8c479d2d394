"""Signals to scores, and scores to chances."""

import math
from collections.abc import Mapping, Sequence

from packer.ranking.definitions import Signals
from packer.ranking.weights import Weight


def scaled(rows: Sequence[Signals], weights: Mapping[str, Weight]) -> list[Signals]:
    """Each signal as a share of the best row's, or of its floor if no row reaches that."""
    scales = {
        name: max(weight.floor, *(row.get(name, 0.0) for row in rows))
        for name, weight in weights.items()
        if rows
    }
    return [
        {name: (row[name] / scales[name]) ** weights[name].power for name in weights if row.get(name)}
        for row in rows
    ]


def shares_of(rows: Sequence[Signals], weights: Mapping[str, Weight], length: float) -> list[Signals]:
    """What each signal adds to each row's score, for a query of this length."""
    worth = {name: weight.short + length * (weight.long - weight.short) for name, weight in weights.items()}
    return [{name: worth[name] * value for name, value in row.items()} for row in scaled(rows, weights)]


def score_of(shares: Signals) -> float:
    """Rounded, so that the last bits of a logarithm cannot decide an order."""
    return round(math.fsum(shares.values()), 6)


def chances(scores: Sequence[float]) -> list[float]:
    """The weights are fitted so that a point more makes a row e times as likely to be the answer."""
    best = max(scores, default=0.0)
    odds = [math.exp(score - best) for score in scores]
    total = math.fsum(odds)
    return [round(one / total, 6) for one in odds]
