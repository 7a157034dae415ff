"""The merged graph in other tools' formats."""

from importlib import import_module

from threatloom.catalog import Catalog
from threatloom.model.errors import ThreatloomError
from threatloom.model.merged import MergedGraph

FORMATS = {"json": "native"}
"""A format's name, and the module of this package whose `render` writes it."""


def render(graph: MergedGraph, format: str, catalog: Catalog) -> bytes:
    if format not in FORMATS:
        raise ThreatloomError(f"there is no format {format}; choose from {', '.join(FORMATS)}")
    content: bytes = import_module(f"{__name__}.{FORMATS[format]}").render(graph, catalog)
    return content
