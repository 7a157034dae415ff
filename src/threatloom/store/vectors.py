"""The vectors of a report's sentences, a byte for each dimension."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, select

from threatloom.store import reports
from threatloom.store.schema import vectors


class SentenceVectors(NamedTuple):
    fingerprint: str
    spans: NDArray[np.int32]
    rows: NDArray[np.int8]

    @classmethod
    def of(
        cls, fingerprint: str, spans: Sequence[tuple[int, int]], rows: NDArray[np.float32]
    ) -> "SentenceVectors":
        """Only a vector's direction matters, so each is stretched to fill the byte's range."""
        scaled = 127 * rows / np.abs(rows).max(1, keepdims=True, initial=1e-9)
        return cls(
            fingerprint, np.array(spans, np.int32).reshape(-1, 2), scaled.round().astype(np.int8)
        )


def write(db: Connection, report_id: str, own: SentenceVectors) -> None:
    """A report that was removed meanwhile is passed over."""
    db.execute(vectors.delete().where(vectors.c.report_id == report_id))
    if len(own.spans) and reports.row(db, report_id):
        blobs = {"spans": own.spans.astype("<i4").tobytes(), "vectors": own.rows.tobytes()}
        db.execute(
            vectors.insert(), {"report_id": report_id, "fingerprint": own.fingerprint, **blobs}
        )


def read(db: Connection, report_id: str, fingerprint: str) -> SentenceVectors | None:
    """None if there are none, or another model made them."""
    query = select(vectors).where(vectors.c.report_id == report_id)
    if row := db.execute(query.where(vectors.c.fingerprint == fingerprint)).first():
        spans = np.frombuffer(row.spans, "<i4").reshape(-1, 2)
        rows = np.frombuffer(row.vectors, np.int8).reshape(len(spans), -1)
        return SentenceVectors(fingerprint, spans, rows)
    return None
