"""The log of analysts' decisions."""

from sqlalchemy import ColumnElement, Connection, or_, select

from threatloom.model.decision import Decision
from threatloom.store.schema import decisions, reports


def add(db: Connection, decision: Decision) -> Decision:
    row = {"report_id": decision.report, "decision": decision.model_dump_json()}
    number = db.scalar(decisions.insert().returning(decisions.c.id), row)
    return decision.model_copy(update={"id": number})


def delete(db: Connection, number: int) -> None:
    db.execute(decisions.delete().where(decisions.c.id == number))


def hand_over(db: Connection, old_report: str, new_report: str) -> None:
    moved = decisions.update().where(decisions.c.report_id == old_report)
    db.execute(moved, {"report_id": new_report})


def on_report(db: Connection, report_id: str) -> list[Decision]:
    return _load(db, decisions.c.report_id == report_id)


def on_names(db: Connection) -> list[Decision]:
    return _load(db, decisions.c.report_id.is_(None))


def in_force(db: Connection) -> list[Decision]:
    """All but those on removed reports, which apply again if the text comes back."""
    report = decisions.c.report_id
    return _load(db, or_(report.is_(None), report.in_(select(reports.c.id))))


def _load(db: Connection, condition: ColumnElement[bool]) -> list[Decision]:
    return [
        Decision.model_validate_json(body).model_copy(update={"id": number, "report": report_id})
        for number, report_id, body in db.execute(
            select(decisions).where(condition).order_by(decisions.c.id)
        )
    ]
