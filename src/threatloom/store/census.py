"""Lists and counts of merged nodes, without their evidence."""

from collections import Counter, defaultdict
from collections.abc import Collection

from rapidfuzz import fuzz, process
from sqlalchemy import Connection, func, select

from threatloom.model.merged import NodeSummary
from threatloom.store.clusters import Clusters
from threatloom.store.labels import labels
from threatloom.store.schema import mentions, names, tallies
from threatloom.store.scope import EVERYTHING, Scope
from threatloom.store.sql import among, contains
from threatloom.store.tallies import NAMED, NODE, cover


def summaries(
    db: Connection,
    scope: Scope = EVERYTHING,
    *,
    types: Collection[str] = (),
    containing: str = "",
    limit: int | None = None,
) -> list[NodeSummary]:
    """Nodes, the most reported first."""
    nodes = (
        _tallied(db, types, containing, limit)
        if cover(db, scope)
        else _counted(db, scope, types, containing, limit)
    )
    return sorted(nodes, key=lambda node: (-node.reports, node.name, node.id))[:limit]


def _tallied(
    db: Connection, types: Collection[str], containing: str, limit: int | None
) -> list[NodeSummary]:
    is_entity = select(names).where(names.c.id == tallies.c.node).exists()
    query = select(tallies, is_entity.label("is_entity"))
    if types:
        query = query.where(tallies.c.type.in_(types))
    if containing:
        aliased = select(names.c.cluster).where(contains(names.c.name, containing))
        query = query.where(contains(tallies.c.name, containing) | tallies.c.node.in_(aliased))
    rows = db.execute(query.order_by(tallies.c.reports.desc(), tallies.c.node).limit(limit)).all()
    named = labels(db, (row.node for row in rows if row.is_entity))
    return [
        NodeSummary(id=row.node, type=label.type, name=label.name, reports=row.reports)
        for row in rows
        for label in [named.get(row.node, row)]
    ]


def _counted(
    db: Connection, scope: Scope, types: Collection[str], containing: str, limit: int | None
) -> list[NodeSummary]:
    reported = func.count(mentions.c.report_id.distinct())
    query = select(func.min(mentions.c.name_id)).select_from(NAMED).group_by(NODE)
    if types:
        query = query.where(mentions.c.type.in_(types))
    if containing:
        query = query.having(func.count().filter(contains(mentions.c.name, containing)) > 0)
    query = scope.restrict(query, mentions.c.report_id).order_by(reported.desc(), NODE)
    found = set(db.scalars(query.limit(limit)))

    # A stored cluster may fall into several in this scope, so its reports are counted again.
    of = Clusters(db, found, scope).of
    rows = scope.restrict(
        select(*mentions.c["name_id", "type", "name", "report_id"]), mentions.c.report_id
    )
    reports, named = defaultdict(set), {}
    for row in sorted(among(db, rows, mentions.c.name_id, found | of.keys()), reverse=True):
        cluster = of.get(row.name_id)
        node = cluster.id if cluster else row.name_id
        named[node] = cluster or row
        reports[node].add(row.report_id)
    return [
        NodeSummary(id=node, type=label.type, name=label.name, reports=len(reports[node]))
        for node, label in named.items()
    ]


def names_like(db: Connection, text: str, scope: Scope = EVERYTHING, limit: int = 3) -> list[str]:
    """Entities' names that are spelt nearly so, or that contain it."""
    query = select(mentions.c.name).distinct().where(mentions.c.mergeable)
    stored = sorted(db.scalars(scope.restrict(query, mentions.c.report_id)))
    near = process.extract(
        text, stored, scorer=fuzz.ratio, processor=str.casefold, score_cutoff=80, limit=limit
    )
    longer = sorted((name for name in stored if text.casefold() in name.casefold()), key=len)
    return list(dict.fromkeys((*(name for name, *_ in near), *longer)))[:limit]


def counts(db: Connection, scope: Scope = EVERYTHING) -> dict[str, int]:
    """How many merged nodes there are of each type."""
    if scope.max_tlp:
        return dict(Counter(node.type for node in summaries(db, scope)))
    if cover(db, scope):
        query = select(tallies.c.type, func.count()).group_by(tallies.c.type)
    else:
        query = select(mentions.c.type, func.count(NODE.distinct())).select_from(NAMED)
        query = scope.restrict(query, mentions.c.report_id).group_by(mentions.c.type)
    return dict(db.execute(query).all())
