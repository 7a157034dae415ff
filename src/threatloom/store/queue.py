"""The doubtful pairs that wait for an analyst."""

from sqlalchemy import Connection, select

from threatloom.store.schema import links, mentions, names


def waiting(db: Connection) -> list[tuple[str, str]]:
    """The name ids of the best link between each two clusters, the likeliest first."""
    a, b = names.alias(), names.alias()
    mentioned = select(names).join(mentions, mentions.c.name_id == names.c.id)
    query = (
        select(links.c.a, links.c.b, a.c.cluster, b.c.cluster)
        .join(a, a.c.id == links.c.a)
        .join(b, b.c.id == links.c.b)
        .where(links.c.status == "doubtful", a.c.cluster != b.c.cluster)
        .where(*(mentioned.where(names.c.cluster == end.c.cluster).exists() for end in (a, b)))
        .order_by(links.c.score.desc(), links.c.a, links.c.b)
    )
    best: dict[frozenset[str], tuple[str, str]] = {}
    for first, second, *clusters in db.execute(query):
        best.setdefault(frozenset(clusters), (first, second))
    return list(best.values())
