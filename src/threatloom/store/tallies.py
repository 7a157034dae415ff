"""How many reports name each merged node. A report changes only the rows of its own nodes."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import ColumnElement, Connection, bindparam, func, select

from threatloom.store.database import revision_of
from threatloom.store.schema import mentions, names, tallies
from threatloom.store.scope import EVERYTHING, Scope
from threatloom.store.sql import among, chunks, insert

NODE = func.coalesce(names.c.cluster, mentions.c.name_id)
NAMED = mentions.outerjoin(names, names.c.id == mentions.c.name_id)
_SINCE_REVISION = "0002"


def _described(node: ColumnElement[str], kind: ColumnElement[str]) -> dict[str, Any]:
    """The same whatever order reports came in. A merge of two types counts under its id's."""
    own = select(mentions.c.name).where(mentions.c.name_id == node)
    return {
        "type": func.coalesce(
            select(names.c.type).where(names.c.id == node).scalar_subquery(), kind
        ),
        "name": own.order_by(mentions.c.report_id, mentions.c.node_id).limit(1).scalar_subquery(),
    }


_NODES_OF = (
    select(NODE, mentions.c.type)
    .select_from(NAMED)
    .where(mentions.c.report_id == bindparam("report"))
)
_CHANGE = (
    tallies.update()
    .where(tallies.c.node == bindparam("which"))
    .values(reports=tallies.c.reports + bindparam("change"))
    .values(_described(bindparam("which"), tallies.c.type))
)


def cover(db: Connection, scope: Scope) -> bool:
    """They are of the whole store, and an older one has none until it is written to."""
    return scope == EVERYTHING and revision_of(db) >= _SINCE_REVISION


@contextmanager
def following(db: Connection, report_id: str) -> Iterator[None]:
    """Around a change to one report's mentions, during which no name may change its cluster."""

    def own() -> dict[str, str]:
        return dict(db.execute(_NODES_OF, {"report": report_id}).all())

    before = own()
    yield
    after = own()
    new = after.keys() - before.keys()
    new -= {row.node for row in among(db, select(tallies.c.node), tallies.c.node, new)}
    insert(db, tallies, ({"node": node, "type": after[node], "reports": 0} for node in new))
    if changes := [{"which": n, "change": (n in after) - (n in before)} for n in before | after]:
        db.execute(_CHANGE, changes)
    if before:
        db.execute(tallies.delete().where(tallies.c.reports == 0))


def recount(db: Connection, nodes: Collection[str] | None = None) -> None:
    """These nodes, after names have joined or left them, or all."""
    if nodes is None:
        db.execute(tallies.delete())
        _count(db)
    for chunk in chunks(nodes or ()):
        db.execute(tallies.delete().where(tallies.c.node.in_(chunk)))
        own = names.alias()
        _count(db, mentions.c.name_id.in_(select(own.c.id).where(own.c.cluster.in_(chunk))))


def _count(db: Connection, *conditions: ColumnElement[bool]) -> None:
    grouped = select(NODE, func.min(mentions.c.type), func.count(mentions.c.report_id.distinct()))
    node, kind, reports = grouped.select_from(NAMED).where(*conditions).group_by(NODE).subquery().c
    rows = select(node, *_described(node, kind).values(), reports)
    db.execute(tallies.insert().from_select(list(tallies.c), rows))
