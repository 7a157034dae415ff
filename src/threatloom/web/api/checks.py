"""Checking reports and claims against the store, and asking it questions."""

from datetime import date

from fastapi import APIRouter, UploadFile
from pydantic import Field

from threatloom.model.assessment import Answer, Assessment, GradedSource, SourceGrade
from threatloom.web.api.reports import file_name
from threatloom.web.parameters import LONGEST_QUERY, Body, Store, Visible, Words

router = APIRouter()


class PendingClaim(Body):
    text: str = Field(max_length=LONGEST_QUERY)
    published: date | None = Field(None, description="What relative dates in it count from.")


class Grading(Body):
    source: str = Field(description="A publisher, or a report.")
    grade: SourceGrade


@router.post("/verify")
def verify_file(loom: Store, scope: Visible, file: UploadFile) -> Assessment:
    """Check each point of a report against the other sources. The report is not stored."""
    return loom.verify(loom.read_pending(file.file.read(), file_name(file)), scope)


@router.post("/verify/claim")
def verify_claim(loom: Store, scope: Visible, body: PendingClaim) -> Assessment:
    """Check one claim."""
    return loom.verify_claim(body.text, scope, published=body.published)


@router.get("/ask")
def ask_question(loom: Store, scope: Visible, q: Words) -> Answer:
    """An answer with its quotes, or word that the store does not know."""
    return loom.ask(q, scope)


@router.get("/sources")
def list_sources(loom: Store, scope: Visible) -> list[GradedSource]:
    """Publishers, with their reliability."""
    return loom.sources(scope)


@router.post("/sources")
def grade_source(loom: Store, body: Grading) -> GradedSource:
    """Set a publisher's reliability on the Admiralty scale."""
    return loom.grade_source(body.source, body.grade)
