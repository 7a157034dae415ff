"""How reliable users hold each source to be."""

from sqlalchemy import Connection, select

from threatloom.model.assessment import SourceGrade
from threatloom.model.merged import ReportInfo
from threatloom.store.schema import grades


def source_of(report: ReportInfo) -> str:
    return report.origin or report.id


def read(db: Connection) -> dict[str, SourceGrade]:
    return {row.source: row.grade for row in db.execute(select(grades))}


def write(db: Connection, source: str, grade: SourceGrade) -> None:
    db.execute(grades.delete().where(grades.c.source == source))
    db.execute(grades.insert(), {"source": source, "grade": grade})
