"""Finding reports that are copies of one text, by MinHash over runs of words."""

import re
import zlib

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, select

from threatloom.model.report import Report
from threatloom.store.schema import bands, copies, sketches
from threatloom.store.sql import among, digest, insert

SHINGLE_WORDS = 4
BANDS, BAND_ROWS = 32, 5
LEAST_SHARED = 0.6
_MULTIPLIERS = np.array([int(digest(str(n)), 16) | 1 for n in range(BANDS * BAND_ROWS)], np.uint64)
_BLOCK = 4096


def index(db: Connection, report: Report) -> None:
    sketch = _sketch(report.text)
    pairs = [
        pair for other in _like(db, sketch) for pair in ((report.id, other), (other, report.id))
    ]
    insert(db, copies, ({"report_id": a, "copy_id": b} for a, b in pairs))
    insert(db, sketches, [{"report_id": report.id, "sketch": sketch.tobytes()}])
    insert(db, bands, ({"band": band, "report_id": report.id} for band in _bands(sketch)))


def copies_of(db: Connection, text: str) -> set[str]:
    """The ids of stored reports that have this text, or nearly."""
    return _like(db, _sketch(text))


def _like(db: Connection, sketch: NDArray[np.uint32]) -> set[str]:
    query = select(sketches).join(bands, bands.c.report_id == sketches.c.report_id).distinct()
    return {
        report_id
        for report_id, other in among(db, query, bands.c.band, _bands(sketch))
        if np.mean(np.frombuffer(other, "<u4") == sketch) >= LEAST_SHARED
    }


def _sketch(text: str) -> NDArray[np.uint32]:
    words = re.findall(r"\w+", text.casefold())
    starts = range(max(len(words) - SHINGLE_WORDS, 0) + 1)
    shingles = (" ".join(words[start : start + SHINGLE_WORDS]).encode() for start in starts)
    hashes = np.fromiter(map(zlib.crc32, shingles), np.uint64)
    least = [
        np.outer(hashes[start : start + _BLOCK], _MULTIPLIERS).min(axis=0)
        for start in range(0, len(hashes), _BLOCK)
    ]
    sketch: NDArray[np.uint32] = (np.min(least, axis=0) >> np.uint64(16)).astype("<u4")
    return sketch


def _bands(sketch: NDArray[np.uint32]) -> set[int]:
    return {
        n << 32 | zlib.crc32(band.tobytes()) for n, band in enumerate(sketch.reshape(BANDS, -1))
    }
