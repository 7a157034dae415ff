"""One report's graph: the document that `extract --json` writes."""

from typing import Annotated, Literal

from pydantic import Field, JsonValue

from threatloom.model.ontology import EntityType, IndicatorType, RelationType, Role
from threatloom.model.report import Frozen, Report, Span

Confidence = Annotated[float, Field(ge=0, le=1)]
Kind = Literal["entity", "ioc", "technique", "attachment", "relation"]
Severity = Literal["low", "medium", "high", "critical"]


class Fact(Frozen):
    evidence: tuple[Span, ...] = ()
    confidence: Confidence = 1.0


class Entity(Fact):
    """Its evidence is each mention of the name."""

    id: str
    type: EntityType
    name: str
    role: Role | None = None
    catalog_id: str | None = None
    title: str | None = None


class Indicator(Fact):
    """Its evidence is each mention, as written; `value` is refanged and canonical."""

    id: str
    type: IndicatorType
    value: str
    title: str | None = None

    @property
    def name(self) -> str:
        return self.value


class Technique(Fact):
    """Its evidence is the sentences that describe or cite it."""

    id: str
    name: str = ""
    cited: bool = False

    @property
    def type(self) -> Literal["technique"]:
        return "technique"


class Attachment(Fact):
    node: str
    technique: str
    hedge: str | None = None


class Relation(Fact):
    """`hedge` is the author's own word of doubt; `time` is an ISO year, month or day."""

    subject: str
    relation: RelationType
    object: str
    phrase: str | None = None
    hedge: str | None = None
    time: str | None = None


class Record(Frozen):
    """What a rule did to a candidate. `before` and `after` are the fact's own JSON fields."""

    rule: str
    action: Literal["reject", "repair", "flag"] = "reject"
    severity: Severity = "low"
    kind: Kind | None = None
    reason: str = ""
    before: dict[str, JsonValue] | None = None
    after: dict[str, JsonValue] | None = None


Node = Entity | Indicator | Technique


class ReportGraph(Frozen):
    report: Report
    entities: tuple[Entity, ...] = ()
    iocs: tuple[Indicator, ...] = ()
    techniques: tuple[Technique, ...] = ()
    attachments: tuple[Attachment, ...] = ()
    relations: tuple[Relation, ...] = ()
    rejected: tuple[Record, ...] = ()
    warnings: tuple[str, ...] = ()

    def nodes(self) -> dict[str, Node]:
        every: tuple[Node, ...] = (*self.entities, *self.iocs, *self.techniques)
        return {node.id: node for node in every}
