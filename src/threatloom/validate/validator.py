"""Runs the checks in order over a draft, merges what is left, and records every action."""

import re
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, TypeVar

from threatloom.catalog import Catalog, name_key
from threatloom.model.errors import ThreatloomError
from threatloom.model.facts import ends, kind_of, with_facts
from threatloom.model.graph import (
    Attachment,
    Entity,
    Fact,
    Indicator,
    Node,
    Record,
    Relation,
    ReportGraph,
    Technique,
)
from threatloom.model.ontology import GENERIC_RELATIONS
from threatloom.model.report import in_order
from threatloom.validate import evidence, identifiers, names, relations
from threatloom.validate.context import Context
from threatloom.validate.findings import RULES, Check, Finding, reject

Edge = Relation | Attachment
F = TypeVar("F", bound=Fact)

_NODES = (Entity, Indicator, Technique)
_NODE_CHECKS = (
    Check("empty_field", _NODES, names.empty_node),
    Check("repaired_alias", (Entity,), names.untidy_name, judges=True),
    Check("missing_evidence", _NODES, evidence.stray_spans),
    Check("missing_evidence", _NODES, evidence.unevidenced_node),
    Check("type_misassignment", (Entity,), names.cve_as_entity, judges=True),
    Check("repaired_identifier", (Technique,), identifiers.loose_technique_id),
    Check("repaired_identifier", (Technique,), identifiers.revoked_technique),
    Check("repaired_identifier", (Indicator,), identifiers.loose_indicator),
    Check("type_misassignment", (Indicator,), identifiers.mislabelled_indicator),
    Check("malformed_identifier", (Technique,), identifiers.unknown_technique),
    Check("malformed_identifier", (Indicator,), identifiers.malformed_indicator),
    Check("malformed_identifier", (Entity,), identifiers.malformed_weakness),
    Check("over_extraction", (Entity,), names.overlong_name, judges=True),
    Check("generic_placeholder", (Entity,), names.placeholder, judges=True),
    Check("hallucinated_entity", (Entity,), evidence.unspelt_entity, judges=True),
    Check("hallucinated_entity", (Indicator,), evidence.unspelt_indicator, judges=True),
    Check("confidence_lowered", (Entity,), evidence.paraphrased_entity, judges=True),
    Check("type_misassignment", (Entity,), names.mistyped_entity, judges=True),
)
_GROUNDING = (Check("grounded", _NODES, names.ground),)
_EDGE_CHECKS = (
    Check("self_loop", (Relation,), relations.self_loop),
    Check("missing_evidence", (Relation, Attachment), evidence.stray_spans),
    Check("missing_evidence", (Relation, Attachment), evidence.unevidenced_edge),
    Check("hallucinated_relation", (Relation,), evidence.unsupported_relation, judges=True),
    Check("repaired_identifier", (Relation,), relations.reversed_relation),
    Check("repaired_identifier", (Relation,), relations.overlap_as_alias, judges=True),
    Check("impossible_type_pair", (Relation,), relations.impossible_pair),
    Check("malformed_identifier", (Relation,), relations.malformed_time),
    Check("confidence_lowered", (Relation,), evidence.half_supported_relation, judges=True),
)


def validate(
    graph: ReportGraph,
    catalog: Catalog,
    *,
    imported: bool = False,
    disabled: frozenset[str] = frozenset(),
) -> ReportGraph:
    """The graph without what the rules reject, and with a record of each action in `rejected`.

    An `imported` graph keeps its nodes, names and ids wherever they are well formed and lie in
    the text. `disabled` names rules to skip; ids stay unique and edges never dangle regardless.
    """
    if unknown := disabled - RULES.keys():
        raise ThreatloomError(
            f"There is no rule named {', '.join(sorted(unknown))}. The rules: {', '.join(RULES)}."
        )
    return _Validation(graph, Context(graph.report, catalog, imported), disabled).result()


