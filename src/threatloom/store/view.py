"""The merged graph, assembled on demand from reports' rows and entities' clusters."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from typing import Any

from sqlalchemy import Connection, and_, select

from threatloom.model.facts import ATTACHED
from threatloom.model.merged import (
    Assertion,
    Member,
    MergedEdge,
    MergedGraph,
    MergedNode,
    Support,
    independent_sources,
)
from threatloom.model.ontology import ENTITY_TYPES, INDICATOR_TYPES
from threatloom.model.report import strictest
from threatloom.store import reports as shelf
from threatloom.store.clusters import Clusters
from threatloom.store.schema import edges, links, mentions
from threatloom.store.scope import EVERYTHING, Scope
from threatloom.store.sql import AnyRow, among, digest

Rows = Collection[AnyRow]


def whole(db: Connection, scope: Scope = EVERYTHING) -> MergedGraph:
    node_rows = db.execute(scope.restrict(select(mentions), mentions.c.report_id)).all()
    edge_rows = db.execute(scope.restrict(select(edges), edges.c.report_id)).all()
    name_ids = None if scope.reports is None else {row.name_id for row in node_rows}
    return Assembly(db, scope, node_rows, edge_rows, Clusters(db, name_ids, scope), None).graph


def around(
    db: Connection,
    ids: Iterable[str],
    scope: Scope = EVERYTHING,
    *,
    with_edges: bool = True,
    with_links: bool = True,
) -> MergedGraph:
    """These nodes in full, with the members at the other ends of their edges and links."""
    focus = set(ids)
    clusters = Clusters(db, focus, scope)
    focus |= {name for node in focus & clusters.of.keys() for name in clusters.of[node].name_ids}
    members = scope.restrict(select(mentions), mentions.c.report_id)
    node_rows = set(among(db, members, mentions.c.name_id, focus))
    edge_rows, linked = set(), set()
    for near, far, a, b in (("subject", "object", "a", "b"), ("object", "subject", "b", "a")):
        if with_edges:
            visible = scope.restrict(select(edges), edges.c.report_id)
            edge_rows |= set(among(db, visible, edges.c[near], focus))
            same_report = edges.c.report_id == mentions.c.report_id
            ends = members.join(
                edges, and_(same_report, edges.c[f"{far}_node"] == mentions.c.node_id)
            )
            node_rows |= set(among(db, ends, edges.c[near], focus))
        if with_links:
            others = select(links.c[b]).where(links.c.status.in_(("related", "doubtful")))
            linked |= {row[0] for row in among(db, others, links.c[a], focus)}
    if edge_rows or linked:
        clusters = Clusters(db, linked | {row.name_id for row in node_rows}, scope)
        # A linked node that no edge touches is represented by one member for each name.
        present = {clusters.of[row.name_id].id for row in node_rows if row.mergeable}
        for node in linked & clusters.of.keys():
            if clusters.of[node].id not in present:
                for name in clusters.of[node].name_ids:
                    first = members.where(mentions.c.name_id == name).order_by(mentions.c.report_id)
                    node_rows.update(db.execute(first.limit(1)))
    return Assembly(db, scope, node_rows, edge_rows, clusters, focus).graph


class Assembly:
    """Groups rows into merged facts. Without a `focus`, every report in scope is listed."""

    def __init__(
        self,
        db: Connection,
        scope: Scope,
        node_rows: Rows,
        edge_rows: Rows,
        clusters: Clusters,
        focus: set[str] | None,
    ) -> None:
        self._clusters, self._of = clusters, clusters.of
        members, assertions = defaultdict(list), defaultdict(list)
        types = {}
        for row in node_rows:
            node = self._id(row.name_id)
            members[node].append(Member.model_validate_json(row.member))
            types[node] = row.type
        for row in edge_rows:
            subject, target = self._id(row.subject), self._id(row.object)
            if subject != target:
                assertion = Assertion.model_validate_json(row.assertion)
                assertions[subject, row.relation, target].append(assertion)
        centre = members.keys() if focus is None else set(map(self._id, focus))
        between = [
            link
            for link in clusters.links
            if all(node in members for node in link.nodes) and not centre.isdisjoint(link.nodes)
        ]
        self._merges = {node: clusters.merges(node) for node in members}
        shown = chain(between, *self._merges.values())
        cited = {support.report for link in shown for support in link.support}
        cited |= {row.report_id for row in node_rows}
        self._reports = shelf.infos(db, None if focus is None else cited, scope)
        self._order = {report_id: n for n, report_id in enumerate(self._reports)}

        nodes = [self._node(node, types[node], found) for node, found in members.items()]
        nodes.sort(key=lambda node: (node.type, node.name.casefold(), node.id))
        merged = [self._edge(*key, found) for key, found in sorted(assertions.items())]
        self.graph = MergedGraph(
            reports=tuple(self._reports.values()),
            entities=tuple(node for node in nodes if node.type in ENTITY_TYPES),
            iocs=tuple(node for node in nodes if node.type in INDICATOR_TYPES),
            techniques=tuple(node for node in nodes if node.type == "technique"),
            attachments=tuple(edge for edge in merged if edge.relation == ATTACHED),
            relations=tuple(edge for edge in merged if edge.relation != ATTACHED),
            links=tuple(between),
        )

    def _id(self, name_id: str) -> str:
        return self._of[name_id].id if name_id in self._of else name_id

    def _shared(self, support: Sequence[Support]) -> dict[str, Any]:
        reports = [self._reports[item.report] for item in support]
        dates = [report.published for report in reports if report.published]
        return {
            "sources": len(independent_sources(reports)) if len(reports) > 1 else 1,
            "confidence": max(item.confidence for item in support),
            "tlp": strictest(report.tlp for report in reports),
            "first_reported": min(dates, default=None),
            "last_reported": max(dates, default=None),
        }

    def _node(self, node: str, kind: str, members: list[Member]) -> MergedNode:
        members.sort(key=lambda member: (self._order[member.report], member.id))
        fields = self._shared(members) | {
            "id": node,
            "type": kind,
            "name": members[0].name,
            "catalog_id": _commonest(member.catalog_id for member in members),
            "title": _commonest(member.title for member in members),
            "members": members,
        }
        if cluster := self._of.get(node):
            shown = ("type", "name", "aliases", "tlp")
            fields |= {key: getattr(cluster, key) for key in shown}
            fields["merges"] = self._merges.get(node) or self._clusters.merges(node)
        return MergedNode.model_validate(fields)

    def _edge(
        self, subject: str, relation: Any, target: str, support: list[Assertion]
    ) -> MergedEdge:
        support.sort(
            key=lambda item: (self._order[item.report], item.id, str(item.hedge), str(item.time))
        )
        return MergedEdge(
            id=digest(subject, relation, target),
            subject=subject,
            relation=relation,
            object=target,
            hedge=support[0].hedge if all(item.hedge for item in support) else None,
            support=tuple(support),
            **self._shared(support),
        )


def _commonest(values: Iterable[str | None]) -> str | None:
    given = [value for value in values if value]
    return Counter(given).most_common(1)[0][0] if given else None
