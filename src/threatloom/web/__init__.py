"""The workbench and its REST API."""

from threatloom.web.app import create_app
from threatloom.web.guard import Access

__all__ = ["Access", "create_app"]
