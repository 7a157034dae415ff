"""Indicators, one a line, for firewalls, resolvers and proxies."""

from datetime import date
from typing import IO

from threatloom.export.job import Job
from threatloom.export.wording import flat
from threatloom.model.ontology import DETECTABLE
from threatloom.model.report import marking, strictest


def write(job: Job, out: IO[bytes]) -> None:
    wanted, today = job.filters, date.today()
    values: dict[str, None] = {}
    markings, undated = set(), 0
    for node in job.graph.iocs:
        if node.type not in (wanted.types or DETECTABLE):
            continue
        if node.sources < (wanted.min_sources or 1):
            continue
        if wanted.max_age is not None:
            undated += node.last_reported is None
            if not node.last_reported or (today - node.last_reported).days > wanted.max_age:
                continue
        values[flat(node.name)] = None
        markings.add(node.tlp)
    if undated:
        job.warnings.append(f"indicators left out because their reports have no date: {undated}")
    if tlp := strictest(markings):
        out.write(f"# {marking(tlp)}\n".encode())
    out.writelines(f"{value}\n".encode() for value in values)
