"""What a report's own words say about names: that two are one, or only that they overlap."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from threatloom.model.graph import Entity, ReportGraph
from threatloom.model.merged import Signal
from threatloom.model.ontology import EntityType
from threatloom.model.report import Span

REASONS: dict[Signal, tuple[float, str]] = {
    "stated": (0.95, "a report says that they are the same"),
    "implied": (0.8, "a report gives one as another name for the other"),
    "overlap": (0.5, "a report says that they overlap, or may be the same"),
}


class Statement(NamedTuple):
    type: EntityType
    names: tuple[str, str]
    signal: Signal
    evidence: tuple[Span, ...]


def find_statements(graph: ReportGraph, entities: Sequence[Entity]) -> Iterator[Statement]:
    by_id = {entity.id: entity for entity in entities}
    for relation in graph.relations:
        a, b = by_id.get(relation.subject), by_id.get(relation.object)
        if relation.relation == "alias_of" and a and b and a.type == b.type:
            signal: Signal = "overlap" if relation.hedge else "implied"
            yield Statement(a.type, (a.name, b.name), signal, relation.evidence)
