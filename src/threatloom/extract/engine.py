"""What extraction asks of an engine. Every judgement is a batch, answered from 0 to 1."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from threatloom.model.graph import Entity, Indicator, Technique
from threatloom.model.ontology import EntityType, RelationType, Role
from threatloom.model.report import Report, Span


@dataclass(frozen=True)
class EntityCandidate:
    """Without `mentions`, the name is looked for in the text."""

    name: str
    type: EntityType
    role: Role | None = None
    mentions: tuple[Span, ...] = ()
    confidence: float = 1.0


@dataclass(frozen=True)
class Reference:
    """Words such as "the group", and the name or indicator value that they stand for."""

    span: Span
    name: str


@dataclass(frozen=True)
class Behaviour:
    """One adversary action, as a span or as words for the locator, and what it might be."""

    evidence: Span | str
    techniques: Mapping[str, float]


@dataclass(frozen=True)
class RelationCandidate:
    """An end that names no node becomes one of the given type, if the evidence spells it."""

    subject: str
    relation: RelationType
    object: str
    evidence: Span | str
    subject_type: EntityType = "other"
    object_type: EntityType = "other"
    phrase: str | None = None
    confidence: float = 1.0


@dataclass(frozen=True)
class Proposals:
    entities: Sequence[EntityCandidate] = ()
    references: Sequence[Reference] = ()
    behaviours: Sequence[Behaviour] = ()
    relations: Sequence[RelationCandidate] = ()
    indicators: Sequence[str] = ()
    """Values that the engine takes for indicators; the patterns may have missed them."""


@dataclass(frozen=True)
class AttachmentQuestion:
    """`central` pairs a report's subject with sentences that do not mention it."""

    node: Entity | Indicator
    technique: Technique
    evidence: tuple[Span, ...]
    central: bool


@dataclass(frozen=True)
class Thresholds:
    entity: float
    indicator: float
    technique: float
    attachment: float


class Reading(Protocol):
    """An engine at work on one report."""

    @property
    def thresholds(self) -> Thresholds: ...

    def propose(self) -> Proposals: ...

    def judge_entities(self, entities: Sequence[Entity]) -> Sequence[float]: ...

    def judge_indicators(self, indicators: Sequence[Indicator]) -> Sequence[float]: ...

    def judge_techniques(self, techniques: Sequence[Technique]) -> Sequence[float]: ...

    def judge_attachments(self, questions: Sequence[AttachmentQuestion]) -> Sequence[float]: ...


class Extractor(Protocol):
    def read(
        self, report: Report, sentences: Sequence[Span], indicators: Sequence[Indicator]
    ) -> Reading: ...
