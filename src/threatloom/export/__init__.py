"""The merged graph in other tools' formats."""

from importlib import import_module
from typing import IO

from threatloom.export.formats import FORMATS, Format
from threatloom.export.job import Filters, Graph, Job

__all__ = ["FORMATS", "Filters", "Format", "Graph", "Job", "write"]


def write(job: Job, format: str, out: IO[bytes]) -> None:
    import_module(f"{__name__}.{FORMATS[format].module}").write(job, out)
