"""The workbench's pages. All that a page shows is in its address."""

from fastapi import APIRouter

from threatloom.web.pages import checks, graph, reports, service

router = APIRouter()
for module in (reports, graph, checks, service):
    router.include_router(module.router)
