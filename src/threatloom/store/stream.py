"""The whole merged graph a few thousand rows at a time, for stores too large to hold in memory."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from sqlalchemy import ColumnElement, Connection, func, select

from threatloom.model.facts import ATTACHED
from threatloom.model.merged import Assertion, Link, Member, MergedEdge, MergedNode
from threatloom.model.ontology import ENTITY_TYPES, INDICATOR_TYPES
from threatloom.store.clusters import Clusters
from threatloom.store.schema import edges, mentions
from threatloom.store.scope import Scope
from threatloom.store.sql import among
from threatloom.store.view import Assembly

PAGE_ROWS = 5_000


class Stream(Assembly):
    """The parts of `view.whole`, under the same names. Each is read anew when asked for."""

    def __init__(self, db: Connection, scope: Scope) -> None:
        self._db, self._scope = db, scope
        named = scope.restrict(select(mentions.c.name_id).distinct(), mentions.c.report_id)
        clusters = Clusters(db, None if scope.reports is None else db.scalars(named), scope)
        super().__init__(db, scope, (), (), clusters, None)
        self.reports = self.graph.reports

    @property
    def entities(self) -> Iterator[MergedNode]:
        return self._nodes(ENTITY_TYPES)

    @property
    def iocs(self) -> Iterator[MergedNode]:
        return self._nodes(INDICATOR_TYPES)

    @property
    def techniques(self) -> Iterator[MergedNode]:
        return self._nodes(["technique"])

    @property
    def attachments(self) -> Iterator[MergedEdge]:
        return self._edges(edges.c.relation == ATTACHED)

    @property
    def relations(self) -> Iterator[MergedEdge]:
        return self._edges(edges.c.relation != ATTACHED)

    @property
    def links(self) -> list[Link]:
        query = select(mentions.c.name_id).distinct().where(mentions.c.mergeable)
        names = self._db.scalars(self._scope.restrict(query, mentions.c.report_id))
        present = set(map(self._id, names))
        return [link for link in self._clusters.links if present.issuperset(link.nodes)]

    def _nodes(self, types: Collection[str]) -> Iterator[MergedNode]:
        name = mentions.c.name_id
        sizes = select(name, func.count(), func.min(mentions.c.type), func.min(mentions.c.name))
        sizes = sizes.where(mentions.c.type.in_(types)).group_by(name)
        order = []
        for key, size, kind, spelling in self._db.execute(
            self._scope.restrict(sizes, mentions.c.report_id)
        ):
            if cluster := self._of.get(key):
                kind, spelling = cluster.type, cluster.name
            order.append((kind, spelling.casefold(), self._id(key), key, size))
        order.sort()
        rows = select(name, mentions.c.type, mentions.c.member)
        rows = self._scope.restrict(rows, mentions.c.report_id)
        for page in self._pages((key, size) for *_, key, size in order):
            members, kinds = defaultdict(list), {}
            for key, kind, member in among(self._db, rows, name, page):
                members[page[key]].append(Member.model_validate_json(member))
                kinds[page[key]] = kind
            for node in dict.fromkeys(page.values()):
                yield self._node(node, kinds[node], members[node])

    def _edges(self, wanted: ColumnElement[bool]) -> Iterator[MergedEdge]:
        sizes = select(edges.c.subject, func.count()).where(wanted).group_by(edges.c.subject)
        counted = self._db.execute(self._scope.restrict(sizes, edges.c.report_id))
        order = sorted((self._id(key), key, size) for key, size in counted)
        rows = select(*edges.c["subject", "relation", "object", "assertion"]).where(wanted)
        rows = self._scope.restrict(rows, edges.c.report_id)
        for page in self._pages((key, size) for _, key, size in order):
            stated = defaultdict(list)
            for key, relation, target, assertion in among(self._db, rows, edges.c.subject, page):
                stated[page[key], relation, self._id(target)].append(assertion)
            for (subject, relation, target), found in sorted(stated.items()):
                if subject != target:
                    support = list(map(Assertion.model_validate_json, found))
                    yield self._edge(subject, relation, target, support)

    def _pages(self, sizes: Iterable[tuple[str, int]]) -> Iterator[Mapping[str, str]]:
        """Name ids with their merged ids. One node's names, which come together, share a page."""
        page: dict[str, str] = {}
        rows, last = 0, None
        for name_id, size in sizes:
            if rows >= PAGE_ROWS and self._id(name_id) != last:
                yield page
                page, rows = {}, 0
            page[name_id] = last = self._id(name_id)
            rows += size
        yield page
