"""What each mention in a report stands for."""

import bisect
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from threatloom.catalog import Catalog
from threatloom.engines.embedded.boundaries import (
    capitalised_part,
    is_whole_phrase,
    phrase_part,
    trim,
)
from threatloom.engines.embedded.calibration import Calibration, Features, probability, score
from threatloom.engines.embedded.names import Name, pool
from threatloom.engines.embedded.network import Analysis, Mention
from threatloom.engines.embedded.references import NOBODY, SPONSOR, Antecedents, Sighting
from threatloom.extract.draft import fold
from threatloom.model.graph import Indicator
from threatloom.model.ontology import NodeType, Role
from threatloom.model.report import Report, Span


@dataclass(frozen=True)
class Meaning:
    """A name, an indicator's value or a descriptive phrase."""

    name: str
    type: NodeType
    confidence: float
    role: Role | None = None


@dataclass
class Discourse:
    report: Report
    sentences: Sequence[Span]
    analyses: Sequence[Analysis]
    indicators: Sequence[Indicator]
    catalog: Catalog
    calibration: Calibration

    def number(self, span: Span) -> int | None:
        """The sentence in which a span starts, if the network read it."""
        number = bisect.bisect_right(self.sentences, span.start, key=lambda s: s.start) - 1
        return number if number >= 0 and span.start < self.sentences[number].end else None

    def mentions(self) -> Iterator[tuple[int, Mention]]:
        return ((n, m) for n, analysis in enumerate(self.analyses) for m in analysis.mentions)

    @cached_property
    def spans(self) -> dict[Mention, Span]:
        spans = {}
        for number, mention in self.mentions():
            start, end = (self.sentences[number].start + n for n in (mention.start, mention.end))
            span = Span(start=start, end=end)
            if start not in self._indicator_at:
                span = trim(self.report.text, start, end)
                if mention.kind == "name" and mention.type != "sector":
                    span = capitalised_part(self.report.text, span)
                elif mention.kind == "phrase":
                    span = phrase_part(self.report.text, span)
            spans[mention] = span
        return spans

    @cached_property
    def names(self) -> dict[str, Name]:
        """By each folded spelling; a short form shares its full form's `Name`."""
        named = [
            (span, mention)
            for mention, span in self.spans.items()
            if mention.kind == "name" and span.start not in self._indicator_at
        ]
        return pool(self.report.text, named, self.catalog, self.calibration.typing)

    def sureness(self, name: Name) -> float:
        return probability(self.calibration.entity, name.features)

    @cached_property
    def meanings(self) -> dict[Mention, Meaning]:
        meanings = dict(self._literal)
        types = {meaning.name: meaning.type for meaning in meanings.values()}
        for mention, candidates in self.reference_candidates():
            weights = self.calibration.reference
            odds = {name: math.exp(score(weights, own)) for name, own in candidates.items()}
            best = max(odds, key=odds.__getitem__)
            if best != NOBODY:
                meanings[mention] = Meaning(best, types[best], odds[best] / sum(odds.values()))
        return meanings

    def reference_candidates(self) -> Iterator[tuple[Mention, dict[str, Features]]]:
        pairs = [pair for a in self.analyses for pair in a.pairs if pair.sureness > 0.5]
        subjects = {pair.subject for pair in pairs}
        aliases = {pair.object for pair in pairs if pair.ranked()[0] == "alias_of"}
        sightings = [
            Sighting(
                meant.name,
                SPONSOR if (meant.type, meant.role) == ("organization", "attacker") else meant.type,
                meant.confidence, self.spans[m].start, n,
                is_subject=m in subjects, is_alias=m in aliases,
            )
            for n, m in self.mentions()
            if (meant := self._literal.get(m)) and meant.type != "other"
        ]  # fmt: skip
        antecedents = Antecedents(sightings)
        for number, mention in self.mentions():
            span = self.spans[mention]
            if mention.kind == "reference" and (words := self.report.quote(span).strip()):
                yield mention, antecedents.candidates(words, mention.type, span.start, number)

    @cached_property
    def _indicator_at(self) -> dict[int, Indicator]:
        return {span.start: ioc for ioc in self.indicators for span in ioc.evidence}

    @cached_property
    def _literal(self) -> dict[Mention, Meaning]:
        """The meanings that need no resolving."""
        meanings = {}
        for mention, span in self.spans.items():
            words = self.report.quote(span)
            name = self.names.get(fold(words)) if mention.kind != "reference" else None
            if ioc := self._indicator_at.get(span.start):
                meanings[mention] = Meaning(ioc.value, ioc.type, 1.0)
            elif name:
                if (sureness := self.sureness(name)) >= self.calibration.thresholds.entity:
                    meanings[mention] = Meaning(name.name, name.type, sureness, name.role)
            elif mention.kind == "phrase" and is_whole_phrase(self.report.text, span):
                meanings[mention] = Meaning(words, "other", mention.confidence)
        return meanings
