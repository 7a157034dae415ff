"""What an ingest did."""

from typing import Literal

from pydantic import Field

from threatloom.model.errors import InputError
from threatloom.model.merged import NodeSummary, ReportInfo
from threatloom.model.report import Frozen


class Ingested(Frozen):
    """`updated` is a text already stored that came with a stricter marking or new metadata.

    Of entities, `counts` has the named ones, and no mere phrases.
    """

    source: str
    status: Literal["added", "replaced", "updated", "duplicate"]
    report: ReportInfo
    counts: dict[str, int] = Field(default_factory=dict)
    warnings: tuple[str, ...] = ()


class Failure(Frozen):
    source: str
    cause: str

    @classmethod
    def of(cls, error: InputError) -> "Failure":
        return cls(source=error.source, cause=error.cause)


class IngestSummary(Frozen):
    """`totals` counts these reports' merged nodes by type; `leading` are the most reported."""

    reports: tuple[Ingested, ...] = ()
    failures: tuple[Failure, ...] = ()
    totals: dict[str, int] = Field(default_factory=dict)
    leading: tuple[NodeSummary, ...] = ()
    doubtful: int = 0
