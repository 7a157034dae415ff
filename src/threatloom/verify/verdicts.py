"""From an engine's judgements to a verdict on a claim, and on a point."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta

from threatloom.catalog import Catalog
from threatloom.extract.wording import hedge_in
from threatloom.model.assessment import Claim, Evidence, SourceGrade, Stance, Verdict
from threatloom.model.merged import independent_sources
from threatloom.verify.document import Document
from threatloom.verify.engine import Judgement
from threatloom.verify.exact import Comparison
from threatloom.verify.reader import dimension_of
from threatloom.verify.retrieval import Hit, Query

LEAST = 0.5
DISPUTED = 0.9
"""Each side of a dispute must be this sure; a weaker one is more often a misreading."""
MOST_EVIDENCE = 5
SAME_TIME = timedelta(180)
STANDING: dict[SourceGrade, int] = {"A": 4, "B": 3, "C": 2, "F": 2, "D": 1, "E": 0}
"""A source graded E is quoted, but decides nothing."""
_ONE_EVENT = re.compile(
    r"\b(?:first|earliest|original(?:ly)?|debut|beg[aiu]n|started|opened|ended|emerged|appeared|founded"
    r"|discovered|disclosed|announce\w+|released|patched|arrested|leaked|shut down|came in"
    r"|catalogued|tracked as|identifier|based in|total\w*|main(?:ly)?|most(?:ly)?|primarily)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Finding:
    """A judgement, once code has checked it."""

    hits: tuple[Hit, ...]
    stance: Stance
    confidence: float
    reason: str | None = None

    @property
    def standing(self) -> int:
        return min(STANDING[hit.document.grade] for hit in self.hits)


def check(query: Query, hits: Sequence[Hit], judgement: Judgement, catalog: Catalog) -> Finding:
    cited = tuple(hits[number] for number in judgement.excerpts)
    comparison, confidence = Comparison(query, cited, catalog), judgement.confidence
    mismatch = comparison.mismatch()
    conflict = mismatch.reason if mismatch and mismatch.conflicts else None
    if judgement.stance == "refutes":
        if not _is_lasting(query.text) and _is_of_another_time(query, cited):
            return Finding(cited, "neutral", confidence, "it differs, but speaks of another time")
        return Finding(cited, "refutes", confidence, conflict or judgement.reason)
    if mismatch is None:
        hedge = None if hedge_in(query.text) else hedge_in(cited[0].text)
        doubt = hedge and f"the source hedges with “{hedge}”"
        return Finding(cited, "supports", confidence, doubt or judgement.reason)
    # Two dates or two flaws can both be true, unless the claim is of a thing that happens once.
    is_refuted = conflict and _ONE_EVENT.search(query.text)
    return Finding(cited, "refutes" if is_refuted else "neutral", confidence, mismatch.reason)


def decide(query: Query, hits: Sequence[Hit], findings: Iterable[Finding]) -> Claim:
    ranked = sorted(findings, key=lambda f: (-f.standing, -round(f.confidence, 2), len(f.hits)))
    pro, contra = ([f for f in ranked if f.stance == s] for s in ("supports", "refutes"))
    sides = sorted(filter(None, (pro, contra)), key=_strength, reverse=True)
    disputed = len(sides) == 2 and _is_dispute(*sides)
    winner = sides[0] if sides and sides[0][0].standing else []
    if disputed and _weight(sides[0]) == _weight(sides[1]):
        winner = []
    elif disputed:
        winner = max(sides, key=_weight)
    # Each side's best comes first, so that neither is crowded out.
    shown = sides if disputed else sides[:1] or [ranked]
    evidence = _evidence(
        query, [side[0] for side in shown if side] + [f for s in shown for f in s[1:]]
    )
    if not evidence:
        evidence = _evidence(query, [Finding(tuple(hits[:1]), "neutral", 0.0)])
    nearest = max((f.confidence for f in pro + contra), default=0.0)
    return Claim(
        text=query.text,
        verdict="unverified" if not winner else "supported" if winner is pro else "refuted",
        confidence=round(max(f.confidence for f in winner) if winner else 1 - nearest / 2, 3),
        evidence=evidence,
        triples=query.triples,
        sources=_sources(winner),
        disputed=disputed,
    )


def combined(claims: Iterable[Claim]) -> Verdict:
    """One false part refutes a point; it is supported only if all of its parts are."""
    verdicts = {claim.verdict for claim in claims}
    if "refuted" in verdicts:
        return "refuted"
    return "supported" if verdicts == {"supported"} else "unverified"


def _is_lasting(claim: str) -> bool:
    return bool(_ONE_EVENT.search(claim)) or dimension_of(claim) == "source"


def _is_of_another_time(query: Query, hits: Sequence[Hit]) -> bool:
    """Methods change: how last year's campaign went does not refute how this one did."""
    published = hits[0].document.info.published
    if published and query.periods:
        return all(published < period.first for period in query.periods)
    dated = None if query.timeless else query.dated
    return bool(published and dated and abs(dated - published) > SAME_TIME)


def _strength(side: Sequence[Finding]) -> tuple[bool, float]:
    return side[0].standing > 0, max(finding.confidence for finding in side)


def _weight(side: Sequence[Finding]) -> tuple[int, int]:
    sure = [finding for finding in side if finding.confidence >= DISPUTED]
    return max(finding.standing for finding in sure), _sources(sure)


def _is_dispute(one: Sequence[Finding], other: Sequence[Finding]) -> bool:
    """Two reports are needed: one that seems to say both has been misread."""
    a, b = (
        {hit.document.info.id for f in side if f.confidence >= DISPUTED for hit in f.hits}
        for side in (one, other)
    )
    return bool(a - b and b - a)


def _sources(findings: Iterable[Finding]) -> int:
    """Reports that support a claim only when read together count as one."""
    return len(independent_sources(f.hits[0].document.info for f in findings if f.standing))


def _evidence(query: Query, findings: Iterable[Finding]) -> tuple[Evidence, ...]:
    quoted: dict[tuple[str, int], Evidence] = {}
    for finding in findings:
        for document, number in (place for hit in finding.hits for place in _quoted(query, hit)):
            quoted.setdefault(
                (document.info.id, number),
                Evidence(
                    **dict(document.citation(number)),
                    stance=finding.stance,
                    confidence=round(finding.confidence, 3),
                    reason=finding.reason,
                ),
            )
    return tuple(quoted.values())[:MOST_EVIDENCE]


def _quoted(query: Query, hit: Hit) -> list[tuple[Document, int]]:
    """The judge also read the sentence before, which is quoted first if it holds more of the claim."""
    before, own = (
        query.words & hit.document.terms[n] for n in (max(hit.number - 1, 0), hit.number)
    )
    first = hit.number - (len(before - own) > len(own))
    return [(hit.document, number) for number in range(first, hit.number + 1)]
