"""Reports, their metadata, and their graphs as extracted."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import PurePath
from typing import Any

from sqlalchemy import Connection, func, select

from threatloom.model.errors import NotFoundError
from threatloom.model.graph import ReportGraph
from threatloom.model.merged import ReportInfo
from threatloom.store.schema import copies, graphs, reports
from threatloom.store.scope import EVERYTHING, Scope
from threatloom.store.sql import among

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
    rows = sorted(among(db, query, reports.c.id, wanted), key=lambda r: (str(r.published), r.id))
    return {row.id: ReportInfo(**row._asdict(), copies=tuple(copied[row.id])) for row in rows}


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
