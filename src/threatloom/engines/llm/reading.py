"""The model at work on one report, proposing and then judging."""

from collections import defaultdict
from collections.abc import Sequence

from threatloom.catalog import Catalog
from threatloom.engines.llm.judging import Judge
from threatloom.engines.llm.proposing import Proposer
from threatloom.engines.llm.replies import ACCEPTED
from threatloom.engines.llm.word_judge import WordJudge
from threatloom.extract.engine import AttachmentQuestion, Behaviour, Proposals, Thresholds
from threatloom.model.graph import Entity, Indicator, Technique
from threatloom.model.report import Span, in_order


class LlmReading:
    thresholds = Thresholds(entity=ACCEPTED, indicator=0.3, technique=ACCEPTED, attachment=ACCEPTED)

    def __init__(
        self,
        proposer: Proposer,
        judge: Judge | WordJudge,
        catalog: Catalog,
        indicators: Sequence[Indicator],
    ) -> None:
        self._proposer, self._judge, self._catalog = proposer, judge, catalog
        self._in_indicator = {
            n for i in indicators for s in i.evidence for n in range(s.start, s.end)
        }

    def propose(self) -> Proposals:
        entities, indicators = self._proposer.nodes()
        return Proposals(
            entities=entities,
            indicators=indicators,
            behaviours=self._behaviours(),
            relations=self._proposer.relations(entities),
        )

    def judge_entities(self, entities: Sequence[Entity]) -> list[float]:
        """A piece of an address is no name, whatever a small model says."""
        free = [e for e in entities if any(s.start not in self._in_indicator for s in e.evidence)]
        judged = dict(zip(free, self._judge.entities(free), strict=True))
        return [judged.get(entity, 0) for entity in entities]

    def judge_indicators(self, indicators: Sequence[Indicator]) -> list[float]:
        return self._judge.indicators(indicators)

    def judge_techniques(self, techniques: Sequence[Technique]) -> list[float]:
        return [technique.confidence for technique in techniques]

    def judge_attachments(self, questions: Sequence[AttachmentQuestion]) -> list[float]:
        return self._judge.attachments(questions)

    def _behaviours(self) -> list[Behaviour]:
        """Each passage is judged here, or one true sighting would carry a wrong one's quote in."""
        sightings: dict[str, list[Span]] = defaultdict(list)
        ungrounded = []
        for action, candidates in self._proposer.behaviours():
            span = self._judge.locator.locate(action)
            for candidate in candidates:
                if span and (known := self._catalog.technique(candidate)):
                    sightings[known.id].append(span)
                else:
                    ungrounded.append(Behaviour(action, {candidate: 0}))
        pairs = [(t, [span]) for t in sorted(sightings) for span in in_order(sightings[t])]
        judged = list(zip(pairs, self._judge.techniques(pairs), strict=True))
        shown = {technique for (technique, _), score in judged if score >= ACCEPTED}
        return ungrounded + [
            Behaviour(span, {technique: score})
            for (technique, (span,)), score in judged
            if score >= ACCEPTED or technique not in shown
        ]