class _Validation:
    def __init__(self, draft: ReportGraph, context: Context, disabled: frozenset[str]) -> None:
        self._draft = draft
        self._context = context
        self._disabled = disabled
        self._records = list(draft.rejected)
        self._flagged = {(r.rule, r.reason) for r in draft.rejected if r.action == "flag"}
        self._new_ids: dict[str, str] = {}

    def result(self) -> ReportGraph:
        self._admit_nodes()
        edges = self._admit_edges()
        nodes = list(self._context.nodes.values())
        if not self._context.imported and "over_extraction" not in self._disabled:
            edges = self._without_vaguer_repeats(edges)
            nodes = self._without_idle_phrases(nodes, edges)
        facts = [*(self._check(node, _GROUNDING) or node for node in nodes), *edges]
        return with_facts(self._draft, facts).model_copy(update={"rejected": tuple(self._records)})

    def _admit_nodes(self) -> None:
        twins: dict[Hashable, list[Node]] = {}
        taken: set[str] = set()
        drafts: tuple[Node, ...] = (
            *self._draft.techniques,
            *self._draft.iocs,
            *self._draft.entities,
        )
        for draft in drafts:
            if (node := self._check(draft, _NODE_CHECKS)) is None:
                continue
            identity = self._identity(node)
            if identity not in twins and taken & {node.id, draft.id}:
                self._record("duplicate_entity", node, reject(f"another node has the id {node.id}"))
                continue
            twins.setdefault(identity, []).append(node)
            taken |= {node.id, draft.id}
            self._new_ids.setdefault(draft.id, twins[identity][0].id)
        for same in twins.values():
            self._context.nodes[same[0].id] = self._merge("duplicate_entity", same)

    def _identity(self, node: Node) -> Hashable:
        if isinstance(node, Technique):
            return node.id
        if self._context.imported or "duplicate_entity" in self._disabled:
            return node.id, node.type, node.name
        if isinstance(node, Indicator):
            return node.type, node.value
        return node.type, name_key(node.name), tuple(re.findall(r"\d+", node.name))

    def _admit_edges(self) -> list[Edge]:
        twins: dict[Hashable, list[Edge]] = {}
        drafts: tuple[Edge, ...] = (*self._draft.attachments, *self._draft.relations)
        for number, draft in enumerate(drafts):
            connected = self._reconnect(draft)
            if connected is None or (edge := self._check(connected, _EDGE_CHECKS)) is None:
                continue
            key = number if "over_extraction" in self._disabled else _statement(edge)
            twins.setdefault(key, []).append(edge)
        return [self._merge("over_extraction", same) for same in twins.values()]

    def _reconnect(self, edge: Edge) -> Edge | None:
        """Follows the edge's ends to the nodes that they were merged into or renumbered as."""
        nodes = self._context.nodes
        first, second = (self._new_ids.get(end, end) for end in ends(edge))
        if not (first.strip() and second.strip()):
            self._record("empty_field", edge, reject("one of its ends is blank"))
        elif missing := [end for end in (first, second) if end not in nodes]:
            self._record("dangling_edge", edge, reject(f"the graph has no node {missing[0]}"))
        elif isinstance(edge, Relation):
            return edge.model_copy(update={"subject": first, "object": second})
        elif isinstance(nodes[first], Technique) or not isinstance(nodes[second], Technique):
            reason = "an attachment joins an entity or an indicator to a technique"
            self._record("impossible_type_pair", edge, reject(reason))
        else:
            return edge.model_copy(update={"node": first, "technique": second})
        return None

    def _without_vaguer_repeats(self, edges: list[Edge]) -> list[Edge]:
        stated = {
            (frozenset(ends(edge)), span)
            for edge in edges
            if isinstance(edge, Relation) and edge.relation not in GENERIC_RELATIONS
            for span in edge.evidence
        }
        repeats = [
            edge
            for edge in edges
            if isinstance(edge, Relation)
            and edge.relation in GENERIC_RELATIONS
            and edge.evidence
            and all((frozenset(ends(edge)), span) in stated for span in edge.evidence)
        ]
        return self._drop(edges, repeats, "a specific relation says the same")

    def _without_idle_phrases(self, nodes: list[Node], edges: list[Edge]) -> list[Node]:
        needed = {end for edge in edges for end in ends(edge)}
        idle = [
            node
            for node in nodes
            if node.type == "other"
            and node.id not in needed
            and not identifiers.weakness_id(node.name)
        ]
        return self._drop(nodes, idle, "no relation needs this phrase")

    def _drop(self, facts: list[F], surplus: Iterable[F], reason: str) -> list[F]:
        dropped = set()
        for fact in surplus:
            self._record("over_extraction", fact, reject(reason))
            dropped.add(id(fact))
        return [fact for fact in facts if id(fact) not in dropped]

    def _merge(self, rule: str, twins: list[F]) -> F:
        """The first, with everyone's evidence, the highest confidence and its blanks filled."""
        merged, *repeats = twins
        for repeat in repeats:
            blanks = {field: value for field, value in repeat if not getattr(merged, field)}
            confidence = max(merged.confidence, repeat.confidence)
            changes = blanks | {"confidence": confidence, "evidence": repeat.evidence}
            merged = merged.model_copy(update=changes)
            self._record(rule, repeat, Finding("repair", "it was merged with its twin", merged))
        if not repeats:
            return merged
        spans = in_order(span for twin in twins for span in twin.evidence)
        return merged.model_copy(update={"evidence": spans})

    def _check(self, draft: F, checks: Sequence[Check]) -> F | None:
        fact: Any = draft
        for check in checks:
            if not isinstance(fact, check.kinds) or check.rule in self._disabled:
                continue
            if (finding := check.run(fact, self._context)) is None:
                continue
            if check.judges and self._context.imported:
                finding = Finding("flag", finding.reason)
            self._record(check.rule, fact, finding)
            if finding.action == "reject":
                return None
            fact = finding.after or fact
        checked: F = fact
        return checked

    def _record(self, rule: str, fact: Fact, finding: Finding) -> None:
        """A rejected fact is recorded whole; a kept one without evidence that has not changed."""
        action, reason, after = finding
        if action == "flag" and (rule, reason) in self._flagged:
            return
        is_kept_with_evidence = action != "reject" and (after or fact).evidence == fact.evidence
        omitted = {"evidence"} if is_kept_with_evidence else set()
        before, changed = (
            state.model_dump(mode="json", exclude=omitted, exclude_none=True) if state else None
            for state in (fact, after)
        )
        self._records.append(
            Record(
                rule=rule,
                action=action,
                severity=RULES[rule],
                kind=kind_of(fact),
                reason=reason,
                before=before,
                after=changed,
            )
        )


def _statement(edge: Edge) -> Hashable:
    """A hedged statement and a firm one, or two of different dates, are different statements."""
    if isinstance(edge, Attachment):
        return ends(edge), bool(edge.hedge)
    return ends(edge), bool(edge.hedge), edge.relation, edge.time
