"""Lists and counts of merged nodes, without their evidence."""

from collections import Counter, defaultdict
from collections.abc import Collection

from rapidfuzz import fuzz, process
from sqlalchemy import Connection, func, select

from threatloom.model.merged import NodeSummary
from threatloom.store.clusters import Clusters
from threatloom.store.schema import mentions, names
from threatloom.store.scope import EVERYTHING, Scope
from threatloom.store.sql import among

_NODE = func.coalesce(names.c.cluster, mentions.c.name_id)
_NAMED = mentions.outerjoin(names, names.c.id == mentions.c.name_id)


def summaries(
    db: Connection,
    scope: Scope = EVERYTHING,
    *,
    types: Collection[str] = (),
    containing: str = "",
    limit: int | None = None,
) -> list[NodeSummary]:
    """Nodes, the most reported first."""
    reported = func.count(mentions.c.report_id.distinct())
    query = select(func.min(mentions.c.name_id)).select_from(_NAMED).group_by(_NODE)
    if types:
        query = query.where(mentions.c.type.in_(types))
    if containing:
        matches = mentions.c.name.icontains(containing, autoescape=True)
        query = query.having(func.count().filter(matches) > 0)
    query = scope.restrict(query, mentions.c.report_id).order_by(reported.desc(), _NODE)
    found = set(db.scalars(query.limit(limit)))

    # A stored cluster may fall into several in this scope, so its reports are counted again.
    of = Clusters(db, found, scope).of
    rows = scope.restrict(
        select(*mentions.c["name_id", "type", "name", "report_id"]), mentions.c.report_id
    )
    reports, labels = defaultdict(set), {}
    for row in sorted(among(db, rows, mentions.c.name_id, found | of.keys()), reverse=True):
        cluster = of.get(row.name_id)
        node = cluster.id if cluster else row.name_id
        labels[node] = cluster or row
        reports[node].add(row.report_id)
    nodes = [
        NodeSummary(id=node, type=label.type, name=label.name, reports=len(reports[node]))
        for node, label in labels.items()
    ]
    return sorted(nodes, key=lambda node: (-node.reports, node.name, node.id))[:limit]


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
    query = select(mentions.c.type, func.count(_NODE.distinct())).select_from(_NAMED)
    rows = db.execute(scope.restrict(query, mentions.c.report_id).group_by(mentions.c.type))
    return {row[0]: row[1] for row in rows}
