"""Reports, their metadata, and their graphs as extracted."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import date
from pathlib import PurePath
from typing import Any

from sqlalchemy import ColumnElement, Connection, FromClause, func, or_, select, true

from threatloom.model.errors import NotFoundError
from threatloom.model.graph import ReportGraph
from threatloom.model.merged import ReportInfo, connected
from threatloom.store.schema import copies, graphs, reports
from threatloom.store.scope import EVERYTHING, Scope
from threatloom.store.sql import among, contains

METADATA = ("title", "publisher", "published", "tlp")
_SHORTEST_PREFIX = 4


def add(db: Connection, graph: ReportGraph, *, imported: bool) -> None:
    report = graph.report
    fields = report.model_dump(include={"id", "source", *METADATA})
    db.execute(reports.insert(), fields | {"pinned": "", "imported": imported})
    db.execute(graphs.insert(), {"report_id": report.id, "graph": graph.model_dump_json()})


def update(db: Connection, report_id: str, fields: Mapping[str, Any]) -> None:
    db.execute(reports.update().where(reports.c.id == report_id), dict(fields))


def delete(db: Connection, report_id: str) -> None:
    db.execute(reports.delete().where(reports.c.id == report_id))


def row(db: Connection, report_id: str) -> dict[str, Any] | None:
    found = db.execute(select(reports).where(reports.c.id == report_id)).mappings().first()
    return dict(found) if found else None


def ids(db: Connection, *, with_imported: bool) -> list[str]:
    query = select(reports.c.id).order_by(reports.c.id)
    return list(db.scalars(query if with_imported else query.where(~reports.c.imported)))


def from_source(db: Connection, source: str) -> list[str]:
    return sorted(db.scalars(select(reports.c.id).where(reports.c.source == source)))


def extracted_graph(db: Connection, report_id: str) -> ReportGraph:
    """As it was stored, with today's metadata and without analysts' decisions."""
    stored = db.execute(
        select(graphs, reports).join(reports).where(reports.c.id == report_id)
    ).one()
    graph = ReportGraph.model_validate_json(stored.graph)
    report = graph.report.model_copy(update={field: getattr(stored, field) for field in METADATA})
    return graph.model_copy(update={"report": report})


def infos(
    db: Connection, ids: Iterable[str] | None = None, scope: Scope = EVERYTHING
) -> dict[str, ReportInfo]:
    """These reports, or all of them, oldest first."""
    wanted = None if ids is None else set(ids)
    copied = defaultdict(list)
    visible = scope.restrict(select(copies), copies.c.copy_id)
    for report_id, copy_id in sorted(among(db, visible, copies.c.report_id, wanted)):
        copied[report_id].append(copy_id)
    query = scope.restrict(select(*reports.c["id", "source", "origin", *METADATA]), reports.c.id)
    fields = query.selected_columns.keys()
    found = [
        ReportInfo(**dict(zip(fields, row, strict=True)), copies=tuple(copied.get(row[0], ())))
        for row in among(db, query, reports.c.id, wanted)
    ]
    found.sort(key=lambda report: (report.published or date.max, report.id))
    return {report.id: report for report in found}


def latest(
    db: Connection, containing: str, offset: int, limit: int
) -> tuple[list[ReportInfo], int]:
    """A page of those with these words in title, publisher or source, and how many there are."""
    described = reports.c["title", "publisher", "source"]
    matches = or_(*(contains(column, containing) for column in described)) if containing else true()
    total = db.scalar(select(func.count()).select_from(reports).where(matches)) or 0
    query = select(reports.c.id).where(matches)
    query = query.order_by(reports.c.published.desc().nulls_last(), reports.c.id)
    page = list(db.scalars(query.offset(min(offset, total)).limit(limit)))
    found = infos(db, page)
    return [found[report_id] for report_id in page], total


def source_key(of: FromClause = reports) -> ColumnElement[str]:
    """Equal for one publisher's reports. Copies aside, each value is an independent source."""
    return func.coalesce(of.c.origin, of.c.id)


def source_count(db: Connection) -> int:
    """How many independent sources the store holds."""
    a, b = reports.alias(), reports.alias()
    query = select(source_key(a), source_key(b)).select_from(copies).distinct()
    query = query.join(a, a.c.id == copies.c.report_id).join(b, b.c.id == copies.c.copy_id)
    pairs = [(first, second) for first, second in db.execute(query)]
    joined = sum(len(group) - 1 for group in connected((first for first, _ in pairs), pairs))
    return (db.scalar(select(func.count(source_key().distinct()))) or 0) - joined


def find(db: Connection, reference: str, scope: Scope = EVERYTHING) -> str:
    """The id of the one report with this id, source, title, file name or start of an id."""
    reference = reference.encode(errors="replace").decode()  # as a source is, when it is read
    tests = [
        reports.c.id == reference,
        reports.c.source == reference,
        reports.c.source == str(PurePath(reference)),
        func.lower(reports.c.title) == func.lower(reference),
        func.replace(reports.c.source, "\\", "/").endswith(f"/{reference}", autoescape=True),
    ]
    if len(reference) >= _SHORTEST_PREFIX:
        tests.append(reports.c.id.startswith(reference, autoescape=True))
    for test in tests:
        query = scope.restrict(select(reports.c.id).where(test), reports.c.id)
        if len(ids := sorted(db.scalars(query))) > 1:
            raise NotFoundError(f"{reference} names several reports; use an id: {', '.join(ids)}")
        if ids:
            return str(ids[0])
    raise NotFoundError(f"no stored report is called {reference}; `threatloom reports` lists them")
