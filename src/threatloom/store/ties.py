"""A node's edges, counted by the database. A hub has thousands, and a page quotes a few."""

from collections.abc import Collection, Iterable
from datetime import date
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Float, Select, Text, case, cast, func, select

from threatloom.model.merged import Assertion, NodeSummary, independent_sources
from threatloom.store import reports as shelf
from threatloom.store.clusters import Clusters
from threatloom.store.labels import nodes_of
from threatloom.store.schema import Prose, copies, edges, mentions, names, reports
from threatloom.store.scope import EVERYTHING, Scope
from threatloom.store.sql import chunks, digest, json_field

_PLACE = edges.c.report_id + ":" + cast(edges.c.position, Text)
_AUTHOR = func.coalesce(
    func.nullif(reports.c.publisher, ""),
    func.nullif(reports.c.title, ""),
    reports.c.source,
    type_=Prose,
)


class Tie(NamedTuple):
    """A `MergedEdge` without its quotes. `far_type` is that of the end which was not asked for.

    `places` say where it is stated, for `assertions`; `plain` and `dated` are some of those.
    """

    subject: str
    relation: str
    object: str
    far_type: str
    sources: int
    confidence: float
    hedge: str | None
    places: list[str]
    plain: list[str]
    dated: list[str]

    @property
    def id(self) -> str:
        return digest(self.subject, self.relation, self.object)

    @property
    def reports(self) -> set[str]:
        return set(map(report_at, self.places))

    def other(self, node: str) -> str:
        return self.object if self.subject == node else self.subject

    def rank(self) -> tuple[Any, ...]:
        """Sorts the best attested first."""
        return -self.sources, bool(self.hedge), -len(self.places), -self.confidence, self[:3]


class Sieve(NamedTuple):
    """Which statements count. Unlike a scope, it undoes no merge. A date needs a dated report."""

    reports: frozenset[str] | None = None
    author: str = ""
    since: date | None = None
    until: date | None = None
    confidence: float = 0


EVERY_STATEMENT = Sieve()


def report_at(place: str) -> str:
    return place.partition(":")[0]


def of(
    db: Connection, node: str, scope: Scope = EVERYTHING, sieve: Sieve = EVERY_STATEMENT
) -> list[Tie]:
    """The best attested first."""
    own = _name_ids(db, [node])
    if scope != EVERYTHING and (cluster := Clusters(db, [node], scope).of.get(node)):
        own = set(cluster.name_ids)
    found = [
        tie for end in ("subject", "object") for tie in _ties(db, node, own, end, scope, sieve)
    ]
    return sorted(_counting_copies_once(db, found, own), key=Tie.rank)


def assertions(db: Connection, places: Iterable[str]) -> dict[str, Assertion]:
    found = {}
    for chunk in chunks(places):
        own = edges.c.report_id.in_(set(map(report_at, chunk)))
        for place, body in db.execute(
            select(_PLACE, edges.c.assertion).where(own, _PLACE.in_(chunk))
        ):
            found[place] = Assertion.model_validate_json(body)
    return found


def authors(db: Connection, nodes: Collection[str]) -> list[str]:
    """Of the reports that name these nodes."""
    naming = select(mentions.c.report_id).where(mentions.c.name_id.in_(_name_ids(db, nodes)))
    query = select(_AUTHOR).distinct().where(reports.c.id.in_(naming))
    return sorted(db.scalars(query), key=str.casefold)


def beside(db: Connection, node: str, types: Collection[str], limit: int) -> list[NodeSummary]:
    """Indicators, by how many of the reports that name `node` hold them."""
    own = mentions.alias()
    naming = select(own.c.report_id).where(own.c.name_id.in_(_name_ids(db, [node])))
    name, count = func.min(mentions.c.name), func.count(mentions.c.report_id.distinct())
    # The type is an expression, lest SQLite start from every indicator in the store.
    wanted = mentions.c.report_id.in_(naming), (mentions.c.type + "").in_(types)
    query = select(mentions.c.name_id, mentions.c.type, name, count).where(*wanted)
    query = query.group_by(mentions.c.name_id, mentions.c.type).order_by(count.desc(), name)
    return [
        NodeSummary(id=key, type=kind, name=value, reports=holding)
        for key, kind, value, holding in db.execute(query.limit(limit))
    ]


