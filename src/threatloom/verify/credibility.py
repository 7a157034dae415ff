"""A report's score on each dimension, and its Admiralty grade."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from threatloom.model.assessment import DIMENSIONS, Credibility, Point, SourceGrade, Tally
from threatloom.model.merged import independent_sources
from threatloom.model.plurals import count
from threatloom.verify.verdicts import STANDING

LABELS = {
    1: "confirmed by other sources",
    2: "probably true",
    3: "possibly true",
    4: "doubtful",
    5: "improbable",
    6: "truth cannot be judged",
}


def tally(points: Sequence[Point]) -> Tally:
    counts = Counter(point.verdict for point in points)
    decided = counts["supported"] + counts["refuted"]
    score = round(counts["supported"] / decided, 3) if decided else None
    return Tally.model_validate({**counts, "score": score})


def rate(points: Sequence[Point], origin: str | None, source_grade: SourceGrade) -> Credibility:
    """`origin` is the report's own publisher, whose other reports confirm nothing."""
    backing = [
        evidence.report
        for point in points
        for claim in point.claims
        for evidence in claim.evidence
        if point.verdict == "supported" and evidence.stance == "supports"
        if STANDING[evidence.grade] >= STANDING["F"]
    ]
    sources = len(independent_sources(r for r in backing if not origin or r.origin != origin))
    counts = tally(points)
    fields: dict[str, Any] = {
        "grade": (grade := _grade(counts, sources)),
        "label": LABELS[grade],
        "reason": f"Of {count(len(points), 'point')}, {counts.supported} supported,"
        f" {counts.refuted} refuted and {counts.unverified} unverified;"
        f" {count(sources, 'independent source')} in support.",
        "dimensions": {d: tally([p for p in points if p.dimension == d]) for d in DIMENSIONS},
    }
    return Credibility(**dict(counts), **fields, sources=sources, source_grade=source_grade)


def _grade(counts: Tally, sources: int) -> int:
    decided = counts.supported + counts.refuted
    total = decided + counts.unverified
    if not decided:
        return 6
    if counts.refuted >= max(counts.supported, total / 4):
        return 5
    if counts.refuted >= max(decided / 5, total / 10):
        return 4
    if decided < total / 5:
        return 6
    if not counts.refuted and counts.supported >= total * 0.8 and sources >= 2:
        return 1
    return 2 if not counts.refuted and counts.supported >= total / 2 and sources else 3
