"""Search, ask and verify."""

import re
import secrets
from collections import deque
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response, UploadFile
from fastapi.responses import RedirectResponse

from threatloom.model.assessment import Assessment
from threatloom.model.errors import NotFoundError, ThreatloomError
from threatloom.model.graph import ReportGraph
from threatloom.store.search import terms
from threatloom.web.api.reports import file_name
from threatloom.web.parameters import Limit, Page, Store, Words
from threatloom.web.rendering import render
from threatloom.web.views.document import lay_out

router = APIRouter()
_SOURCES_PAGE = 200


@router.get("/search")
def search(request: Request, loom: Store, q: str = "", limit: Limit = 20) -> Response:
    """Several indicators are looked up one by one; anything else is searched for."""
    q = q.strip()
    cells = re.findall(r"[^\s,;|]+", q)
    is_list = len(cells) > 1 and all(map(loom.is_indicator, cells))
    is_text = bool(q) and not is_list
    named = list(loom.labels(loom.find(q)).values()) if is_text else []
    similar = loom.nodes(containing=q, limit=8) if is_text else []
    aliases = [name for node in named for name in (node.name, *node.aliases)]
    context = {
        "q": q,
        "limit": limit,
        "sightings": {cell: loom.named(cell) for cell in cells} if is_list else {},
        "nodes": [*named, *(node for node in similar if all(node.id != n.id for n in named))],
        "passages": loom.search(q, limit=limit) if is_text else [],
        "names": [q, *(aliases or filter(terms, cells))],
    }
    return render(request, "search.html", context)


@router.get("/ask")
def ask(request: Request, loom: Store, q: Words = "") -> Response:
    answer = loom.ask(q) if q.strip() else None
    leading = [] if answer else loom.nodes(types=["threat_actor"], limit=1)
    return render(request, "ask.html", {"q": q, "answer": answer, "leading": leading})


@router.get("/sources")
def sources(request: Request, loom: Store, page: Page = 1) -> Response:
    every = loom.sources()
    context = {
        "sources": every[(page - 1) * _SOURCES_PAGE : page * _SOURCES_PAGE],
        "page": page,
        "pages": -(-len(every) // _SOURCES_PAGE),
    }
    return render(request, "sources.html", context)


@router.get("/verify")
def verify(request: Request, loom: Store, claim: Words = "") -> Response:
    if claim.strip():
        return _show(request, loom.verify_claim(claim))
    return render(request, "verify.html", {"text": "", "failure": None})


@router.post("/verify")
def verify_report(
    request: Request,
    loom: Store,
    text: Annotated[str, Form()] = "",
    file: UploadFile | None = None,
) -> Response:
    try:
        if file and file.filename:
            report = loom.read_pending(file.file.read(), file_name(file))
        elif text.strip():
            report = loom.read_pending(text.encode(), "pasted text")
        else:
            raise ThreatloomError("Paste a report or drop its file first.")
        assessment = loom.verify(report)
    except ThreatloomError as error:
        return render(request, "verify.html", {"text": text, "failure": str(error)}, 400)
    key = secrets.token_hex(8)
    _kept(request).append((key, assessment))
    return RedirectResponse(f"/verify/{key}", 303)


@router.get("/verify/{key}")
def assessment(request: Request, key: str) -> Response:
    if found := dict(_kept(request)).get(key):
        return _show(request, found)
    raise NotFoundError("this result is no longer kept; verify the report again")


def _kept(request: Request) -> deque[tuple[str, Assessment]]:
    """In memory only: a report that is being checked must not reach the store."""
    kept: deque[tuple[str, Assessment]] = request.app.state.assessments
    return kept


def _show(request: Request, assessment: Assessment) -> Response:
    paragraphs = lay_out(ReportGraph(report=assessment.report), assessment.points)
    return render(request, "assessment.html", {"assessment": assessment, "paragraphs": paragraphs})
