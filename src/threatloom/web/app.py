"""The application: routes, guards, and how a failure is told."""

import gc
from collections import deque
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from threatloom.loom import Loom
from threatloom.model.errors import NotFoundError, StoreError, ThreatloomError
from threatloom.read import limits
from threatloom.web import api, pages
from threatloom.web.guard import Access, Guard
from threatloom.web.rendering import compile_templates, render

LARGEST_BODY = limits.FILE_BYTES + limits.MEGABYTE
KEPT_ASSESSMENTS = 32
_DESCRIPTION = (
    "Everything that the workbench shows and does, as JSON. Indicators are in their real form "
    "here, not defanged. A failure is an object whose detail is one sentence."
)


def create_app(loom: Loom, access: Access | None = None) -> FastAPI:
    """The workbench on a Loom's store, which is made if there is none."""
    loom.open(create=True)
    app = FastAPI(
        title="Threatloom",
        version=version("threatloom"),
        description=_DESCRIPTION,
        docs_url=None,  # FastAPI's own two pages load their scripts from a CDN
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.loom, app.state.access = loom, access or Access()
    app.state.assessments = deque(maxlen=KEPT_ASSESSMENTS)
    app.include_router(api.router, prefix="/api")
    app.include_router(pages.router, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for failure in (ThreatloomError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(failure, _explain)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=LARGEST_BODY)
    app.add_middleware(Guard, access=app.state.access)
    return app


def warm_up(app: FastAPI) -> None:
    """For a process that does nothing but serve: pays now what first requests would."""
    compile_templates()
    app.openapi()
    app.state.loom.find("T1059")
    # Or the collector walks the catalogue again and again while a large answer is built.
    gc.freeze()


def _explain(request: Request, error: Exception) -> Response:
    match error:
        case NotFoundError():
            status, detail = 404, str(error)
        case StoreError():
            status, detail = 503, str(error)
        case ThreatloomError():
            status, detail = 400, str(error)
        case HTTPException():
            status, detail = error.status_code, error.detail
        case RequestValidationError():
            fault = error.errors()[0]
            status, detail = 422, f"{fault['loc'][-1]}: {fault['msg']}"
        case _:
            status, detail = 500, "Threatloom failed; the terminal that runs it has the details"
    if request.scope["path"].startswith("/api/"):
        return JSONResponse({"detail": detail}, status)
    return render(request, "error.html", {"status": status, "detail": detail}, status)
