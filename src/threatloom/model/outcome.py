"""What an ingest did."""

from typing import Literal

from threatloom.model.merged import NodeSummary, ReportInfo
from threatloom.model.report import Frozen


class Ingested(Frozen):
    """`updated` is a text already stored that came with a stricter marking or new metadata."""

    source: str
    status: Literal["added", "replaced", "updated", "duplicate"]
    report: ReportInfo
    counts: dict[str, int] = {}
    warnings: tuple[str, ...] = ()


class Failure(Frozen):
    source: str
    cause: str


class IngestSummary(Frozen):
    """`totals` counts the whole store's merged nodes by type; `leading` are its most reported."""

    reports: tuple[Ingested, ...] = ()
    failures: tuple[Failure, ...] = ()
    totals: dict[str, int] = {}
    leading: tuple[NodeSummary, ...] = ()
    doubtful: int = 0
