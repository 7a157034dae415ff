"""What `verify` and `ask` give back."""

from typing import Literal, get_args

from threatloom.model.graph import Confidence
from threatloom.model.merged import ReportInfo
from threatloom.model.report import Frozen, Report, Span, Tlp

Dimension = Literal["source", "method", "time"]
Verdict = Literal["supported", "refuted", "unverified"]
Stance = Literal["supports", "refutes", "neutral"]
SourceGrade = Literal["A", "B", "C", "D", "E", "F"]
"""Admiralty reliability: A is completely reliable, E unreliable, and F cannot be judged."""

DIMENSIONS: tuple[Dimension, ...] = get_args(Dimension)
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
SOURCE_GRADES: tuple[SourceGrade, ...] = get_args(SourceGrade)


class Triple(Frozen):
    """Ends are names or short phrases; one that the words leave open is empty."""

    subject: str
    relation: str
    object: str


class Citation(Span):
    """Words of a stored report. `source` repeats `report.source`."""

    source: str
    quote: str
    report: ReportInfo
    grade: SourceGrade = "F"
    page: int | None = None


class Evidence(Citation):
    """`reason` names a mismatch that code found, or gives the judge's own words."""

    stance: Stance
    confidence: Confidence
    reason: str | None = None


class Claim(Frozen):
    """`sources` counts the independent sources behind its verdict; `disputed` has both sides."""

    text: str
    verdict: Verdict
    confidence: Confidence
    evidence: tuple[Evidence, ...] = ()
    triples: tuple[Triple, ...] = ()
    sources: int = 0
    disputed: bool = False


class Point(Span):
    text: str
    dimension: Dimension
    verdict: Verdict
    claims: tuple[Claim, ...]


class Tally(Frozen):
    """`score` runs from 0 (all refuted) to 1 (all supported); it is None if nothing was decided."""

    supported: int = 0
    refuted: int = 0
    unverified: int = 0
    score: float | None = None


class Credibility(Tally):
    """`grade` is the Admiralty credibility, from 1 (confirmed) to 6 (cannot be judged)."""

    grade: Literal[1, 2, 3, 4, 5, 6]
    label: str
    reason: str
    dimensions: dict[Dimension, Tally]
    sources: int = 0
    source_grade: SourceGrade = "F"


class Flag(Frozen):
    """`subject` is an indicator's value or a technique's id; `spans` lie in the checked report."""

    kind: Literal["other_actor", "stale_indicator", "unreported_step"]
    subject: str
    message: str
    spans: tuple[Span, ...] = ()
    evidence: tuple[Citation, ...] = ()


class Assessment(Frozen):
    """`excluded` are stored copies of the report; `tlp` is the strictest marking shown."""

    report: Report
    credibility: Credibility
    points: tuple[Point, ...] = ()
    flags: tuple[Flag, ...] = ()
    subjects: tuple[str, ...] = ()
    excluded: tuple[ReportInfo, ...] = ()
    tlp: Tlp | None = None
    warnings: tuple[str, ...] = ()


class CitedFact(Triple):
    """An edge of the merged graph. `citations` count from 1, into the answer's own."""

    citations: tuple[int, ...]
    sources: int = 1
    hedge: str | None = None


class Answer(Frozen):
    """`text` refers to `citations` as [1], [2]. If not `known`, they are merely the nearest."""

    question: str
    known: bool
    text: str
    facts: tuple[CitedFact, ...] = ()
    citations: tuple[Citation, ...] = ()
    tlp: Tlp | None = None


class GradedSource(Frozen):
    """A publisher, or one report whose publisher is unknown."""

    name: str
    grade: SourceGrade
    reports: int
