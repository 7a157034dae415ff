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
from threatloom.verify.exclusion import (
    identified,
    is_denial,
    is_of_any_time,
    is_of_one_event,
    is_open,
)
from threatloom.verify.names import Name, capitalised
from threatloom.verify.reader import dimension_of
from threatloom.verify.retrieval import Hit, Query

LEAST = 0.5
DISPUTED = 0.9
"""Each side of a dispute must be this sure; a weaker one is more often a misreading."""
MARGIN = 0.05
"""Support must be this much surer than refutation: to endorse a falsehood is the worst error."""
SECONDING, AS_RELEVANT = 0.85, 0.35
MOST_EVIDENCE = 5
SAME_TIME = timedelta(180)
STANDING: dict[SourceGrade, int] = {"A": 4, "B": 3, "C": 2, "F": 2, "D": 1, "E": 0}
"""A source graded E is quoted, but decides nothing."""
_GUESS = re.compile("possibly|perhaps|may|might|low.confidence")
"""A guess does not support a flat statement; an assessment ("likely") does."""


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
        if not comparison.is_on_topic() and not identified(query.text):
            return Finding(cited, "neutral", confidence, mismatch.reason if mismatch else None)
        if _can_both_be_true(query, cited, conflict):
            return Finding(cited, "neutral", confidence, "it differs, but both can be true")
        if not _is_lasting(query.text) and _is_of_another_time(query, cited):
            return Finding(cited, "neutral", confidence, "it differs, but speaks of another time")
        return Finding(cited, "refutes", confidence, conflict or judgement.reason)
    if mismatch is None:
        main_clause = re.split(r"(?<=.{40}) (?:that|which) ", _closest(query, cited))[0]
        if hedge := not hedge_in(query.text) and hedge_in(main_clause):
            stance: Stance = "neutral" if _GUESS.fullmatch(hedge) else "supports"
            return Finding(cited, stance, confidence, f"the source hedges with “{hedge}”")
        return Finding(cited, "supports", confidence, judgement.reason)
    # Two dates or two flaws can both be true, unless the claim is of a thing that happens once.
    is_refuted = conflict and is_of_one_event(query.text)
    return Finding(cited, "refutes" if is_refuted else "neutral", confidence, mismatch.reason)


def decide(query: Query, hits: Sequence[Hit], findings: Iterable[Finding]) -> Claim:
    ranked = sorted(findings, key=lambda f: (-f.standing, -round(f.confidence, 2), len(f.hits)))
    pro, contra = (_telling([f for f in ranked if f.stance == s]) for s in ("supports", "refutes"))
    sides = sorted(filter(None, (pro, contra)), key=_strength, reverse=True)
    disputed = len(sides) == 2 and _is_dispute(*sides)
    winner = sides[0] if sides and sides[0][0].standing else []
    is_close = len(sides) == 2 and _is_close(*sides)
    if disputed:
        winner = [] if _weight(sides[0]) == _weight(sides[1]) else max(sides, key=_weight)
    elif is_close and winner is pro:
        winner = []
    # Each side's best comes first, so that neither is crowded out.
    shown = sides if disputed or (not winner and is_close) else sides[:1] or [ranked]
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


def _closest(query: Query, hits: Sequence[Hit]) -> str:
    """Of the sentences that would be quoted, the one with most of the claim's words."""
    places = [place for hit in hits for place in _quoted(query, hit)]
    document, number = max(places, key=lambda place: len(query.words & place[0].terms[place[1]]))
    return document.sentences[number].text


def _can_both_be_true(query: Query, hits: Sequence[Hit], conflict: str | None) -> bool:
    """A sentence on one tool or target does not refute a claim of another."""
    if not is_open(query.text, query.subject.text if query.subject else ""):
        return False
    text = " ".join(hit.text for hit in hits)
    objects = [name for name in query.names if name != query.subject]
    known = " ".join(name.text for name in query.names)
    runs = (" ".join(words) for start, words in capitalised(query.text) if start)
    objects += [Name(run, "other") for run in runs if run.split()[0] not in known]
    if conflict and "CVE-" in conflict:  # another flaw, but in the same product
        return not any(name.type == "software" and name.is_in(text) for name in objects)
    if is_of_any_time(query.text) and not is_denial(text):
        return True
    return bool(objects) and not any(name.is_in(text) for name in objects)


def _is_lasting(claim: str) -> bool:
    return is_of_one_event(claim) or dimension_of(claim) == "source"


def _is_of_another_time(query: Query, hits: Sequence[Hit]) -> bool:
    """Methods change: how last year's campaign went does not refute how this one did."""
    published = hits[0].document.info.published
    if published and query.periods:
        return all(published < period.first for period in query.periods)
    dated = None if query.timeless else query.dated
    return bool(published and dated and abs(dated - published) > SAME_TIME)


def _telling(side: Sequence[Finding]) -> list[Finding]:
    """A second quote is shown, and counts as a source, only if it would carry the stance alone."""
    best = max((finding.hits[0].score for finding in side), default=0.0)
    sure = [f for f in side if f.confidence >= SECONDING and f.hits[0].score >= best - AS_RELEVANT]
    return sure or sorted(side, key=lambda finding: -finding.confidence)[:1]


def _strength(side: Sequence[Finding]) -> tuple[bool, float]:
    return side[0].standing > 0, max(finding.confidence for finding in side)


def _is_close(one: Sequence[Finding], other: Sequence[Finding]) -> bool:
    return other[0].standing > 0 and _strength(one)[1] - _strength(other)[1] < MARGIN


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
    """The judge also read the sentence before; it is quoted too if it holds more of the claim."""
    before, own = (
        query.words & hit.document.terms[n] for n in (max(hit.number - 1, 0), hit.number)
    )
    first = hit.number - (len(before - own) > len(own))
    return [(hit.document, number) for number in range(first, hit.number + 1)]
