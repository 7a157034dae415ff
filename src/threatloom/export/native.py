"""The merged graph as it is, in JSON."""

from typing import IO

from threatloom.export.job import Job
from threatloom.export.streaming import write_array
from threatloom.model.merged import MergedGraph


def write(job: Job, out: IO[bytes]) -> None:
    for position, part in enumerate(MergedGraph.model_fields):
        out.write(f'{"," if position else "{"}"{part}":'.encode())
        write_array(getattr(job.graph, part), out)
    out.write(b"}\n")
