"""The doubtful pairs that wait for an analyst."""

from sqlalchemy import Connection, case, select

from threatloom.store.labels import is_entity
from threatloom.store.schema import links, names

# An analyst's time goes to attackers and their programs first. Matching initials score 1 by
# chance, so within a type they come last.
_URGENCY = {"threat_actor": 0, "malware": 1, "tool": 1, "campaign": 2, "vulnerability": 2}


def waiting(db: Connection) -> list[tuple[str, str]]:
    """The name ids of the best link between each two clusters, the most pressing first."""
    a, b = names.alias(), names.alias()
    query = (
        select(links.c.a, links.c.b, a.c.cluster, b.c.cluster)
        .join(a, a.c.id == links.c.a)
        .join(b, b.c.id == links.c.b)
        .where(links.c.status == "doubtful", a.c.cluster != b.c.cluster)
        .where(is_entity(a.c.cluster), is_entity(b.c.cluster))
        .order_by(case(_URGENCY, value=a.c.type, else_=len(_URGENCY)))
        .order_by(links.c.signal == "acronym", links.c.score.desc(), links.c.a, links.c.b)
    )
    best: dict[frozenset[str], tuple[str, str]] = {}
    for first, second, *clusters in db.execute(query):
        best.setdefault(frozenset(clusters), (first, second))
    return list(best.values())
