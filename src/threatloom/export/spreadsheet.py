"""CSV for people: a row for what each report says of each fact."""

import codecs
import csv
import re
from collections.abc import Iterable, Iterator
from typing import IO

from threatloom.export import wording
from threatloom.export.job import Job
from threatloom.export.streaming import Json
from threatloom.model.facts import ATTACHED
from threatloom.model.merged import MergedFact, Support
from threatloom.model.ontology import INDICATOR_TYPES
from threatloom.model.report import Tlp, marking, strictest

COLUMNS = (
    "kind type name relation object_type object hedge time as_written catalog_id confidence "
    "sources tlp report publisher published quote id"
).split()
# Where the list separator is a semicolon, a spreadsheet starts a new cell there, quoted or not.
_FORMULA = re.compile(r"(?:^|(?<=;))(?=[\s\"]*+[-=+@－＝＋＠])")


def write(job: Job, out: IO[bytes]) -> None:
    out.write(codecs.BOM_UTF8)  # Or Excel reads it in the local code page.
    table = csv.DictWriter(codecs.getwriter("utf-8")(out), COLUMNS)
    table.writeheader()
    for row in _rows(job):
        table.writerow({column: _inert(value) for column, value in row.items()})


def _inert(value: object) -> object:
    return _FORMULA.sub("'", wording.flat(value)) if isinstance(value, str) else value


def _rows(job: Job) -> Iterator[Json]:
    def shared(fact: MergedFact, support: Support, markings: Iterable[Tlp | None]) -> Json:
        report = job.reports[support.report]
        return {
            "confidence": round(support.confidence, 3),
            "sources": fact.sources,
            "tlp": marking(strictest([fact.tlp, *markings])),
            "report": wording.title(report),
            "publisher": report.publisher,
            "published": report.published,
            "quote": wording.quotes(support),
            "id": fact.id,
        }

    ends = {}
    for node in job.nodes():
        ends[node.id] = node.type, node.name, node.tlp
        kind = "indicator" if node.type in INDICATOR_TYPES else "entity"
        for member in node.members:
            yield shared(node, member, ()) | {
                "kind": "technique" if node.type == "technique" else kind,
                "type": node.type,
                "name": node.name,
                "as_written": member.name,
                "catalog_id": node.id if node.type == "technique" else node.catalog_id,
            }
    for edge in job.edges():
        subject_type, subject, subject_tlp = ends[edge.subject]
        target_type, target, target_tlp = ends[edge.object]
        for assertion in edge.support:
            # The names are the merged ones, which a stricter report may have supplied.
            yield shared(edge, assertion, (subject_tlp, target_tlp)) | {
                "kind": "attachment" if edge.relation == ATTACHED else "relation",
                "type": subject_type,
                "name": subject,
                "relation": edge.relation,
                "object_type": target_type,
                "object": target,
                "hedge": assertion.hedge,
                "time": assertion.time,
                "as_written": assertion.phrase,
                "catalog_id": edge.object if target_type == "technique" else None,
            }
