"""Merged nodes' ids and names. With no report hidden, the stored clusters give them at once."""

from collections import defaultdict
from collections.abc import Iterable

from sqlalchemy import ColumnElement, Connection, func, select

from threatloom.store.clusters import Clusters, Label, label_of
from threatloom.store.schema import mentions, names, tallies
from threatloom.store.scope import EVERYTHING, Scope
from threatloom.store.sql import among
from threatloom.store.tallies import cover


def nodes_of(db: Connection, name_ids: Iterable[str], scope: Scope = EVERYTHING) -> dict[str, str]:
    """The merged id of each that is an entity's name."""
    if scope != EVERYTHING:
        return {name: cluster.id for name, cluster in Clusters(db, name_ids, scope).of.items()}
    query = select(names.c.id, names.c.cluster).where(is_entity(names.c.cluster))
    return {row.id: row.cluster for row in among(db, query, names.c.id, name_ids)}


def is_entity(cluster: ColumnElement[str]) -> ColumnElement[bool]:
    """A name that is only ever given as an alias is no entity on its own."""
    own = names.alias()
    mentioned = select(own).join(mentions, mentions.c.name_id == own.c.id)
    return mentioned.where(own.c.cluster == cluster).exists()


def labels(db: Connection, nodes: Iterable[str], scope: Scope = EVERYTHING) -> dict[str, Label]:
    """Of merged nodes of any type, by id, without reading their evidence."""
    nodes = list(dict.fromkeys(nodes))
    if scope == EVERYTHING:
        found = _stored_labels(db, nodes)
    else:
        own = Clusters(db, nodes, scope).of.values()
        found = {c.id: Label(c.id, c.type, c.name, c.aliases) for c in own}
    name_id, kind, name = mentions.c["name_id", "type", "name"]
    query = scope.restrict(select(name_id, kind, func.min(name)), mentions.c.report_id)
    query = query.group_by(name_id, kind)
    if cover(db, scope):
        query = select(*tallies.c["node", "type", "name"])
    for row in among(db, query, query.selected_columns[0], set(nodes) - found.keys()):
        found[row[0]] = Label(*row)
    return {node: found[node] for node in nodes if node in found}


def _stored_labels(db: Connection, nodes: Iterable[str]) -> dict[str, Label]:
    spellings = defaultdict(list)
    mentioned = select(func.count()).where(mentions.c.name_id == names.c.id).scalar_subquery()
    query = select(*names.c["id", "type", "name", "rank", "cluster"], mentioned.label("mentions"))
    for row in among(db, query, names.c.cluster, nodes):
        spellings[row.cluster].append(row)
    return {
        node: label_of(rows, {row.id: row.mentions for row in rows})
        for node, rows in spellings.items()
    }
