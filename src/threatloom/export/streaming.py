"""Writing more than fits in memory."""

import sqlite3
import uuid
from collections.abc import Iterable
from typing import IO, Any

from pydantic_core import from_json, to_json

Json = dict[str, Any]

_NAMESPACE = uuid.UUID("6f1c7d0e-52b3-4a8e-9d47-3be0a5c9f214")


def stable_uuid(*key: str) -> str:
    return str(uuid.uuid5(_NAMESPACE, "\n".join(key)))


def given(**fields: Any) -> Json:
    """Without the fields that are empty, which STIX forbids."""
    return {key: value for key, value in fields.items() if value not in (None, "", [], ())}


def write_array(items: Iterable[Any], out: IO[bytes]) -> None:
    """A JSON array with an item on each line."""
    out.write(b"[")
    for position, item in enumerate(items):
        out.write((b",\n" if position else b"\n") + to_json(item))
    out.write(b"]")


class Spool:
    """Regroups by report what arrives by node, in a nameless temporary database."""

    def __init__(self) -> None:
        self._db = sqlite3.connect("")
        self._db.execute("CREATE TABLE items (report TEXT, item BLOB)")
        self._db.execute("CREATE INDEX by_report ON items (report)")

    def add(self, report: str, item: Any) -> None:
        self._db.execute("INSERT INTO items VALUES (?, ?)", (report, to_json(item)))

    def of(self, report: str) -> list[Any]:
        rows = self._db.execute("SELECT item FROM items WHERE report = ? ORDER BY rowid", (report,))
        return [from_json(item) for (item,) in rows]

    def close(self) -> None:
        self._db.close()
