"""The REST API. The workbench's own buttons call it too."""

from fastapi import APIRouter

from threatloom.web.api import checks, decisions, graph, reports

router = APIRouter()
router.include_router(reports.router, tags=["Reports"])
router.include_router(graph.router, tags=["Graph"])
router.include_router(checks.router, tags=["Verify and ask"])
router.include_router(decisions.router, tags=["Decisions"])
