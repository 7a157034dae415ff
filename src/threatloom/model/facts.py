"""Any fact of a report's graph: its kind, its id and its ends."""

from collections.abc import Sequence
from typing import Literal

from threatloom.model.graph import (
    Attachment,
    Entity,
    Fact,
    Indicator,
    Kind,
    Node,
    Relation,
    ReportGraph,
    Technique,
)

AnyFact = Node | Relation | Attachment
KINDS: dict[Kind, tuple[type[AnyFact], str]] = {
    "entity": (Entity, "entities"),
    "ioc": (Indicator, "iocs"),
    "technique": (Technique, "techniques"),
    "attachment": (Attachment, "attachments"),
    "relation": (Relation, "relations"),
}
ATTACHED: Literal["takes_part_in"] = "takes_part_in"


def edge_parts(edge: Relation | Attachment) -> tuple[str, str, str]:
    if isinstance(edge, Relation):
        return edge.subject, edge.relation, edge.object
    return edge.node, ATTACHED, edge.technique


def fact_id(fact: AnyFact) -> str:
    """How a fact is named within its report: `e1`, `e1:uses:e2`, `e1:takes_part_in:T1190`."""
    return ":".join(edge_parts(fact)) if isinstance(fact, Relation | Attachment) else fact.id


def ends(fact: AnyFact) -> tuple[str, ...]:
    """An edge's two nodes. A node has none."""
    return edge_parts(fact)[::2] if isinstance(fact, Relation | Attachment) else ()


def kind_of(fact: Fact) -> Kind:
    return next(kind for kind, (model, _) in KINDS.items() if isinstance(fact, model))


def every_fact(graph: ReportGraph) -> list[AnyFact]:
    return [fact for _, field in KINDS.values() for fact in getattr(graph, field)]


def with_facts(graph: ReportGraph, facts: Sequence[AnyFact]) -> ReportGraph:
    fields = {
        field: tuple(fact for fact in facts if isinstance(fact, model))
        for model, field in KINDS.values()
    }
    return graph.model_copy(update=fields)
