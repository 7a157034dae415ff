"""The merged graph as it is, in JSON."""

from threatloom.catalog import Catalog
from threatloom.model.merged import MergedGraph


def render(graph: MergedGraph, catalog: Catalog) -> bytes:
    return graph.model_dump_json().encode() + b"\n"
