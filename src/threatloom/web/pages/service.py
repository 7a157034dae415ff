"""Exports, the API's reference, and signing in."""

import re
from collections import defaultdict
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse

from threatloom.export import FORMATS
from threatloom.web.guard import COOKIE
from threatloom.web.parameters import Store
from threatloom.web.rendering import render

router = APIRouter()
_OWN_PATH = re.compile(r"/(?:\w[^\\]*|\?.*)?")


@router.get("/export")
def export(
    request: Request, loom: Store, format: str = "stix", entity: str = "", report: str = ""
) -> Response:
    context = {
        "formats": FORMATS,
        "format": format if format in FORMATS else "stix",
        "report": loom.report(report) if report else None,
        "entity": entity,
        "nodes": list(loom.labels(loom.find(entity)).values()) if entity else [],
        "is_empty": not loom.nodes(limit=1),
    }
    return render(request, "export.html", context)


@router.get("/docs")
def reference(request: Request) -> Response:
    schema, operations = request.app.openapi(), defaultdict(list)
    for path, methods in schema["paths"].items():
        for method, operation in methods.items():
            operations[operation["tags"][0]].append((method, path, operation))
    return render(request, "docs.html", {"schema": schema, "operations": operations})


@router.get("/login")
def login(request: Request, next: str = "/") -> Response:
    return render(request, "login.html", {"next": next, "refused": False})


@router.post("/login")
def sign_in(
    request: Request, token: Annotated[str, Form()] = "", next: Annotated[str, Form()] = "/"
) -> Response:
    token = token.strip()
    if not request.app.state.access.accepts(token):
        return render(request, "login.html", {"next": next, "refused": True}, 401)
    response = RedirectResponse(next if _OWN_PATH.fullmatch(next) else "/", 303)
    response.set_cookie(COOKIE, token, httponly=True, secure=request.url.scheme == "https")
    return response