def _name_ids(db: Connection, nodes: Collection[str]) -> set[str]:
    return {*nodes, *db.scalars(select(names.c.id).where(names.c.cluster.in_(nodes)))}


def _ties(
    db: Connection, node: str, own: Collection[str], end: str, scope: Scope, sieve: Sieve
) -> list[Tie]:
    far_name = edges.c.object if end == "subject" else edges.c.subject
    rows = (
        select(far_name)
        .select_from(edges.join(reports).outerjoin(names, names.c.id == far_name))
        .where(edges.c[end].in_(own), far_name.not_in(own))
    )
    rows = Scope(sieve.reports).restrict(scope.restrict(rows, edges.c.report_id), edges.c.report_id)
    far: ColumnElement[str] = func.coalesce(names.c.cluster, far_name)
    if scope != EVERYTHING and (apart := _merged_otherwise(db, rows.add_columns(far), scope)):
        far = case(apart, value=far_name, else_=far)
    hedge, time, stated = (
        json_field(db, edges.c.assertion, field) for field in ("hedge", "time", "confidence")
    )
    confidence = func.coalesce(cast(stated, Float), 1.0)
    query = rows.with_only_columns(
        far.label("far"),
        edges.c.relation,
        func.min(far_name).label("far_name"),
        func.count(shelf.source_key().distinct()),
        func.max(confidence),
        func.min(hedge),
        func.aggregate_strings(_PLACE, " "),
        func.aggregate_strings(case((func.coalesce(hedge, "") == "", _PLACE)), " "),
        func.aggregate_strings(case((time != "", _PLACE)), " "),
    ).group_by("far", edges.c.relation)
    limits: list[tuple[object, ColumnElement[bool]]] = [
        (sieve.author, _AUTHOR.in_([sieve.author])),
        (sieve.since, reports.c.published >= (sieve.since or date.min)),
        (sieve.until, reports.c.published <= (sieve.until or date.max)),
        (sieve.confidence, confidence >= sieve.confidence),
    ]
    grouped = query.where(*(limit for given, limit in limits if given)).subquery()
    kind = select(mentions.c.type).where(mentions.c.name_id == grouped.c.far_name).limit(1)
    ties = []
    for other, relation, _, sources, sure, doubt, places, plain, dated, far_type in db.execute(
        select(grouped, kind.scalar_subquery())
    ).all():
        subject, target = (node, other) if end == "subject" else (other, node)
        lists = (places.split(), (plain or "").split(), (dated or "").split())
        hedged = None if plain else doubt
        ties.append(Tie(subject, relation, target, far_type, sources, sure, hedged, *lists))
    return ties


def _merged_otherwise(
    db: Connection, query: Select[*tuple[Any, ...]], scope: Scope
) -> dict[str, str]:
    """Of the query's names and stored clusters, those that `scope` gives another merged id."""
    stored = {row[0]: row[1] for row in db.execute(query.distinct())}
    seen = nodes_of(db, stored, scope)
    return {name: seen[name] for name in stored if seen.get(name, stored[name]) != stored[name]}


def _counting_copies_once(db: Connection, ties: list[Tie], own: Collection[str]) -> list[Tie]:
    """The database counted publishers, and one may have copied another."""
    names_it = mentions.c.report_id == copies.c.report_id, mentions.c.name_id.in_(own)
    query = select(copies.c.report_id).where(select(mentions).where(*names_it).exists())
    copied = set(db.scalars(query))
    doubtful = {
        n: tie for n, tie in enumerate(ties) if copied and tie.sources > 1 and copied & tie.reports
    }
    infos = shelf.infos(db, (report for tie in doubtful.values() for report in tie.reports))
    for n, tie in doubtful.items():
        ties[n] = tie._replace(sources=len(independent_sources(infos[r] for r in tie.reports)))
    return ties
