"""A zip of the CSV files that `neo4j-admin database import` takes."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from threatloom.export import properties, wording
from threatloom.export.job import Job
from threatloom.export.properties import EDGE_TYPES, NODE_TYPES
from threatloom.model.ontology import ENTITY_TYPES, INDICATOR_TYPES

Row = Iterable[object]

_README = """Unzip, stop the database, and run:

neo4j-admin database import full threatloom --nodes=reports.csv --nodes=nodes.csv \\
    --relationships=mentions.csv --relationships=relationships.csv
"""
_FAMILIES: dict[str, str] = dict.fromkeys(ENTITY_TYPES, "Entity;")
_FAMILIES |= dict.fromkeys(INDICATOR_TYPES, "Indicator;")


def write(job: Job, out: IO[bytes]) -> None:
    with ZipFile(out, "w") as archive:
        # An entry made from a ZipInfo is dated 1980, so that equal graphs give equal bytes.
        archive.writestr(ZipInfo("README.txt"), _README)
        for table in (reports, nodes, mentions, relationships):
            entry = ZipInfo(f"{table.__name__}.csv")
            entry.compress_type = ZIP_DEFLATED
            member = archive.open(entry, "w", force_zip64=True)
            with io.TextIOWrapper(member, "utf-8", newline="") as file:
                csv.writer(file).writerows(map(properties.text, row) for row in table(job))


def reports(job: Job) -> Iterator[Row]:
    yield "id:ID(Report)", ":LABEL", "title", "publisher", "published:date", "tlp", "url"
    for r in job.reports.values():
        yield r.id, "Report", wording.title(r), r.publisher, r.published, r.tlp, wording.address(r)


def nodes(job: Job) -> Iterator[Row]:
    yield "id:ID(Node)", ":LABEL", *_columns(NODE_TYPES)
    for node in job.nodes():
        labels = _FAMILIES.get(node.type, "") + node.type.title().replace("_", "")
        yield node.id, labels, *map(properties.of_node(node).get, NODE_TYPES)


def mentions(job: Job) -> Iterator[Row]:
    yield ":START_ID(Report)", ":END_ID(Node)", ":TYPE", "name", "role", "tlp", "quote"
    for node in job.nodes():
        for m in node.members:
            tlp = job.reports[m.report].tlp
            yield m.report, node.id, "MENTIONS", m.name, m.role, tlp, wording.quotes(m)


def relationships(job: Job) -> Iterator[Row]:
    yield ":START_ID(Node)", ":END_ID(Node)", ":TYPE", *_columns(EDGE_TYPES)
    for source, target, fields in properties.edges(job):
        yield source, target, fields["relation"].upper(), *map(fields.get, EDGE_TYPES)


def _columns(types: Mapping[str, str]) -> list[str]:
    return [f"{key}:{'date' if key.endswith('_reported') else types[key]}" for key in types]
