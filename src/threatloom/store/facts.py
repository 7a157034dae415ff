"""A report's nodes and edges as rows, each with its quotes, so that views need no report text."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from sqlalchemy import Connection

from threatloom.model.decision import FactAction
from threatloom.model.facts import AnyFact, edge_parts, fact_id
from threatloom.model.graph import Attachment, Entity, Node, Relation, ReportGraph, Technique
from threatloom.model.merged import Assertion, Member, Quote
from threatloom.model.report import Span
from threatloom.read.sentences import split_sentences
from threatloom.store.schema import edges, mentions
from threatloom.store.sql import digest, insert

QUOTES_PER_NAME = 3
_CASELESS = frozenset({"file_path", "file_name", "registry_key"})


def name_id(node_type: str, name: str) -> str:
    """Equal for nodes that are the same beyond question: one spelling, value or ATT&CK id."""
    if node_type == "technique":
        return name
    is_windows_name = node_type in _CASELESS and not name.startswith(("/", "~"))
    return digest(node_type, name.casefold() if is_windows_name else name)


class Quoter:
    """Widens spans to the sentences that hold them."""

    def __init__(self, text: str) -> None:
        self.text = text
        sentences = split_sentences(text)
        self._starts = [start for start, _ in sentences]
        self._ends = [end for _, end in sentences]

    def __call__(self, spans: Iterable[Span], limit: int | None = None) -> tuple[Quote, ...]:
        widened = sorted({self._widen(span) for span in spans})[:limit]
        return tuple(
            Quote(start=start, end=end, text=self.text[start:end]) for start, end in widened
        )

    def _widen(self, span: Span) -> tuple[int, int]:
        first, last = bisect_right(self._ends, span.start), bisect_left(self._starts, span.end) - 1
        return (self._starts[first], self._ends[last]) if first <= last else (span.start, span.end)


def write(
    db: Connection, graph: ReportGraph, decided: Mapping[str, FactAction], private: Collection[str]
) -> None:
    """Replace the report's rows.

    `decided` holds the last action on each `fact_id`; `private` nodes stay within the report.
    """
    report, nodes, quote = graph.report, graph.nodes(), Quoter(graph.report.text)

    def identify(node: Node) -> str:
        if node.id in private:
            return digest(node.type, node.name, report.id)
        return name_id(node.type, node.id if isinstance(node, Technique) else node.name)

    def support(fact: AnyFact, model: type[Member | Assertion], limit: int | None = None) -> str:
        fields: dict[str, Any] = {k: v for k, v in fact if k in model.model_fields} | {
            "id": fact_id(fact),
            "report": report.id,
            "source": report.source,
            "evidence": quote(fact.evidence, limit),
            "decision": decided.get(fact_id(fact)),
        }
        if not isinstance(fact, Relation | Attachment):
            fields["name"] = fact.name or fact.id
        return model(**fields).model_dump_json(exclude_defaults=True)

    ids = {node.id: identify(node) for node in nodes.values()}
    node_rows = [
        {
            "node_id": node.id,
            "name_id": ids[node.id],
            "type": node.type,
            "name": node.name or node.id,
            "mergeable": isinstance(node, Entity) and node.id not in private,
            "member": support(node, Member, None if node.type == "technique" else QUOTES_PER_NAME),
        }
        for node in nodes.values()
    ]
    every_edge: tuple[Relation | Attachment, ...] = (*graph.relations, *graph.attachments)
    edge_rows = [
        {
            "position": position,
            "subject": ids[subject],
            "subject_node": subject,
            "relation": relation,
            "object": ids[target],
            "object_node": target,
            "assertion": support(edge, Assertion),
        }
        for position, edge in enumerate(every_edge)
        for subject, relation, target in [edge_parts(edge)]
    ]
    for table, rows in ((mentions, node_rows), (edges, edge_rows)):
        db.execute(table.delete().where(table.c.report_id == report.id))
        insert(db, table, ({"report_id": report.id, **row} for row in rows))
