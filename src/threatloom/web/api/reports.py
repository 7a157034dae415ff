"""Reports: in, out and read."""

from datetime import date
from pathlib import PureWindowsPath
from typing import Annotated

from fastapi import APIRouter, Form, UploadFile

from threatloom.loom import Overrides
from threatloom.model.errors import InputError
from threatloom.model.graph import ReportGraph
from threatloom.model.merged import Passage, ReportInfo
from threatloom.model.outcome import IngestSummary
from threatloom.model.report import Tlp
from threatloom.web.parameters import Limit, Store, Visible, Words

router = APIRouter()


def file_name(file: UploadFile) -> str:
    return PureWindowsPath(file.filename or "").name or "upload"


@router.get("/reports")
def list_reports(loom: Store, scope: Visible) -> list[ReportInfo]:
    """Every report, oldest first."""
    return loom.reports(scope)


@router.post("/reports")
def ingest_file(
    loom: Store,
    file: UploadFile,
    title: Annotated[str | None, Form()] = None,
    publisher: Annotated[str | None, Form()] = None,
    published: Annotated[date | None, Form()] = None,
    tlp: Annotated[Tlp | None, Form()] = None,
) -> IngestSummary:
    """Read, extract, store and merge one file. The other fields override what is found in it."""
    overrides = Overrides(title=title, publisher=publisher, published=published, tlp=tlp)
    summary = loom.ingest_bytes(file.file.read(), file_name(file), overrides)
    if not summary.reports:
        raise InputError(summary.failures[0].source, summary.failures[0].cause)
    return summary


@router.get("/reports/{report}")
def read_report(loom: Store, scope: Visible, report: str) -> ReportGraph:
    """A report's text and facts, with decisions applied, and what was rejected."""
    return loom.report_graph(report, scope)


@router.delete("/reports/{report}")
def remove_report(loom: Store, report: str) -> ReportInfo:
    """Take a report out, with exactly what it contributed."""
    return loom.remove(report)


@router.get("/search")
def search_passages(loom: Store, scope: Visible, q: Words, limit: Limit = 10) -> list[Passage]:
    """Passages that hold every word, or another name for the entity that the words are."""
    return loom.search(q, scope, limit=limit)
