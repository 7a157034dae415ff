"""Micro-averaged scores, with intervals and tests that resample whole documents."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from threatloom.audit.corpus import Corpus
from threatloom.audit.matchers import Matching
from threatloom.model.report import Frozen

RESAMPLES = 2000

# A row for each document: right predictions, predictions, gold items found, gold items.
Counts = NDArray[np.float64]


class Score(Frozen):
    """`low` and `high` bound F1's 95% bootstrap interval."""

    matcher: str
    precision: float
    recall: float
    f1: float
    low: float
    high: float
    right: int
    predicted: int
    gold: int


class Difference(Frozen):
    """The first's F1 less the second's, its 95% interval, and a paired permutation test's p."""

    difference: float
    low: float
    high: float
    p: float


def counts(rows: Iterable[tuple[int, int, int, int]]) -> Counts:
    return np.array(list(rows), dtype=np.float64).reshape(-1, 4)


def triple_counts(matchings: list[Matching], system: Corpus, gold: Corpus) -> Counts:
    return counts(
        (len(matching.predicted), len(ours.triples), len(matching.gold), len(theirs.triples))
        for matching, ours, theirs in zip(matchings, system.documents, gold.documents, strict=True)
    )


def score(matcher: str, table: Counts) -> Score:
    total = table.sum(axis=0)
    precision, recall, f1 = _rates(total)
    low, high = np.percentile(_rates(_resampled(table))[2], (2.5, 97.5))
    right, predicted, _, gold = map(int, total)
    return Score(
        matcher=matcher,
        precision=precision,
        recall=recall,
        f1=f1,
        low=low,
        high=high,
        right=right,
        predicted=predicted,
        gold=gold,
    )


def difference(first: Counts, second: Counts) -> Difference:
    def gap(a: Counts, b: Counts) -> Any:
        return _rates(a)[2] - _rates(b)[2]

    ours, theirs = first.sum(axis=0), second.sum(axis=0)
    observed = gap(ours, theirs)
    low, high = np.percentile(gap(_resampled(first), _resampled(second)), (2.5, 97.5))
    swapped = np.random.default_rng(0).integers(2, size=(RESAMPLES, len(first))) @ (second - first)
    as_large = np.abs(gap(ours + swapped, theirs - swapped)) >= abs(observed) - 1e-12
    p = (1 + as_large.sum()) / (1 + RESAMPLES)
    return Difference(difference=observed, low=low, high=high, p=p)


def _resampled(table: Counts) -> Counts:
    """The seed is fixed, so that tables of one length are resampled alike: that pairs them."""
    size = len(table)
    draws = np.random.default_rng(0).multinomial(size, np.full(size, 1 / size), RESAMPLES)
    return draws @ table


def _rates(total: Counts) -> tuple[Any, Any, Any]:
    right, predicted, found, gold = total.T
    precision, recall = right / np.maximum(predicted, 1), found / np.maximum(gold, 1)
    f1 = 2 * precision * recall / np.maximum(precision + recall, 1e-12)
    return precision, recall, f1.round(12)
