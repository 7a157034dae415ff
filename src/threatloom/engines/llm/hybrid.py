"""The embedded engine proposes and decides; the model is asked only about the close calls."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from threatloom.engines.llm.judging import Judge
from threatloom.engines.llm.replies import ACCEPTED
from threatloom.extract.engine import AttachmentQuestion, Proposals, Reading, Thresholds
from threatloom.model.graph import Entity, Indicator, Technique

T = TypeVar("T")

BELOW, ABOVE = 0.1, 0.15
"""How far from its threshold a score is still in doubt."""
SURE_RELATION, SURE_INDICATOR = 0.5, 0.8
_CLEAR_NO = 0.3


class HybridReading:
    def __init__(self, embedded: Reading, judge: Judge) -> None:
        self._embedded, self._judge = embedded, judge

    @property
    def thresholds(self) -> Thresholds:
        own = self._embedded.thresholds
        return replace(own, indicator=max(own.indicator, _CLEAR_NO))

    def propose(self) -> Proposals:
        proposals = self._embedded.propose()
        doubted = [r for r in proposals.relations if r.confidence < SURE_RELATION]
        judged = dict(zip(doubted, self._judge.relations(doubted), strict=True))
        relations = [
            # Without its evidence, a relation is rejected with a record.
            replace(r, confidence=score, evidence=r.evidence if score >= ACCEPTED else "")
            if (score := judged.get(r)) is not None
            else r
            for r in proposals.relations
        ]
        return replace(proposals, relations=relations)

    def judge_entities(self, entities: Sequence[Entity]) -> list[float]:
        scores = self._embedded.judge_entities(entities)
        return _settled(entities, scores, self.thresholds.entity, self._judge.entities)

    def judge_indicators(self, indicators: Sequence[Indicator]) -> list[float]:
        scores = self._embedded.judge_indicators(indicators)
        doubted = [i for i, score in zip(indicators, scores, strict=True) if score < SURE_INDICATOR]
        judged = dict(zip(doubted, self._judge.indicators(doubted), strict=True))
        return [judged.get(i, score) for i, score in zip(indicators, scores, strict=True)]

    def judge_techniques(self, techniques: Sequence[Technique]) -> list[float]:
        scores = self._embedded.judge_techniques(techniques)
        sightings = [(technique.id, technique.evidence) for technique in techniques]
        return _settled(sightings, scores, self.thresholds.technique, self._judge.techniques)

    def judge_attachments(self, questions: Sequence[AttachmentQuestion]) -> list[float]:
        scores = self._embedded.judge_attachments(questions)
        return _settled(questions, scores, self.thresholds.attachment, self._judge.attachments)


def _settled(
    items: Sequence[T],
    scores: Sequence[float],
    least: float,
    judge: Callable[[Sequence[T]], Sequence[float]],
) -> list[float]:
    """The model's scale has its own threshold, so its refusals are scaled to fall under ours."""
    doubted = [n for n, score in enumerate(scores) if least - BELOW <= score < least + ABOVE]
    settled = list(scores)
    for number, score in zip(doubted, judge([items[n] for n in doubted]), strict=True):
        settled[number] = max(score, least) if score >= ACCEPTED else score * least
    return settled
