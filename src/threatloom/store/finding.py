"""From an id, a spelling or a report's own node to the merged nodes that it means."""

from collections.abc import Collection, Iterable

from sqlalchemy import Connection, func, select

from threatloom.store.labels import nodes_of
from threatloom.store.schema import mentions
from threatloom.store.scope import EVERYTHING, Scope
from threatloom.store.sql import among


def present(db: Connection, ids: Iterable[str], scope: Scope = EVERYTHING) -> list[str]:
    """The merged ids of those that the scope holds. An id that a merge retired still resolves."""
    ids = list(ids)
    of = nodes_of(db, ids, scope)
    mentioned = scope.restrict(select(mentions.c.name_id).distinct(), mentions.c.report_id)
    others = {row[0] for row in among(db, mentioned, mentions.c.name_id, set(ids) - of.keys())}
    return list(dict.fromkeys(of.get(i, i) for i in ids if i in of or i in others))


def merged_id(db: Connection, report_id: str, node_id: str) -> str | None:
    """The merged node that one report's node belongs to."""
    own = select(mentions.c.name_id).where(
        mentions.c.report_id == report_id, mentions.c.node_id == node_id
    )
    return next(iter(present(db, db.scalars(own))), None)


def paths_to(db: Connection, file_name: str, scope: Scope = EVERYTHING) -> list[str]:
    """The file paths that end in this name."""
    path = func.replace(mentions.c.name, "\\", "/")
    query = select(mentions.c.name_id).where(
        mentions.c.type == "file_path", path.iendswith(f"/{file_name}", autoescape=True)
    )
    return sorted(set(db.scalars(scope.restrict(query, mentions.c.report_id))))


def spelt_out(
    db: Connection, name: str, types: Collection[str], scope: Scope = EVERYTHING
) -> list[str]:
    """The nodes of this very name that stay within their reports."""
    query = select(mentions.c.name_id, mentions.c.type).where(
        mentions.c.name == name, ~mentions.c.mergeable
    )
    rows = db.execute(scope.restrict(query, mentions.c.report_id))
    return sorted({row.name_id for row in rows if row.type in types})
