"""The workbench and its REST API."""

from threatloom.web.app import create_app, warm_up
from threatloom.web.guard import Access

__all__ = ["Access", "create_app", "warm_up"]
