"""KGV from end to end: points, claims, triples, evidence, verdicts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from threatloom.model.assessment import Assessment, Claim, Dimension, Point
from threatloom.model.graph import ReportGraph
from threatloom.model.references import is_pronoun
from threatloom.model.report import Span, Tlp, strictest
from threatloom.read.sentences import split_sentences
from threatloom.store import reports
from threatloom.store.search import terms
from threatloom.verify import verdicts
from threatloom.verify.credibility import rate
from threatloom.verify.document import Document
from threatloom.verify.engine import Case, ClaimJudge, ClaimReader
from threatloom.verify.flags import flags
from threatloom.verify.library import Library
from threatloom.verify.names import Name, subjects
from threatloom.verify.precedence import predating
from threatloom.verify.reader import dimension_of
from threatloom.verify.retrieval import Hit, Method, Query, Retriever
from threatloom.verify.rivals import rivals

MOST_POINTS = 80
MAIN_SUBJECTS = 2
SURE_OF_RIVAL = 0.75
FEWEST_COPIED, LONG_SENTENCE = 3, 6


@dataclass(frozen=True)
class Checker:
    library: Library
    reader: ClaimReader
    judge: ClaimJudge
    method: Method

    def assess(self, pending: ReportGraph, origin: str | None, *, is_claim: bool) -> Assessment:
        """Typed claims are all checked, and may be quotations; of a report, the key points are."""
        report, library = pending.report, self.library
        sentences = [Span(start=a, end=b) for a, b in split_sentences(report.text)]
        found = self._points(pending, sentences, is_claim)
        spans = list(found)[:MOST_POINTS]
        texts = [[report.quote(span)] for span in spans]
        if self.method.split and spans:
            texts = list(map(list, self.reader.split_claims(pending, spans)))
        queries = self.queries(pending, [text for own in texts for text in own], is_claim)
        own = {tuple(terms(report.quote(span))) for span in sentences if not is_claim}
        retriever = Retriever(library, self.method, lambda other: self._admits(other, own))
        claims = self._claims(queries, retriever.retrieve(queries), report.tlp)
        points = [
            Point(
                **dict(span),
                text=report.quote(span),
                dimension=found[span],
                verdict=verdicts.combined(parts),
                claims=parts,
            )
            for span, split in zip(spans, texts, strict=True)
            for parts in [tuple(islice(claims, len(split)))]
        ]
        main = Counter(query.subject for query in queries if query.subject)
        about = [name for name, n in main.most_common(MAIN_SUBJECTS) if 2 * n >= max(main.values())]
        raised = flags(pending, about, library)
        excluded = reports.infos(library.db, library.hidden, library.scope).values()
        cited = [e for p in points for c in p.claims for e in c.evidence]
        shown = [citation.report for citation in (*cited, *(e for f in raised for e in f.evidence))]
        markings = [report.tlp, *(info.tlp for info in (*shown, *excluded))]
        return Assessment(
            report=report,
            credibility=rate(points, origin, library.grades.get(origin or report.id, "F")),
            points=tuple(points),
            flags=tuple(raised),
            subjects=tuple(name.text for name in about),
            excluded=tuple(excluded),
            tlp=strictest(
                [*markings, *(name.tlp for q in queries for name in q.names if name.aliases)]
            ),
            warnings=(*pending.warnings, *self._warnings(len(found), about)),
        )

    def queries(
        self, pending: ReportGraph, claims: Sequence[str], is_claim: bool = False
    ) -> list[Query]:
        """A claim whose subject has no name is about that of the claim before, or of the report."""
        triples = self.reader.claim_triples(pending, claims) if claims else []
        named = [tuple(self.library.names_in(claim, pending.entities)) for claim in claims]
        last, queries = next(filter(None, map(subjects, named)), [])[:1], []
        for claim, names, own in zip(claims, named, triples, strict=True):
            if not subjects(names) or is_pronoun(claim.partition(" ")[0]):
                names = tuple(dict.fromkeys((*last, *names)))
            last = subjects(names)[:1]
            queries.append(
                Query(
                    _as_stored(claim, names), names, tuple(own), pending.report.published, is_claim
                )
            )
        return queries

    def _points(
        self, pending: ReportGraph, sentences: Sequence[Span], is_claim: bool
    ) -> dict[Span, Dimension]:
        if is_claim:
            return {span: dimension_of(pending.report.quote(span)) for span in sentences}
        dimensions = self.reader.key_points(pending, sentences)
        return {span: d for span, d in zip(sentences, dimensions, strict=True) if d}

    def _admits(self, document: Document, own: set[tuple[str, ...]]) -> bool:
        """An extract of a report, or a page that reprints one, is a copy though little else is."""
        long = {frozenset(words) for words in own if len(words) >= LONG_SENTENCE}
        theirs = {words for words in document.terms if len(words) >= LONG_SENTENCE}
        shared = len(long & theirs)
        if shared >= max(min(len(long), len(theirs)) / 2, min(len(long), FEWEST_COPIED), 2):
            self.library.hidden.add(document.info.id)
        return document.info.id not in self.library.hidden

    def _claims(
        self, queries: Sequence[Query], found: Sequence[Sequence[Hit]], tlp: Tlp | None
    ) -> Iterator[Claim]:
        asked = list(zip(queries, found, strict=True))
        findings = self._findings(asked, tlp)
        undecided = [
            (own, rival)
            for (query, hits), own in zip(asked, findings, strict=True)
            if all(finding.stance == "neutral" or len(finding.hits) > 1 for finding in own)
            for rival in rivals(query, hits, self.library)
        ]
        second = self._findings([(rival.query, [rival.hit]) for _, rival in undecided], tlp)
        for (own, rival), judged in zip(undecided, second, strict=True):
            own += [
                replace(finding, stance="refutes", reason=rival.reason)
                for finding in judged
                if finding.stance == "supports" and finding.confidence >= SURE_OF_RIVAL
            ]
        for (query, hits), own in zip(asked, findings, strict=True):
            yield verdicts.decide(query, hits, [*own, *predating(query, self.library)])

    def _findings(
        self, asked: Sequence[tuple[Query, Sequence[Hit]]], tlp: Tlp | None
    ) -> list[list[verdicts.Finding]]:
        cases = [_case(query, hits, tlp) for query, hits in asked if hits]
        judged = iter(self.judge.judge_claims(cases) if cases else ())
        return [
            [
                verdicts.check(query, hits, judgement, self.library.catalog)
                for judgement in (next(judged) if hits else ())
                if judgement.confidence >= verdicts.LEAST
            ]
            for query, hits in asked
        ]

    def _warnings(self, points: int, about: Sequence[Name]) -> Iterator[str]:
        if not points:
            yield "it holds no statement to check"
        if points > MOST_POINTS:
            yield f"only the first {MOST_POINTS} of its {points} points were checked"
        for name in about:
            if not self.library.reports_on(name):
                yield f"no other stored report mentions {name.text}"


def _as_stored(claim: str, names: Sequence[Name]) -> str:
    """A claim typed in lower case gets its names' capitals, without which the judge misreads it."""
    for name in names if claim[1:].islower() else ():
        at = claim.lower().find(name.text.lower())
        claim = claim[:at] + name.text + claim[at + len(name.text) :] if at >= 0 else claim
    return claim


def _case(query: Query, hits: Sequence[Hit], tlp: Tlp | None) -> Case:
    aliased = [name for name in query.names if name.aliases]
    return Case(
        query.text,
        tuple(hit.document.excerpt(hit.number, query.subject, hit.score) for hit in hits),
        tuple(name.spellings for name in aliased),
        query.dated,
        strictest([tlp, *(name.tlp for name in aliased)]),
    )
