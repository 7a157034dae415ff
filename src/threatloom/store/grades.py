"""How reliable users hold each source to be."""

from sqlalchemy import Connection, func, literal, select

from threatloom.model.assessment import GradedSource, SourceGrade
from threatloom.model.merged import ReportInfo
from threatloom.store.schema import grades, reports
from threatloom.store.scope import Scope


def source_of(report: ReportInfo) -> str:
    return report.origin or report.id


def read(db: Connection) -> dict[str, SourceGrade]:
    return {row.source: row.grade for row in db.execute(select(grades))}


def sources(db: Connection, scope: Scope) -> dict[str, GradedSource]:
    """Each under the name that its latest report gives it."""
    own = reports.alias()
    latest = scope.restrict(
        select(own.c.publisher).where(own.c.origin == reports.c.origin), own.c.id
    )
    latest = latest.order_by(own.c.published.desc().nulls_last(), own.c.id.desc()).limit(1)
    name = func.coalesce(latest.scalar_subquery(), reports.c.origin)
    known = select(reports.c.origin, name, func.count()).group_by(reports.c.origin)
    unknown = select(reports.c.id, func.coalesce(reports.c.publisher, reports.c.source), literal(1))
    graded = read(db)
    return {
        key: GradedSource(name=name, grade=graded.get(key, "F"), reports=count)
        for query in (
            known.where(reports.c.origin.is_not(None)),
            unknown.where(reports.c.origin.is_(None)),
        )
        for key, name, count in db.execute(scope.restrict(query, reports.c.id))
    }


def write(db: Connection, source: str, grade: SourceGrade) -> None:
    db.execute(grades.delete().where(grades.c.source == source))
    db.execute(grades.insert(), {"source": source, "grade": grade})
