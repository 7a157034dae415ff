"""Laying analysts' decisions over a report's graph, however often it has been extracted again."""

from collections.abc import Iterable

from threatloom.model.decision import Decision, FactAction, Snapshot
from threatloom.model.facts import KINDS, AnyFact, ends, every_fact, fact_id, kind_of, with_facts
from threatloom.model.graph import (
    Attachment,
    Entity,
    Indicator,
    Node,
    Record,
    Relation,
    ReportGraph,
    Technique,
)
from threatloom.model.report import Span

ANALYST = "analyst"
"""The rule of the record that a rejection leaves."""


def snapshot(graph: ReportGraph, fact: AnyFact) -> Snapshot:
    nodes = tuple(snapshot(graph, graph.nodes()[end]) for end in ends(fact))
    return Snapshot(fact=fact, quotes=tuple(map(graph.report.quote, fact.evidence)), ends=nodes)


def revise(
    graph: ReportGraph, decisions: Iterable[Decision]
) -> tuple[ReportGraph, dict[str, FactAction]]:
    """The graph as analysts left it, and their last action on each of its facts."""
    revision = _Revision(graph)
    for decision in decisions:
        revision.apply(decision)
    revised = with_facts(graph, revision.facts)
    return revised.model_copy(update={"rejected": tuple(revision.records)}), revision.decided


class _Revision:
    def __init__(self, graph: ReportGraph) -> None:
        self._report = graph.report
        self._used = set(graph.nodes())
        self.facts = every_fact(graph)
        self.records = list(graph.rejected)
        self.decided: dict[str, FactAction] = {}

    def apply(self, decision: Decision) -> None:
        action = decision.action
        if action == "merge" or action == "split":
            return
        old = self._find(decision.before) if decision.before and action != "restore" else None
        if action == "reject" and old:
            self._reject(old, decision)
        new = self._put(decision.after, old) if decision.after else None
        # A correction or an acceptance does not bring a detached node back into its cluster.
        if new and self.decided.get(new) != "detach":
            self.decided[new] = action
        if action == "restore" and decision.before:
            restored = decision.before.fact
            self.records = [record for record in self.records if recorded_fact(record) != restored]

    def _find(self, wanted: Snapshot) -> str | None:
        """By type and name, as spans and ids shift; or by its span, if the name has changed."""
        fact = wanted.fact
        if isinstance(fact, Relation | Attachment):
            a, b = map(self._find, wanted.ends)
            found = a and b and fact_id(_with_ends(fact, a, b))
            return found if any(fact_id(other) == found for other in self.facts) else None
        if isinstance(fact, Technique):
            return fact.id if any(fact_id(other) == fact.id for other in self.facts) else None
        nodes = [n for n in self.facts if isinstance(n, Entity | Indicator) and n.type == fact.type]
        spelt = {
            span
            for span, quote in zip(fact.evidence, wanted.quotes, strict=True)
            if quote.casefold() == fact.name.casefold() and self._report.quote(span) == quote
        }
        matches = (
            [node for node in nodes if node.name == fact.name]
            or [node for node in nodes if node.name.casefold() == fact.name.casefold()]
            or [node for node in nodes if spelt.intersection(node.evidence)]
        )
        return matches[0].id if matches else None

    def _reject(self, target: str, decision: Decision) -> None:
        kept = []
        for fact in self.facts:
            if target not in (fact_id(fact), *ends(fact)):
                kept.append(fact)
                continue
            reason = f"rejected in decision {decision.id}" + (
                f": {decision.note}" if decision.note else ""
            )
            before = fact.model_dump(mode="json")
            self.records.append(
                Record(
                    rule=ANALYST,
                    kind=kind_of(fact),
                    reason=reason,
                    before=before,
                    after={"decision": decision.id},
                )
            )
        self.facts = kept

    def _put(self, wanted: Snapshot, replaced: str | None = None) -> str | None:
        """Make sure that the graph has this fact, in place of `replaced`, and return its id."""
        present, fact = self._find(wanted), wanted.fact
        if present and not replaced:
            return present
        evidence = tuple(filter(None, map(self._locate, fact.evidence, wanted.quotes)))
        if not evidence:
            return None
        if isinstance(fact, Relation | Attachment):
            a, b = map(self._put, wanted.ends)
            if not a or not b:
                return None
            fact = _with_ends(fact, a, b)
        elif not isinstance(fact, Technique):
            fact = fact.model_copy(update={"id": present or self._node_id(fact, replaced)})
        new = fact_id(fact)
        twins = [other for other in self.facts if fact_id(other) == new != replaced]
        evidence = tuple(dict.fromkeys((*(s for twin in twins for s in twin.evidence), *evidence)))
        self.facts = [
            _with_ends(other, *(new if end == replaced else end for end in ends(other)))
            if isinstance(other, Relation | Attachment)
            else other
            for other in self.facts
            if fact_id(other) not in (new, replaced)
        ]
        self.facts.append(fact.model_copy(update={"evidence": evidence}))
        return new

    def _node_id(self, node: Entity | Indicator, replaced: str | None) -> str:
        if replaced:
            return replaced
        ids = (node.id, *(f"a{number}" for number in range(1, len(self._used) + 2)))
        free = next(node_id for node_id in ids if node_id and node_id not in self._used)
        self._used.add(free)
        return free

    def _locate(self, span: Span, quote: str) -> Span | None:
        """In a revised report the words may have moved."""
        if self._report.quote(span) == quote:
            return span
        start = self._report.text.find(quote)
        return Span(start=start, end=start + len(quote)) if start >= 0 else None


def _with_ends(edge: Relation | Attachment, a: str, b: str) -> Relation | Attachment:
    fields = ("subject", "object") if isinstance(edge, Relation) else ("node", "technique")
    return edge.model_copy(update=dict(zip(fields, (a, b), strict=True)))


def recorded_fact(record: Record) -> AnyFact | None:
    """The fact that a rule rejected, if the record holds a whole one."""
    if record.action != "reject" or not record.kind or not record.before:
        return None
    model = KINDS[record.kind][0]
    fields = {"id": ""} | record.before
    try:
        return model.model_validate(
            {key: fields[key] for key in fields.keys() & model.model_fields}
        )
    except ValueError:
        return None


def nodes_ever(graph: ReportGraph) -> dict[str, Node]:
    """With those that were rejected, which a rejected edge may need."""
    lost = map(recorded_fact, graph.rejected)
    return {node.id: node for node in lost if isinstance(node, Node)} | graph.nodes()
