"""The embedded engine at work on one report: one pass of the network answers every question."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from threatloom.engines.embedded.calibration import Features, probability
from threatloom.engines.embedded.lexicon import Lexicon
from threatloom.engines.embedded.meanings import Discourse
from threatloom.engines.embedded.network import sigmoid
from threatloom.engines.embedded.parties import Parties
from threatloom.engines.embedded.statements import relation_candidates
from threatloom.engines.embedded.techniques import Sightings, technique_features, telling
from threatloom.extract.engine import (
    AttachmentQuestion,
    Behaviour,
    EntityCandidate,
    Proposals,
    Reference,
    Thresholds,
)
from threatloom.model.graph import Entity, Indicator, Technique

UNSECONDED = 1.5  # What a score loses where the lexical model has no opinion.


@dataclass
class EmbeddedReading:
    discourse: Discourse
    techniques: dict[str, Sightings]
    lexicon: Lexicon
    newer: frozenset[str]

    @property
    def thresholds(self) -> Thresholds:
        return self.discourse.calibration.thresholds

    def propose(self) -> Proposals:
        discourse = self.discourse
        relations = relation_candidates(discourse)
        related = {end for relation in relations for end in (relation.subject, relation.object)}
        return Proposals(
            entities=[
                EntityCandidate(n.name, n.type, n.role, tuple(n.spans), discourse.sureness(n))
                for n in dict.fromkeys(discourse.names.values())
                if n.name in related or not n.is_nationality
            ],
            references=[
                Reference(discourse.spans[mention], meaning.name)
                for mention, meaning in discourse.meanings.items()
                if mention.kind == "reference" and meaning.confidence > 0.5
            ],
            behaviours=[
                Behaviour(discourse.sentences[number], {technique: sigmoid(own)})
                for technique, sightings in self.techniques.items()
                for number, own in telling(sightings).items()
            ],
            relations=relations,
        )

    def judge_entities(self, entities: Sequence[Entity]) -> list[float]:
        return [entity.confidence for entity in entities]

    def judge_indicators(self, indicators: Sequence[Indicator]) -> list[float]:
        return [indicator.confidence for indicator in indicators]

    def judge_techniques(self, techniques: Sequence[Technique]) -> list[float]:
        return [self._sureness(technique.id) for technique in techniques]

    def judge_attachments(self, questions: Sequence[AttachmentQuestion]) -> list[float]:
        return list(map(self.parties.judge, questions))

    def features(self, technique: str) -> Features | None:
        sightings = self.techniques[technique]
        return technique_features(technique, sightings, self.discourse, self.lexicon)

    @cached_property
    def parties(self) -> Parties:
        return Parties(self.discourse, self.techniques)

    def _sureness(self, technique: str) -> float:
        best = max(self.techniques[technique].values()).score
        if technique in self.newer:
            return sigmoid(best)
        if features := self.features(technique):
            return probability(self.discourse.calibration.technique, features)
        return sigmoid(best - UNSECONDED)
