"""Consolidation's reading and writing of the store's names and links."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Table, and_, bindparam, select, union_all

from threatloom.consolidate.judge import Party
from threatloom.consolidate.names import Outcome, Pair
from threatloom.consolidate.statements import Statement
from threatloom.model.facts import ATTACHED
from threatloom.model.merged import Member, Support
from threatloom.model.report import Report, strictest
from threatloom.store.facts import Quoter, name_id
from threatloom.store.schema import edges, links, mentions, name_keys, names, reports, statements
from threatloom.store.sql import AnyRow, among, chunks, insert

SAMPLED_REPORTS = 4
LinkKey = tuple[str, str, str]

_FIRST_MENTIONS = (
    select(mentions.c.report_id, mentions.c.member, reports.c.tlp)
    .join(reports)
    .where(mentions.c.name_id == bindparam("name"))
    .order_by(mentions.c.report_id)
    .limit(SAMPLED_REPORTS)
)
_TECHNIQUES = select(edges.c.object).where(
    edges.c.subject == bindparam("name"),
    edges.c.report_id.in_(bindparam("reports", expanding=True)),
    edges.c.relation == ATTACHED,
)
_STATED_IN = union_all(
    *(
        select(reports.c.tlp).join(statements).where(statements.c[end] == bindparam("name"))
        for end in "ab"
    )
)


def footprint(db: Connection, report_id: str) -> tuple[set[str], set[LinkKey]]:
    """The names that a report mentions, and the links that it states."""
    mentioned = select(mentions.c.name_id).where(
        mentions.c.report_id == report_id, mentions.c.mergeable
    )
    stated = select(*statements.c["a", "b", "signal"]).where(statements.c.report_id == report_id)
    return set(db.scalars(mentioned)), {(a, b, signal) for a, b, signal in db.execute(stated)}


def replace_statements(db: Connection, report: Report, said: Sequence[Statement]) -> set[LinkKey]:
    rows: dict[LinkKey, str] = {}
    quote = Quoter(report.text if said else "")
    for statement in said:
        a, b = sorted(name_id(statement.type, name) for name in statement.names)
        support = Support(
            report=report.id, source=report.source, evidence=quote(statement.evidence)
        )
        if a != b:
            rows.setdefault((a, b, statement.signal), support.model_dump_json())
    db.execute(statements.delete().where(statements.c.report_id == report.id))
    insert(
        db,
        statements,
        (
            {"a": a, "b": b, "signal": signal, "report_id": report.id, "support": row}
            for (a, b, signal), row in rows.items()
        ),
    )
    return set(rows)


def sample(db: Connection, which: str, name: str) -> Party | None:
    """What the first few reports say of a name, or None if none has it any more.

    Taking reports by id, not by age, makes it the same whatever order they came in.
    """
    rows = db.execute(_FIRST_MENTIONS, {"name": which}).all()
    if not rows:
        markings = list(db.scalars(_STATED_IN, {"name": which}))
        return Party(names=(name,), tlp=strictest(markings)) if markings else None
    sampled = sorted({row.report_id for row in rows})
    found = db.scalars(_TECHNIQUES, {"name": which, "reports": sampled})
    members = [Member.model_validate_json(row.member) for row in sorted(rows)]
    return Party(
        names=(name,),
        reports=tuple(sampled),
        quotes=tuple(quote.text for member in members for quote in member.evidence[:1]),
        techniques=tuple(sorted({technique.partition(".")[0] for technique in found})),
        tlp=strictest(row.tlp for row in rows),
    )


def is_stated(db: Connection, key: LinkKey) -> bool:
    return (
        db.scalar(select(select(statements).where(_is(statements)).exists()), _bound(key)) or False
    )


def name_rows(db: Connection, ids: Iterable[str]) -> dict[str, AnyRow]:
    return {row.id: row for row in among(db, select(names), names.c.id, ids)}


def update_names(db: Connection, column: str, values: Mapping[str, str]) -> None:
    if values:
        change = names.update().where(names.c.id == bindparam("which"))
        db.execute(change, [{"which": name, column: value} for name, value in values.items()])


def delete_names(db: Connection, ids: Iterable[str]) -> None:
    for chunk in chunks(ids):
        db.execute(names.delete().where(names.c.id.in_(chunk)))


def file_under(db: Connection, keys: Mapping[str, set[str]]) -> None:
    for chunk in chunks(keys):
        db.execute(name_keys.delete().where(name_keys.c.name_id.in_(chunk)))
    insert(db, name_keys, ({"key": key, "name_id": name} for name in keys for key in keys[name]))


def filed_under(db: Connection, keys: Iterable[str]) -> dict[str, set[str]]:
    found = defaultdict(set)
    for key, name in among(db, select(name_keys), name_keys.c.key, keys):
        found[key].add(name)
    return found


def links_of(db: Connection, ids: Collection[str]) -> dict[Pair, Outcome]:
    """Each link that touches one of these names, with its status and objection."""
    rows = (row for end in "ab" for row in among(db, select(links), links.c[end], ids))
    return {Pair(*row[: len(Pair._fields)]): (row.status, row.objection) for row in rows}


def replace_links(db: Connection, old: Iterable[Pair], new: Mapping[Pair, Outcome]) -> None:
    if gone := [_bound(pair[:3]) for pair in old]:
        db.execute(links.delete().where(_is(links)), gone)
    insert(db, links, (p._asdict() | {"status": s, "objection": o} for p, (s, o) in new.items()))


def _is(table: Table) -> Any:
    return and_(*(table.c[column] == bindparam(f"is_{column}") for column in ("a", "b", "signal")))


def _bound(key: LinkKey) -> dict[str, str]:
    return dict(zip(("is_a", "is_b", "is_signal"), key, strict=True))
