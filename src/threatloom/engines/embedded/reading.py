"""The embedded engine at work on one report: one pass of the network answers every question."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from threatloom.catalog import Catalog
from threatloom.engines.embedded.calibration import Calibration, Features, probability, score
from threatloom.engines.embedded.names import Name, logit, pool, trim
from threatloom.engines.embedded.network import Analysis, Mention, sigmoid
from threatloom.engines.embedded.references import NOBODY, Antecedents, Sighting
from threatloom.engines.embedded.techniques import technique_features, telling
from threatloom.extract.draft import fold
from threatloom.extract.engine import (
    AttachmentQuestion,
    Behaviour,
    EntityCandidate,
    Proposals,
    Reference,
    RelationCandidate,
    Thresholds,
)
from threatloom.model.graph import Entity, Indicator, Technique
from threatloom.model.ontology import GENERIC_RELATIONS, RelationType
from threatloom.model.report import Report, Span

LONGEST_PHRASE = 7
CENTRAL_CONFIDENCE = 0.7
_DOERS = ("threat_actor", "campaign", "malware")


@dataclass(frozen=True)
class Meaning:
    """The name, indicator value or phrase that a mention stands for."""

    name: str
    type: str
    confidence: float


@dataclass(frozen=True)
class Statement:
    subject: Meaning
    relation: RelationType
    object: Meaning
    sentence: Span
    phrase: str | None
    features: Features


@dataclass
class EmbeddedReading:
    report: Report
    sentences: Sequence[Span]
    analyses: Sequence[Analysis]
    indicators: Sequence[Indicator]
    techniques: dict[str, dict[int, float]]
    catalog: Catalog
    calibration: Calibration

    @property
    def thresholds(self) -> Thresholds:
        return self.calibration.thresholds

    def propose(self) -> Proposals:
        return Proposals(
            entities=[
                EntityCandidate(n.name, n.type, n.role, tuple(n.spans), self._sureness[key])
                for key, n in self.names.items()
            ],
            references=[
                Reference(self.spans[mention], meaning.name)
                for mention, meaning in self.meanings.items()
                if mention.kind == "reference" and meaning.confidence > 0.5
            ],
            behaviours=[
                Behaviour(self.sentences[number], {technique: sigmoid(own)})
                for technique, scores in self.techniques.items()
                for number, own in telling(scores).items()
            ],
            relations=self._relations(),
        )

    def judge_entities(self, entities: Sequence[Entity]) -> list[float]:
        return [entity.confidence for entity in entities]

    def judge_indicators(self, indicators: Sequence[Indicator]) -> list[float]:
        return [indicator.confidence for indicator in indicators]

    def judge_techniques(self, techniques: Sequence[Technique]) -> list[float]:
        return [
            probability(
                self.calibration.technique,
                technique_features(t.id, self.techniques.get(t.id, {}), self.analyses),
            )
            for t in techniques
        ]

    def judge_attachments(self, questions: Sequence[AttachmentQuestion]) -> list[float]:
        return [
            max(self._attachment(question, sentence) for sentence in question.evidence)
            * math.sqrt(question.technique.confidence)
            for question in questions
        ]

    def _attachment(self, question: AttachmentQuestion, sentence: Span) -> float:
        parties, name = self._parties.get(sentence.start, {}), fold(question.node.name)
        if not question.central:
            return parties[name].confidence if name in parties else 0.0
        rivals = [p.confidence for p in parties.values() if p.type in _DOERS]
        return (
            CENTRAL_CONFIDENCE * self._prominence.get(name, 0.0) * (1 - max(rivals, default=0) / 2)
        )

    @cached_property
    def _parties(self) -> dict[int, dict[str, Meaning]]:
        """For each sentence, by its start: who takes part in its behaviour, and how surely."""
        parties: dict[int, dict[str, Meaning]] = defaultdict(dict)
        for number, mention in self._mentions():
            if meaning := self.meanings.get(mention):
                sureness = mention.takes_part
                sureness *= meaning.confidence if mention.kind == "reference" else 1
                own, key = parties[self.sentences[number].start], fold(meaning.name)
                if key not in own or own[key].confidence < sureness:
                    own[key] = Meaning(meaning.name, meaning.type, sureness)
        return parties

    @cached_property
    def _prominence(self) -> dict[str, float]:
        """How far each actor or malware is what the report is about, from 0 to 1."""
        counts: dict[str, float] = defaultdict(float)
        for meaning in self.meanings.values():
            if meaning.type in _DOERS:
                counts[fold(meaning.name)] += meaning.confidence
        most, total = max(counts.values(), default=0), sum(counts.values())
        return {n: math.sqrt(c / most * min(3 * c / (total + 1), 1)) for n, c in counts.items()}

    def _mentions(self) -> Iterator[tuple[int, Mention]]:
        return ((n, m) for n, analysis in enumerate(self.analyses) for m in analysis.mentions)

    @cached_property
    def spans(self) -> dict[Mention, Span]:
        spans = {}
        for number, mention in self._mentions():
            start, end = (self.sentences[number].start + n for n in (mention.start, mention.end))
            exact = mention.type == "indicator"
            spans[mention] = (
                Span(start=start, end=end) if exact else trim(self.report.text, start, end)
            )
        return spans

    @cached_property
    def names(self) -> dict[str, Name]:
        named = [
            (span, mention)
            for mention, span in self.spans.items()
            if mention.kind == "name" and span.start not in self._indicator_at
        ]
        return pool(self.report.text, named, self.catalog)

    @cached_property
    def _sureness(self) -> dict[str, float]:
        return {
            key: probability(self.calibration.entity, n.features) for key, n in self.names.items()
        }

    @cached_property
    def _indicator_at(self) -> dict[int, Indicator]:
        return {span.start: ioc for ioc in self.indicators for span in ioc.evidence}

    @cached_property
    def _literal(self) -> dict[Mention, Meaning]:
        """The meanings that need no resolving."""
        meanings = {}
        for mention, span in self.spans.items():
            words = self.report.quote(span)
            if ioc := self._indicator_at.get(span.start):
                ioc_type = "vulnerability" if ioc.type == "cve" else "indicator"
                meanings[mention] = Meaning(ioc.value, ioc_type, 1.0)
            elif mention.kind != "reference" and (name := self.names.get(fold(words))):
                if (sureness := self._sureness[fold(words)]) >= self.thresholds.entity:
                    meanings[mention] = Meaning(name.name, name.type, sureness)
            elif mention.kind == "phrase" and len(words) > 2:
                meanings[mention] = Meaning(words, "other", mention.confidence)
        return meanings

    def reference_candidates(self) -> Iterator[tuple[Mention, dict[str, Features]]]:
        subjects = {s for a in self.analyses for s, _, _, sure in a.relations if sure > 0.5}
        aliases = {
            other
            for analysis in self.analyses
            for _, relation, other, sure in analysis.relations
            if relation == "alias_of" and sure > 0.5
        }
        antecedents = Antecedents(
            [
                Sighting(
                    meant.name, meant.type, self.spans[m].start, n, m in subjects, m in aliases
                )
                for n, m in self._mentions()
                if (meant := self._literal.get(m)) and meant.type != "other"
            ]
        )
        for number, mention in self._mentions():
            span = self.spans[mention]
            if mention.kind == "reference" and (words := self.report.quote(span).strip()):
                yield mention, antecedents.candidates(words, mention.type, span.start, number)

    @cached_property
    def meanings(self) -> dict[Mention, Meaning]:
        meanings = dict(self._literal)
        types = {meaning.name: meaning.type for meaning in meanings.values()}
        for mention, candidates in self.reference_candidates():
            odds = {
                n: math.exp(score(self.calibration.reference, f)) for n, f in candidates.items()
            }
            best = max(odds, key=odds.__getitem__)
            if best != NOBODY:
                meanings[mention] = Meaning(best, types[best], odds[best] / sum(odds.values()))
        return meanings

    def statements(self) -> Iterator[Statement]:
        for sentence, analysis in zip(self.sentences, self.analyses, strict=True):
            for first, relation, second, sureness in analysis.relations:
                subject, target = self.meanings.get(first), self.meanings.get(second)
                if not subject or not target or subject.type == "other":
                    continue
                if fold(subject.name) == fold(target.name):
                    continue
                features = {
                    "bias": 1.0,
                    "pair": logit(sureness),
                    "subject": math.log(subject.confidence * first.confidence),
                    "object": math.log(target.confidence * second.confidence),
                    "adversary": min(analysis.adversary, 2.0),
                    "referred": "reference" in (first.kind, second.kind),
                    "phrase": target.type == "other",
                    "generic": relation in GENERIC_RELATIONS,
                }
                phrase = self._phrase(analysis, first, second)
                yield Statement(subject, relation, target, sentence, phrase, features)

    def _phrase(self, analysis: Analysis, first: Mention, second: Mention) -> str | None:
        """The words that lead up to the later end, or to the list that it stands in."""
        left, right = sorted((first, second), key=lambda mention: mention.start)
        chain = [self.spans[m] for m in analysis.mentions if left.start <= m.start <= right.start]
        for before, after in zip(chain[-2::-1], chain[::-1], strict=False):
            words = re.findall(r"\w[\w'’-]*", self.report.text[before.end : after.start])
            if words and not {"and", "or"} & set(words[-2:]) - set(words[2:]):
                return " ".join(words[-LONGEST_PHRASE:])
        return None

    def _relations(self) -> list[RelationCandidate]:
        """Two things get one relation: the surest specific one, with every sentence for it."""
        by_pair: dict[frozenset[str], list[tuple[float, Statement]]] = defaultdict(list)
        for statement in self.statements():
            sureness = probability(self.calibration.relation, statement.features)
            if sureness >= self.calibration.least_relation:
                ends = frozenset(fold(end.name) for end in (statement.subject, statement.object))
                by_pair[ends].append((sureness, statement))
        candidates = []
        for stated in by_pair.values():
            _, best = max(stated, key=lambda s: (s[1].relation not in GENERIC_RELATIONS, s[0]))
            candidates += [
                RelationCandidate(
                    s.subject.name, s.relation, s.object.name, s.sentence,
                    phrase=s.phrase, confidence=sureness,
                )
                for sureness, s in stated
                if (s.relation, fold(s.subject.name)) == (best.relation, fold(best.subject.name))
            ]  # fmt: skip
        return candidates
