"""Small helpers that keep queries the same on SQLite and PostgreSQL."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from sqlalchemy import JSON, ColumnElement, Connection, Row, Select, Table, Text, case, cast, func

AnyRow = Row[*tuple[Any, ...]]
_CHUNK = 2000  # below both databases' limits on bound values


def chunks(values: Iterable[Any]) -> Iterator[list[Any]]:
    ordered = sorted(set(values))
    return (ordered[start : start + _CHUNK] for start in range(0, len(ordered), _CHUNK))


def among(
    db: Connection,
    query: Select[*tuple[Any, ...]],
    column: ColumnElement[Any],
    values: Iterable[Any] | None,
) -> list[AnyRow]:
    """The rows whose `column` is one of any number of `values`, or all rows for None."""
    if values is None:
        return list(db.execute(query).all())
    return [
        row for chunk in chunks(values) for row in db.execute(query.where(column.in_(chunk))).all()
    ]


def contains(column: ColumnElement[str], text: str) -> ColumnElement[bool]:
    """In any case. SQLite's LIKE is quicker than a pattern, but knows the case of ASCII only."""
    if text.isascii():
        return column.icontains(text, autoescape=True)
    return column.regexp_match(f"(?i){re.escape(text)}")


def json_field(db: Connection, column: ColumnElement[str], field: str) -> ColumnElement[str]:
    if db.dialect.name == "sqlite":
        return func.json_extract(column, f"$.{field}", type_=Text)
    # PostgreSQL parses slowly, and reads no field of a document that holds a NUL.
    document = cast(func.replace(column, r"\u0000", r"\ufffd"), JSON)
    return case((column.contains(f'"{field}":'), document[field].as_string()))


def insert(db: Connection, table: Table, rows: Iterable[Mapping[str, Any]]) -> None:
    if batch := list(rows):
        db.execute(table.insert(), batch)


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:16]
