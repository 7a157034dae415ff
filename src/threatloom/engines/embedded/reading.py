"""The embedded engine at work on one report: one pass of the network answers every question."""

from collections.abc import Sequence
from dataclasses import dataclass

from threatloom.engines.embedded.calibration import Features, probability
from threatloom.engines.embedded.lexicon import Lexicon
from threatloom.engines.embedded.meanings import Discourse
from threatloom.engines.embedded.network import sigmoid
from threatloom.engines.embedded.parties import Parties
from threatloom.engines.embedded.statements import relation_candidates
from threatloom.engines.embedded.techniques import technique_features, telling
from threatloom.extract.engine import (
    AttachmentQuestion,
    Behaviour,
    EntityCandidate,
    Proposals,
    Reference,
    Thresholds,
)
from threatloom.model.graph import Entity, Indicator, Technique


@dataclass
class EmbeddedReading:
    discourse: Discourse
    techniques: dict[str, dict[int, float]]
    lexicon: Lexicon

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
                for technique, scores in self.techniques.items()
                for number, own in telling(scores).items()
            ],
            relations=relations,
        )

    def judge_entities(self, entities: Sequence[Entity]) -> list[float]:
        return [entity.confidence for entity in entities]

    def judge_indicators(self, indicators: Sequence[Indicator]) -> list[float]:
        return [indicator.confidence for indicator in indicators]

    def judge_techniques(self, techniques: Sequence[Technique]) -> list[float]:
        weights = self.discourse.calibration.technique
        return [probability(weights, self.features(t.id)) for t in techniques]

    def features(self, technique: str) -> Features:
        scores = self.techniques[technique]
        return technique_features(technique, scores, self.discourse, self.lexicon)

    def judge_attachments(self, questions: Sequence[AttachmentQuestion]) -> list[float]:
        return list(map(Parties(self.discourse).judge, questions))
