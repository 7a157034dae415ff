"""Analysts' decisions on one report's facts. A fact is named by its `fact_id` in that report."""

import re
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from pydantic import ValidationError
from sqlalchemy import Connection

from threatloom.consolidate import revision
from threatloom.extract.indicators import locate_indicators, parse_indicator
from threatloom.loom.lookup import Lookup
from threatloom.loom.naming import named_fact, worded_fact
from threatloom.model.decision import Decision, FactAction, Snapshot
from threatloom.model.defang import defang
from threatloom.model.errors import NotFoundError, ThreatloomError, first_fault
from threatloom.model.facts import AnyFact, edge_parts, ends, every_fact, fact_id, with_facts
from threatloom.model.graph import (
    Attachment,
    Entity,
    Indicator,
    Node,
    Relation,
    ReportGraph,
    Technique,
)
from threatloom.model.report import Span
from threatloom.store import decisions, reports
from threatloom.validate import validate

Change = tuple[Snapshot | None, Snapshot | None]


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


class Corrections(Lookup):
    def decided(self, report: str) -> dict[str, FactAction]:
        """The last action on each fact of `report_graph(report)` that an analyst has seen to."""
        with self.store.read() as db:
            return self._revised(db, reports.find(db, report))[1]

    def accept(self, report: str, fact: str, note: str | None = None) -> Decision:
        """Vouch for a fact. It stays even if a later extraction misses it."""
        return self._change("accept", report, note, lambda graph: (None, _take(graph, fact)))

    def reject(self, report: str, fact: str, note: str | None = None) -> Decision:
        """Remove a fact, and a node's edges, from every view and export."""
        return self._change("reject", report, note, lambda graph: (_take(graph, fact), None))

    def detach(self, report: str, fact: str, note: str | None = None) -> Decision:
        """Say that this report means something else by a name than other reports do."""

        def change(graph: ReportGraph) -> Change:
            if not isinstance((taken := _take(graph, fact)).fact, Entity):
                raise ThreatloomError("only an entity can be detached")
            return None, taken

        return self._change("detach", report, note, change)

    def correct(
        self, report: str, fact: str, fields: Mapping[str, Any], note: str | None = None
    ) -> Decision:
        """Change a fact's fields, such as `{"type": "tool"}`. A node keeps its edges."""

        def change(graph: ReportGraph) -> Change:
            before = _take(graph, fact)
            derived = {"catalog_id", "title", "confidence"}
            derived |= {"name", "cited"} if isinstance(before.fact, Technique) else set()
            try:
                after = before.fact.model_validate(
                    before.fact.model_dump(exclude=derived) | dict(fields)
                )
            except ValidationError as error:
                raise ThreatloomError(first_fault(error)) from error
            return before, self._checked(graph, after)

        return self._change("correct", report, note, change)

    def add_fact(self, report: str, fact: AnyFact, note: str | None = None) -> Decision:
        """Add a missed fact. A node's id may be "", and its evidence left to be looked for."""
        return self._change("add", report, note, lambda graph: (None, self._checked(graph, fact)))

    def worded_fact(
        self, report: str, kind: str, names: Sequence[str], quote: str | None = None
    ) -> AnyFact:
        """For `add_fact`: a node by its type and name, or an edge by its relation and two ends."""
        return worded_fact(self.report_graph(report), kind, names, quote)

    def restore(self, report: str, record: int, note: str | None = None) -> Decision:
        """Bring back what `report_graph(report).rejected[record]` rejected.

        An analyst's own rejection is undone, and that decision is returned.
        """
        records = dict(enumerate(self.report_graph(report).rejected))
        fact = revision.recorded_fact(records[record]) if record in records else None
        if fact is None:
            raise NotFoundError(f"record {record} of {report} holds no fact that can be restored")
        if records[record].rule == revision.ANALYST and (after := records[record].after):
            return self.undo(int(str(after["decision"])))
        return self._change(
            "restore", report, note, lambda graph: (Snapshot(fact=fact), self._checked(graph, fact))
        )

    def undo(self, decision: int | None = None) -> Decision:
        """Withdraw any decision, by default the latest."""
        with self.store.write() as db:
            found = [made for made in decisions.in_force(db) if decision in (None, made.id)]
            if not found:
                raise NotFoundError(f"there is no decision {decision or 'to undo'}")
            decisions.delete(db, found[-1].id)
            return self._enact(db, found[-1])

    def _change(
        self,
        action: FactAction,
        report: str,
        note: str | None,
        change: Callable[[ReportGraph], Change],
    ) -> Decision:
        with self.store.write() as db:
            graph, _ = self._revised(db, reports.find(db, report))
            before, after = change(graph)
            shown = [_describe(s) for s in (action != "restore" and before, after) if s]
            decision = Decision(
                action=action,
                summary=f"{action.removesuffix('e')}ed {' to '.join(shown)}",
                made=now(),
                note=note,
                report=graph.report.id,
                before=before,
                after=after,
            )
            return self._enact(db, decisions.add(db, decision))

    def _enact(self, db: Connection, decision: Decision) -> Decision:
        if decision.report:
            self.consolidator.weave(db, decision.report)
        else:
            self.consolidator.resolve(db, (name for side in decision.sides or () for name in side))
        return decision

    def _is_technique(self, technique: str, graph: ReportGraph) -> bool:
        """An id newer than the catalogues is no slip of the finger if the report cites it."""
        is_known = technique in graph.report.text or self.catalog.technique(technique)
        return bool(is_known or self.embedded.catalog.technique(technique))

    def _checked(self, graph: ReportGraph, fact: AnyFact) -> Snapshot:
        """An analyst's fact must be well formed and have a span, like an imported one."""
        nodes: dict[str, AnyFact] = {}
        if isinstance(fact, Relation | Attachment):
            known = revision.nodes_ever(graph)
            nodes = {end: known[end] for end in ends(fact) if end in known}
        else:
            if isinstance(fact, Indicator) and (parsed := parse_indicator(fact.value)):
                fact = fact.model_copy(update={"value": parsed[1]})
            if isinstance(fact, Technique) and not self._is_technique(fact.id, graph):
                raise ThreatloomError(f"that fact cannot stand: ATT&CK has no technique {fact.id}")
            evidence = fact.evidence or _mentions(fact, graph.report.text)
            fact = fact.model_copy(update={"id": fact.id or "a1", "evidence": evidence})
        small = with_facts(ReportGraph(report=graph.report), [*nodes.values(), fact])
        valid = validate(small, self.catalog, imported=True)
        if refusals := [record.reason for record in valid.rejected if record.action == "reject"]:
            raise ThreatloomError(f"that fact cannot stand: {refusals[0]}")
        return revision.snapshot(valid, every_fact(valid)[-1])


def _mentions(node: Node, text: str) -> tuple[Span, ...]:
    """An indicator's may be defanged."""
    shaped = locate_indicators(text) if isinstance(node, Indicator) else []
    spelt = re.finditer(re.escape(node.name), text, re.IGNORECASE)
    return tuple(span for span, _, value in shaped if value == node.name) or tuple(
        Span(start=m.start(), end=m.end()) for m in spelt if m[0]
    )


def _take(graph: ReportGraph, wanted: str) -> Snapshot:
    return revision.snapshot(graph, named_fact(graph, wanted))


def _describe(snapshot: Snapshot) -> str:
    fact = snapshot.fact
    if isinstance(fact, Relation | Attachment):
        verb = edge_parts(fact)[1].replace("_", " ")
        return '"{}"'.format(f" {verb} ".join(_name(end.fact) for end in snapshot.ends))
    return f"{fact.type.replace('_', ' ')} {_name(fact)}"


def _name(fact: AnyFact) -> str:
    return defang(fact.type, fact.name) if isinstance(fact, Entity | Indicator) else fact_id(fact)
